"""How the workbench takes a job of 50 files and 50,000 segments, in Chromium.

    python -m benchmarks.workbench [--no-model]

The files are English to German XLIFF, made of the self-test's sentences. Each segment is different,
and one in twenty has a wrong number. The model checks in the background throughout.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from importlib.resources import files
from pathlib import Path
from xml.sax.saxutils import escape

from playwright.sync_api import Page, expect, sync_playwright

_FILES, _SEGMENTS = 50, 1_000
_KEYS = " und noch ein paar weitere Worte dazu"
_KEY_MS = 120
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser")

# From the system's time of a key to the end of the frame that shows it.
_TIME_KEYS = """() => {
    window.delays = [];
    addEventListener("keydown", ({timeStamp}) => requestAnimationFrame(() =>
        setTimeout(() => delays.push(performance.now() - timeStamp))), true);
}"""
# Each frame scrolls on by three rows or so, as a wheel that is spun does.
_TIME_SCROLLING = """async () => {
    const list = document.querySelector(".scroller"), frames = [];
    list.scrollTop = list.scrollHeight / 3;
    let last = await new Promise(requestAnimationFrame);
    for (let n = 0; n < 200; n++) {
        list.scrollTop += 200;
        const now = await new Promise(requestAnimationFrame);
        frames.push(now - last);
        last = now;
    }
    return frames;
}"""


def write_job(folder: Path) -> None:
    texts = files("apeqe_core.models") / "test_text"
    sides = [(texts / f"{name}.txt").read_text("utf-8").splitlines() for name in ("en", "de")]
    pairs = list(zip(*sides, strict=True))
    for file in range(_FILES):
        units = []
        for index in range(_SEGMENTS):
            number = file * _SEGMENTS + index
            source, target = map(escape, pairs[number % len(pairs)])
            units.append(
                f'<trans-unit id="{index + 1}"><source>Step {number}: {source}</source>'
                f'<target state="new">Schritt {number + (index % 20 == 19)}: {target}</target>'
                "</trans-unit>\n"
            )
        (folder / f"part-{file + 1:02}.xlf").write_text(
            '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
            '<file original="a" datatype="html" source-language="en" target-language="de"><body>\n'
            f"{''.join(units)}</body></file></xliff>\n",
            "utf-8",
        )


def spread(milliseconds: list[float]) -> str:
    worst = statistics.quantiles(milliseconds, n=20, method="inclusive")[-1]
    return f"median {statistics.median(milliseconds):.0f} ms, 95th percentile {worst:.0f} ms"


def typing(page: Page) -> str:
    page.keyboard.press("Escape")
    page.keyboard.press("End")
    page.evaluate("delays = []")
    page.keyboard.type(_KEYS, delay=_KEY_MS)
    return spread(page.evaluate("delays"))


def underlining(page: Page) -> str:
    """Each added number is a finding."""
    milliseconds = []
    for number in range(7001, 7011):
        start = time.perf_counter()
        page.keyboard.insert_text(f" {number}")
        shown = "(n) => [...document.querySelectorAll('.cm-content .underline')]"
        page.wait_for_function(f"{shown}.some((each) => each.textContent.includes(n))", arg=number)
        milliseconds.append(1000 * (time.perf_counter() - start))
    return spread(milliseconds)


def measure(page: Page, job: Path) -> dict[str, str]:
    page.get_by_role("button", name="Open a job").click()
    page.get_by_label("Path").fill(str(job))
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="part-01.xlf")).to_be_visible()
    start = time.perf_counter()
    page.get_by_role("button", name="Open this folder").click()
    page.wait_for_function("() => document.querySelector('.row .cm-content')")
    found = {"first rows": f"{time.perf_counter() - start:.2f} s"}

    page.evaluate(_TIME_KEYS)
    found["a key, while the files are read"] = typing(page)
    page.wait_for_function(
        f"() => document.querySelector('[aria-rowcount=\"{_FILES * _SEGMENTS + 1}\"]')", polling=100
    )
    found["all rows"] = f"{time.perf_counter() - start:.1f} s"
    found["a key, while the rules run"] = typing(page)
    flagged = "Number(document.querySelectorAll('.switch .count')[1].textContent.replace(',', ''))"
    page.wait_for_function(f"() => {flagged} >= {_FILES * _SEGMENTS // 20}", polling=200)
    found["the rules' findings in all files"] = f"{time.perf_counter() - start:.1f} s"
    found["a key"] = typing(page)
    found["from a key to a rule's underline"] = underlining(page)
    found["a frame of scrolling"] = spread(page.evaluate(_TIME_SCROLLING))

    page.get_by_label("Worst first").check()
    page.get_by_role("button", name="Findings", exact=True).click()
    found["a key, with worst first and the findings panel"] = typing(page)
    page.keyboard.press("Control+f")
    page.evaluate("delays = []")
    page.keyboard.type("Schritt 4711", delay=_KEY_MS)
    start = time.perf_counter() - _KEY_MS / 1000
    page.wait_for_function("() => document.querySelector('.search .count').textContent < 20")
    found["from its last key to a search's hits"] = f"{time.perf_counter() - start:.2f} s"
    found["a key of a search in all files"] = spread(page.evaluate("delays"))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-model", action="store_true")
    command = ["apeqe", "edit", "--no-browser", *["--no-model"] * parser.parse_args().no_model]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        (job := Path(folder, "job")).mkdir()
        write_job(job)
        program = next(filter(None, map(shutil.which, _BROWSERS)))
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(300_000)
        environment = os.environ | {"APEQE_USER_DIR": str(Path(folder, "user"))}
        start = time.perf_counter()
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=environment
        ) as server:
            try:
                assert server.stdout
                page.goto(server.stdout.readline())
                page.get_by_role("button", name="Open a job").wait_for()
                found = {"the start page": f"{time.perf_counter() - start:.2f} s"}
                print(json.dumps(found | measure(page, job), indent=2))
            finally:
                server.kill()


if __name__ == "__main__":
    main()
