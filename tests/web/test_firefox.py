"""One walk through the whole page in Firefox, which Playwright can drive only in its own build."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.web import axe
from tests.web.jobs import TAGGED, confirmed, xliff
from tests.web.programs import PATIENCE

_TEXTS = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"


@pytest.fixture
def firefox(tmp_path):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("--headless")
    options.set_preference("fission.autostart", False)
    options.set_preference("dom.ipc.processPrelaunch.enabled", False)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    # With the driver's path given, Selenium downloads nothing.
    driver = shutil.which("geckodriver")
    assert driver and options.binary_location, "firefox and geckodriver must be on PATH"
    service = webdriver.FirefoxService(driver, env={**os.environ, "HOME": str(tmp_path)})
    with webdriver.Firefox(options, service) as browser:
        browser.set_window_size(1280, 900)
        yield Walk(browser)


class Walk:
    def __init__(self, browser) -> None:
        self.browser = browser
        self.until = WebDriverWait(browser, PATIENCE, 0.05, [StaleElementReferenceException]).until

    def expect(self, selector: str, *texts: str) -> None:
        self.until(lambda _: self.browser.execute_script(_TEXTS, selector) == list(texts), selector)

    def expect_focus(self, selector: str) -> None:
        script = "return document.activeElement.matches(arguments[0])"
        self.until(lambda _: self.browser.execute_script(script, selector), selector)

    def click(self, selector: str, text: str = "") -> None:
        def attempt(browser):
            found = [e for e in browser.find_elements("css selector", selector) if text in e.text]
            return bool(found) and found[0].click() is None

        self.until(attempt, f"{selector} {text}")

    def type(self, keys: str, held: str | None = None) -> None:
        actions = ActionChains(self.browser)
        if held:
            actions.key_down(held).send_keys(keys).key_up(held).perform()
        else:
            actions.send_keys(keys).perform()

    def expect_accessible(self) -> None:
        self.browser.execute_script(f"if (!window.axe) {{ {axe.SCRIPT.read_text('utf-8')} }}")
        assert self.browser.execute_script(f"return {axe.VIOLATIONS}") == []


def test_from_the_start_page_to_the_report(firefox, start, tmp_path):
    numbers = xliff(("Wait 5 minutes.", "Wacht 7 minuten."), ("The dog.", "De hond."))
    (job := tmp_path / "job").mkdir()
    (job / "a.xlf").write_text(TAGGED)
    (job / "b.xlf").write_text(numbers)
    firefox.browser.get(start("apeqe", "edit", "--no-browser").address)
    firefox.click("button", "Open a job")
    firefox.expect_focus("dialog input")
    firefox.type("a", Keys.CONTROL)
    firefox.type(f"{job}{Keys.ENTER}")
    firefox.expect(".browser bdi", "a.xlf", "b.xlf")
    firefox.click("button", "Open this folder")
    firefox.expect(".file-name bdi", "a.xlf", "b.xlf")
    firefox.expect_focus(".cm-content")

    firefox.type(f"{Keys.END}{Keys.ARROW_LEFT * 3}{Keys.BACKSPACE * 7}Bewären")
    firefox.type(f"{Keys.ENTER}{Keys.END}{Keys.ARROW_LEFT}je oeps")
    firefox.type("z", Keys.CONTROL)
    firefox.expect(".cm-content", "De hondje .")
    firefox.type(Keys.BACKSPACE)
    firefox.type(Keys.ENTER, Keys.CONTROL)
    firefox.type(Keys.ENTER, Keys.ALT)
    firefox.expect(".proposals ins", "hondje")
    firefox.type(Keys.ENTER)
    firefox.expect_focus(".cm-content")
    firefox.click(".underline", "7")
    firefox.expect(".suggestions ins", "5")
    firefox.expect_accessible()
    firefox.type(Keys.ENTER)
    firefox.type("h", Keys.CONTROL)
    firefox.type(f"wacht{Keys.TAB}rust")
    firefox.expect(".proposals ins", "Rust")
    firefox.type(Keys.ENTER)
    firefox.expect_focus(".cm-content")
    firefox.type("k", Keys.CONTROL)
    firefox.expect_focus(".panel input")
    firefox.type("dog")
    firefox.expect(".panel .hit", "dog", "dog")
    firefox.type("s", Keys.CONTROL)
    firefox.expect(".save", "Saved")
    for name, text in (("a.xlf", TAGGED), ("b.xlf", numbers)):
        text = text.replace("Opslaan", "Bewären").replace("Wacht 7", "Rust 5")
        assert (job / name).read_text() == confirmed(text.replace("hond", "hondje"), "De hondje.")

    firefox.click(".rail button", "Findings")
    firefox.click("button", "Web page")
    report = tmp_path / "job report.html"
    firefox.until(lambda _: report.exists() and "b.xlf" in report.read_text())
