"""Retakes docs/images/editor.png with the shipped model: `python -m tests.web.screenshot`."""

import os
import re
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.forking import fork_server
from tests.web.browser import chromium
from tests.web.editor import Editor
from tests.web.programs import Program

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "examples" / "backup-app.de.xlf"
PICTURE = ROOT / "docs" / "images" / "editor.png"


def show_a_suggestion(editor: Editor) -> None:
    """Opens the first word that the model is sure of."""
    expect(editor.page.locator(".checking.done")).to_be_visible()
    editor.page.locator(".underline.high", has_text=re.compile(r"^[A-Za-z]")).first.click()
    expect(editor.card).not_to_contain_text("Looking for suggestions")
    if not editor.card.get_by_role("option").count():
        raise SystemExit("the model has no suggestion for the example")
    editor.page.mouse.move(0, 0)


@fork_server()
def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        os.environ["APEQE_USER_DIR"] = folder
        (job := Path(folder, "backup-app")).mkdir()
        copy = shutil.copy(EXAMPLE, job)
        program = Program(Path(folder, "log"), "apeqe", "edit", copy, "--no-browser")
        try:
            page = browser.new_page(viewport={"width": 1280, "height": 820}, device_scale_factor=2)
            show_a_suggestion(Editor(page, program.address))
            page.screenshot(path=PICTURE)
        finally:
            program.kill()


if __name__ == "__main__":
    main()
