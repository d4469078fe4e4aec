"""Retakes the pictures in docs/images with the shipped model: `python -m tests.web.screenshot`.

It takes the guide's walk-throughs as a new user would, in an empty home folder.
"""

import json
import os
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from apeqe_core.paths import model_dir
from tests.forking import fork_server
from tests.formats.office.files import xlsx, zipped
from tests.web.browser import chromium
from tests.web.editor import Editor
from tests.web.jobs import trados
from tests.web.programs import Program

ROOT = Path(__file__).resolve().parents[2]
PICTURES = ROOT / "docs" / "images"

_MT, _DONE = 'conf="Draft" origin="nmt"', 'conf="Translated" origin="tm" percent="100"'
MANUAL = [
    ("Cleaning the filter", "Reinigen des Filters", _DONE),
    (
        "Unplug the pump and wait 15 minutes.",
        "Ziehen Sie den Stecker und warten Sie 50 Minuten.",
        _MT,
    ),
    ("Rinse the filter with cold water.", "Spülen Sie den Filter mit kaltem Wasser.", _MT),
    (
        "Replace it after 200 hours.",
        "Ersetzen Sie ihn nach 100 Stunden.",
        'origin="tm" percent="88"',
    ),
    ("Close the lid.", "Schließen Sie den  Deckel.", _MT),
]
SAFETY = [
    ("Safety", "Sicherheit", f'{_DONE} locked="true"'),
    ("Do not touch the hot housing.", "Berühren Sie das heiße Gehäuse.", _MT),
    ("The tank holds 12 litres.", "Der Tank fasst 21 Liter.", _MT),
]
DECK = [
    ["Ref", "Copy deck", "Vendor", "Max length", "Comment"],
    ["home.title", "Your garden, watered", "Ihr Garten, bewässert", 30, "Headline"],
    ["home.button", "Order now", "Jetzt bestellen", 12, "Button"],
    ["home.offer", "Free delivery from 50 euros", "Versandkostenfrei ab 5 Euro", 40, ""],
]
STRINGS = {
    "greeting": ("Welcome back, {name}!", "Willkommen zurück, {Name}!", "Bon retour, {name} !"),
    "cart.empty": ("Your cart is empty.", "Ihr Warenkorb ist leer.", "Votre panier est vide."),
    "cart.pay": ("Pay with a card", "Mit einer Karte bezahlen", "Payer par carte"),
    "returns": ("Return it within 14 days.", "Rückgabe innerhalb von 40 Tagen.", "Sous 14 jours."),
}


def write_jobs(documents: Path) -> None:
    def member(segments):
        numbered = ((str(number), *each) for number, each in enumerate(segments, 1))
        return trados(*numbered, language="de-DE")

    package = {"de-DE/manual.docx.sdlxliff": MANUAL, "de-DE/safety.docx.sdlxliff": SAFETY}
    files = {
        "Acme/pump.sdlppx": zipped({name: member(each) for name, each in package.items()}),
        "Greenway/website.xlsx": xlsx({"Texts": DECK}),
        "shop/.git/HEAD": b"",
        "shop/po/de.po": (ROOT / "lsp_server/workbench/example/menus.de.po").read_bytes(),
    }
    for index, code in enumerate(("en", "de", "fr")):
        texts = {key: each[index] for key, each in STRINGS.items()}
        files[f"shop/locales/{code}.json"] = json.dumps(texts, indent=2).encode()
    for name, data in files.items():
        (documents / name).parent.mkdir(parents=True, exist_ok=True)
        (documents / name).write_bytes(data)
    (documents / "backup-app").mkdir()
    shutil.copy(ROOT / "examples" / "backup-app.de.xlf", documents / "backup-app")


class Tour:
    def __init__(self, editor: Editor) -> None:
        self.editor, self.page = editor, editor.page

    def click(self, name: str) -> None:
        self.page.get_by_role("button", name=name).first.click()

    def open(self, how: str, *steps: str) -> None:
        self.click(how)
        for step in ("Documents", *steps):
            self.page.get_by_role("dialog").get_by_role("button", name=step).click()

    def take(self, name: str) -> None:
        self.page.mouse.move(0, 0)
        self.page.screenshot(path=PICTURES / f"{name}.png")

    def take_when_checked(self, name: str) -> None:
        expect(self.page.locator(".checking.done")).to_be_visible()
        expect(self.page.get_by_text("Looking for suggestions")).to_have_count(0)
        self.take(name)
        self.click("to the start page")

    def a_file(self) -> None:
        self.open("Open a job", "backup-app", "backup-app.de.xlf")
        self.editor.row(3).locator(".underline", has_text="Fahrt").click()
        expect(self.editor.card.get_by_role("option").first).to_be_visible()
        self.take_when_checked("editor")

    def a_package(self) -> None:
        self.open("Open a job", "Acme", "pump.sdlppx")
        self.click("Findings")
        self.click("Different number")
        self.editor.press("Escape")
        self.take_when_checked("package")
        self.open("Watch a job", "Acme", "pump.sdlppx")
        expect(self.page.locator(".watching")).to_be_visible()
        self.take_when_checked("watching")

    def a_spreadsheet(self) -> None:
        self.open("Open a job", "Greenway", "website.xlsx")
        self.click("Choose its columns")
        self.page.get_by_label("Source column").select_option("B")
        self.page.get_by_label("Source language").select_option("en")
        self.page.get_by_label("Target language").select_option("de")
        self.take("spreadsheet")
        self.click("Apply")
        expect(self.editor.row(2)).to_contain_text("15 of 12 characters")
        self.click("to the start page")

    def a_repository(self) -> None:
        self.open("Open a job", "shop", "Open this folder")
        expect(self.page.locator(".pair")).to_contain_text("2 languages")
        self.click("Settings")
        self.page.get_by_label("Review the translations into").select_option("de")
        self.click("Apply")
        expect(self.page.locator(".pair")).to_contain_text("de")
        self.take_when_checked("repository")

    def the_example(self) -> None:
        self.click("Try the example")
        self.editor.row(3).first.locator(".source").click()
        self.editor.press("Mod+k", *"drive")
        expect(self.page.get_by_label("Found")).to_contain_text("earlier-jobs.tmx")
        self.take_when_checked("lookup")
        expect(self.page.locator(".recent li")).to_have_count(4)
        expect(self.page.locator(".needs li")).to_have_count(2)
        self.take("start")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        home = Path(folder, "home")
        write_jobs(home / "Documents")
        os.environ.update(APEQE_MODEL_DIR=str(model_dir()), APEQE_USER_DIR=str(home / ".user"))
        os.environ.update(HOME=str(home), DICPATH=os.devnull)
        with fork_server():
            program = Program(Path(folder, "log"), "apeqe", "edit", "--no-browser")
            try:
                page = browser.new_page(
                    viewport={"width": 1280, "height": 780}, device_scale_factor=1.5
                )
                page.set_default_timeout(120_000)
                tour = Tour(Editor(page, program.address, has_rows=False))
                tour.a_file()
                tour.a_package()
                tour.a_spreadsheet()
                tour.a_repository()
                tour.the_example()
            finally:
                program.kill()


if __name__ == "__main__":
    main()
