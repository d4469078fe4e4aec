"""The packaged extension in code-server, with the shipped model. The tests share one window."""

import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.editors.code_server import Window, code_server
from tests.server import blatant
from tests.server.texts import po, unit, xliff
from tests.web.browser import PATIENCE_MS

SERVER = str(Path(sys.executable).with_name("apeqe-lsp"))
HOSTILE = "&lt;img src=x onerror=alert(1)&gt;"
FILES = {
    "de.po": po((blatant.SOURCE, blatant.TARGET)),
    "job.xlf": xliff(
        unit(blatant.SOURCE, blatant.TARGET) + "\n" + unit(HOSTILE, HOSTILE, 'id="2"')
    ),
    "apeqe.toml": "all = true",
    "signed.xlf": xliff(unit("3 doors", "4 ovea"))
    .replace('"de"', '"fi"')
    .replace("<target>", '<target state="signed-off">'),
    "long.po": po(*((f"{n} doors", f"{n + 1} ovea") for n in range(2, 1202)), language="fi"),
    "app_de.ts": (
        '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n<TS version="2.1">'
        "<context><name>Main</name><message><source>3 doors</source>"
        "<translation>4 ovea</translation></message></context></TS>\n"
    ),
}


@pytest.fixture(scope="module")
def shared_window(browser, model_dir, tmp_path_factory):
    home = tmp_path_factory.mktemp("vscode")
    with (
        pytest.MonkeyPatch.context() as patch,
        browser.new_context(viewport={"width": 1280, "height": 720}) as context,
    ):
        patch.setenv("APEQE_USER_DIR", str(home / "apeqe"))
        context.set_default_timeout(PATIENCE_MS)
        window = Window(context.new_page(), home)
        window.folder.mkdir()
        for name, text in FILES.items():
            (window.folder / name).write_text(text, encoding="utf-8")
        window.configure(serverPath="no-such-apeqe-lsp")
        with code_server(home) as address:
            window.page.goto(f"{address}?folder={window.folder}")
            yield window


@pytest.fixture
def window(shared_window, tmp_path):
    yield shared_window
    shared_window.page.screenshot(path=tmp_path / "window.png")
    shared_window.press("Escape")  # A menu that a failed test left open would block the next.


def test_a_missing_server_is_explained_until_the_setting_names_it(window):
    window.open("de.po")
    expect(window.page.locator(".notifications-toasts")).to_contain_text("cannot find its program")
    expect(window.status).to_contain_text("not running")
    window.configure(serverPath=SERVER)
    expect(window.status).to_contain_text("to review")


def test_an_underline_and_its_quick_fix(window):
    window.configure(serverPath=SERVER)
    window.open("de.po")
    expect(window.page.locator(".squiggly-info").first).to_be_attached()
    window.page.locator(".view-line", has_text=blatant.WORD).click()
    window.press("End", *["ArrowLeft"] * 4)
    fixes = window.quick_fixes()
    # On a busy machine the menu can open before the suggestions are ready.
    for _ in range(20):
        if "Change" in fixes.first.inner_text():
            break
        window.press("Escape")
        fixes = window.quick_fixes()
    expect(fixes.first).to_contain_text(f"Change “{blatant.WORD}” to “{blatant.RIGHT_WORD}”")
    window.press("Enter")
    assert window.save("de.po") == FILES["de.po"].replace(blatant.WORD, blatant.RIGHT_WORD)


def test_the_bilingual_view_edits_with_vs_codes_own_undo_and_save(window):
    window.configure(serverPath=SERVER)
    window.open("job.xlf")
    window.page.get_by_role("button", name="Open the Bilingual View").click()
    field = window.view.get_by_role("textbox")
    expect(window.view.locator('.row[data-number="2"] .target')).to_contain_text("<img src=x")
    expect(window.status).to_have_text(re.compile(r"[1-9] to review\s*$"))
    field.click()
    window.press("End", *["ArrowLeft"] * 3, "Control+.")
    expect(window.view.get_by_role("option").first).to_contain_text(blatant.RIGHT_WORD)
    window.press("Enter")
    fixed = FILES["job.xlf"].replace(blatant.WORD, blatant.RIGHT_WORD)
    assert window.save("job.xlf") == fixed
    window.press("End", "&")
    assert window.save("job.xlf") == fixed.replace(".</target>", ".&amp;</target>")
    window.press("Control+z")
    expect(field).not_to_contain_text("&")
    window.press("Control+z")
    expect(field).to_have_text(blatant.TARGET)
    window.press("Control+y")
    expect(field).to_contain_text(blatant.RIGHT_WORD)
    assert window.save("job.xlf") == fixed


def test_a_default_does_not_outrank_the_project_and_a_finding_can_be_dismissed(window):
    window.configure(serverPath=SERVER)
    window.open("signed.xlf")
    expect(window.status).to_contain_text("1 to review")
    window.press("F8")
    expect(window.page.locator(".marker-widget")).to_contain_text("has the number 3")
    expect(window.quick_fixes().last).to_contain_text("Dismiss the finding on “4”")
    window.press("ArrowDown", "ArrowDown", "Enter")
    expect(window.status).to_contain_text("0 to review")
    expect(window.unsaved).to_be_hidden()


def test_the_end_of_a_job_with_many_findings_is_underlined_too(window):
    window.configure(serverPath=SERVER)
    window.open("long.po")
    expect(window.status).to_contain_text("1200 to review")
    window.press("Control+End")
    expect(window.page.locator(".view-line", has_text="1202")).to_be_visible()
    expect(window.page.locator(".squiggly-warning").first).to_be_attached()


def test_a_qt_file_is_not_taken_for_typescript_and_settings_reach_the_server(window):
    window.configure(serverPath=SERVER)
    window.open("app_de.ts")
    expect(window.status).to_contain_text("1 to review, rules only")
    window.configure(serverPath=SERVER, targetLang="sv")
    expect(window.page.locator(".notifications-toasts")).to_contain_text("no model for en to sv")
