"""A job from the start page to its report. Each test is one walk, by keyboard, under axe."""

import io
import tomllib
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

from apeqe_core.project import project_settings
from tests.formats.office.files import excel_cells, xlsx, zipped
from tests.models.hub import hub  # noqa: F401
from tests.server.script import Script
from tests.web.axe import expect_accessible
from tests.web.editor import Editor
from tests.web.jobs import PLURAL_HEADER, confirmed, tmx, trados, xliff
from tests.web.scripted import DICTIONARY

SCRIPTED = Path(__file__).with_name("scripted.py")
SAME = ("Keep the old file.", "Bewaar het oude bestand.")


@pytest.fixture
def job(tmp_path):
    (folder := tmp_path / "Acme manual").mkdir()
    return folder


@pytest.fixture
def home(start, tab):
    return Editor(tab, start("apeqe", "edit", "--no-browser").address, has_rows=False)


def test_a_folder_is_chosen_searched_mended_by_rule_and_reported(home, job):
    first = xliff(("Wait 5 minutes.", "Wacht 7 minuten."), SAME, ("A big cat.", "Een  kat."))
    second = xliff(("Keep 30 copies.", "Bewaar 40 kopieën."), ("Hi %s", "Hoi"), SAME)
    (job / "a.xlf").write_text(first)
    (job / "more").mkdir()
    (job / "more/b.xlf").write_text(second)
    (job / "more/broken.xlf").write_text("<?xml version='1.0'?><xli")
    (job / ".git").mkdir()
    editor, page = home, home.page
    expect(page.get_by_text("Spelling", exact=True)).to_be_visible()
    expect_accessible(page)

    editor.reach("Open a job")
    editor.press("Enter")
    page.get_by_label("Path").fill(f'"{job.parent}"')
    editor.press("Enter")
    expect(page.get_by_role("button", name="Acme manual")).to_be_focused()
    editor.press("Enter")
    expect(page.get_by_role("button", name="more")).to_be_focused()
    expect_accessible(page)
    editor.reach("Open this folder")
    editor.press("Enter")
    editor.expect_open(1)
    files = page.get_by_role("region", name="Files")
    expect(files.locator(".pill")).to_have_text(["4 findings", "2 findings", "2 findings"])
    expect(files).to_contain_text("1 file not read")
    expect_accessible(page)

    editor.press("F6")
    editor.reach("All files")
    editor.press("End", "Enter")
    expect(editor.rows.locator(".source")).to_have_text(["Keep 30 copies.", "Hi %s", SAME[0]])
    editor.press("Home", "Enter", "Mod+f")
    editor.type("bewaar")
    expect(page.locator(".file-name")).to_have_text(["a.xlf", "more/b.xlf"])
    editor.expect_listed(2, 1, 3)
    editor.press("Escape")
    page.get_by_label("Worst first").press("Space")
    expect(editor.rows.locator(".source").first).to_have_text("Hi %s")
    expect(editor.rows.locator(".risk").first).to_have_text("High risk")

    editor.press("F6", "ArrowDown", "Enter", "Tab")
    groups = page.get_by_role("region", name="Findings").locator(".item")
    titles = ["Tag or placeholder missingError1", "Double space1", "Different number2"]
    expect(groups).to_have_text(titles)
    editor.press("End", "Enter")
    expect(editor.card).to_contain_text("The reader would act on the wrong figure.")
    expect_accessible(page)
    editor.press("F8")
    expect(page.locator(".underline.current")).to_have_text("40")

    editor.press("F6")
    editor.reach("Dismiss 2")
    editor.press("Enter")
    expect(groups).to_have_text(titles[:2])
    editor.press("Mod+z")
    expect(groups).to_have_text(titles)
    groups.last.press("Enter")
    editor.reach("Stop checking this")
    editor.press("Enter")
    expect(page.get_by_role("button", name="Check again: Different number")).to_be_visible()
    assert project_settings(job).ignore == ("number-changed",)
    editor.press("Mod+z")
    expect(groups).to_have_text(titles)
    assert project_settings(job).ignore == ()

    groups.last.press("Enter")
    editor.reach("Fix 2…")
    editor.press("Enter")
    expect(page.locator(".proposals ins")).to_have_text(["5", "30"])
    expect_accessible(page)
    editor.press("Enter")
    expect(groups).to_have_text(titles[:2])
    editor.press("Mod+z")
    expect(groups).to_have_text(titles)
    editor.press("Mod+Shift+z")
    editor.save()
    assert (job / "a.xlf").read_text() == first.replace("7 min", "5 min")
    assert (job / "more/b.xlf").read_text() == second.replace("40 kop", "30 kop")

    expect(groups).to_have_text(titles[:2])
    with page.expect_download() as download:
        page.get_by_role("button", name="Excel").press("Enter")
    assert download.value.suggested_filename == "Acme manual report.xlsx"
    book = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes()))
    assert [(row[0], row[1], row[5]) for row in list(book["Findings"].values)[1:]] == [
        ("more/b.xlf", 2, "placeholder-missing"),
        ("a.xlf", 3, "double-space"),
    ]
    assert any("Not read: more/broken.xlf" in str(row[0]) for row in book["Summary"].values)

    page.get_by_role("button", name="to the start page").press("Enter")
    expect(page.locator(".recent")).to_contain_text("Acme manual")
    page.get_by_label("Take Acme manual off this list").press("Enter")
    expect(page.locator(".recent")).to_have_count(0)


def test_context_lookups_repetitions_replacing_terms_and_the_memory(start, tab, job):
    tagged = 'Open the <g id="{}">drive</g> now.', 'Open nu de <g id="{}">rit</g>.'
    units = [tuple(text.format(number) for text in tagged) for number in (1, 7)]
    (job / "a.xlf").write_text(text := xliff(*units, ("Cat {cat}, 5 kg", "Kat {kat}, 5\xa0kg")))
    (job / "b.po").write_text(
        f'{PLURAL_HEADER}\n#. Keep it short.\nmsgctxt "pets"\nmsgid "%d cat"\n'
        'msgid_plural "%d cats"\nmsgstr[0] "%d kat"\nmsgstr[1] "%d katten"\n'
    )
    (job / "terms.csv").write_text("en,nl,forbidden\ndrive,station,rit\n")
    (job / "old.tmx").write_text(tmx(("Open the folder now.", "Open nu de map.")))
    (job / "apeqe.toml").write_text('glossary = "terms.csv"  # theirs\ntm = "old.tmx"\n')
    tab.emulate_media(color_scheme="dark")
    editor = Editor(tab, start("apeqe", "edit", job, "--no-browser").address)
    page, targets = editor.page, editor.rows.locator(".target > .text")
    expect(editor.rows.locator(".about")).to_have_text(
        [
            "pets · Plural form “one”, for 1Keep it short.",
            "pets · Plural form “other”, for 0, 2, 3, 4…Keep it short.",
        ]
    )
    expect(targets.nth(2).get_by_title("No-break space")).to_have_count(1)
    page.get_by_label("Show spaces").press("Enter")
    expect(editor.field.locator(".invisible")).to_have_count(3)

    editor.press("Escape", "F8", "Mod+k")
    panel = page.get_by_role("region", name="Look up")
    expect(panel.locator(".term")).to_have_text("drivestationnot rit")
    expect(panel.locator(".card del")).to_have_text("folder")
    expect(panel.get_by_role("searchbox")).to_have_value("rit")
    editor.type("nu de")
    expect(panel.get_by_label("Found").locator(".card-head")).to_have_text(
        ["old.tmx", "Segment 2a.xlf"]
    )
    expect_accessible(page)
    panel.get_by_role("button", name="station").press("Enter")
    editor.press("Mod+Enter")
    expect(page.locator(".offer")).to_contain_text("1 repetition")
    editor.press("Alt+Enter", "Enter")
    expect(page.get_by_role("checkbox", name="Segment 2 confirmed").first).to_be_checked()

    editor.press("Mod+h")
    editor.press(*"kat", "Tab", *"poes")
    expect(page.locator(".proposals ins")).to_have_text(["Poes", "poes", "poesten"])
    page.get_by_label("Whole words").press("Space")
    page.locator(".proposals input").last.press("Space")
    expect_accessible(page)
    editor.press("Enter")
    expect(targets).to_contain_text(["station", "station", "Poes {kat}", "%d kat", "%d katten"])
    editor.save()
    for target in (each[1].replace("rit", "station") for each in units):
        text = confirmed(text.replace(target.replace("station", "rit"), target), target)
    assert (job / "a.xlf").read_text() == text.replace("Kat {", "Poes {")

    editor.press("Mod+f")
    editor.type("#3\n")
    editor.press("Home", *["Shift+ArrowRight"] * 4, "Mod+e")
    editor.type("cat")
    expect(page.get_by_label("Its translation")).to_have_value("Poes")
    expect_accessible(page)
    editor.press("Enter")
    expect(editor.rows.nth(3).locator(".flagged")).to_be_visible()
    assert (job / "apeqe-terms.en.nl.csv").read_text("utf-8-sig") == "en,nl,forbidden\ncat,Poes,\n"
    assert (job / "terms.csv").read_text() == "en,nl,forbidden\ndrive,station,rit\n"

    page.reload()
    page.get_by_label("Show changes").press("Enter")
    expect(page.locator(".original del")).to_have_text(["rit", "rit", "Kat"])
    page.get_by_role("button", name="Memory", exact=True).press("Enter")
    page.get_by_label("Search the memory").fill("poes")
    memory = page.get_by_role("region", name="Memory")
    expect(memory.locator("ins")).to_have_text(["Poes"])
    expect_accessible(page)
    editor.press("Tab", "Enter")
    expect(memory.get_by_role("status")).to_have_text("Removed")
    editor.press("Enter")
    expect(memory.get_by_role("status")).to_have_text("Corrected")
    editor.press("Enter")
    expect(memory.get_by_role("status")).to_have_text("Removed")
    page.get_by_label("Search the memory").fill("")
    expect(memory.locator("ins")).to_have_text(["station"])


def test_a_workbooks_columns_languages_glossary_and_client_are_chosen(home, job):
    rows = [["Ref", "Copy deck", "Vendor"], ["a1", "Open the drive.", "Open de rit."]]
    (book := job / "deck.xlsx").write_bytes(xlsx({"Cover": [["Hello"]], "Texts": rows}))
    (job / "terms.csv").write_text("en,nl,forbidden\ndrive,station,rit\n")
    editor, page = home, home.page
    page.get_by_role("button", name="Open a job").press("Enter")
    page.get_by_label("Path").fill(str(book))
    editor.press("Enter")
    page.get_by_role("button", name="Choose its columns").press("Enter")
    page.get_by_label("Source column").select_option("B")
    page.get_by_label("Sheet").select_option("Texts")
    page.get_by_label("Translation column").select_option("C")
    expect(page.locator("td.chosen")).to_have_text(rows[1][1:])
    page.get_by_label("Source language").select_option("en")
    page.get_by_label("Target language").select_option("nl")
    page.get_by_role("button", name="Add a glossary").press("Enter")
    page.get_by_role("button", name="terms.csv").press("Enter")
    expect(page.get_by_label("Stop using terms.csv")).to_be_visible()
    page.get_by_label("client’s name").fill("Acme Ltd")
    expect_accessible(page)
    editor.press("Enter")

    expect(editor.row(1).locator(".underline")).to_have_text("rit")
    expect(page.locator(".memory")).to_have_text("Memory: acme-ltd")
    columns = {"source": "B", "target": "C", "first_row": 2, "sheet": "Texts"}
    assert tomllib.loads((job / "apeqe.toml").read_text()) == {
        "version": 1,
        "glossary": ["terms.csv"],
        "memory": "acme-ltd",
        "files": {"deck.xlsx": {"source_lang": "en", "target_lang": "nl", "columns": columns}},
    }
    editor.press("F8")
    editor.type("schijf")
    editor.save()
    assert excel_cells(io.BytesIO(book.read_bytes()))["Texts!C2"][0] == "Open de schijf."


def test_a_watched_package_follows_its_tool_and_is_never_written(start, tab, job):
    def package(minutes: int) -> bytes:
        first = trados(("1", "The cat.", "De kat.", 'conf="Translated" origin="tm" percent="85"'))
        second = trados(
            ("4 a", "The dog.", "De hond.", 'locked="true"'),
            ("12", "Wait 5 minutes.", f"Wacht {minutes} minuten.", 'conf="RejectedTranslation"'),
        )
        return zipped({"nl/a.sdlxliff": first, "nl/b.sdlxliff": second})

    (file := job / "job.sdlppx").write_bytes(package(7))
    editor = Editor(tab, start("apeqe", "edit", file, "--watch", "--no-browser").address)
    page = editor.page
    editor.expect_listed(1, "4a", 12)
    expect(page.locator(".file-name")).to_have_text(["nl/a.sdlxliff", "nl/b.sdlxliff"])
    expect(editor.rows).to_contain_text(["85% match", "Locked", "Rejected by a reviewer"])
    expect(page.get_by_role("region", name="Findings")).to_contain_text("Different number")
    editor.press("F8")
    editor.type("5")
    expect(page.locator(".hint")).to_contain_text("only watched")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    editor.press("Mod+.", "Enter")
    expect(page.locator(".hint")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "5"
    expect(editor.field).to_have_text("Wacht 7 minuten.")
    expect_accessible(page)

    file.write_bytes(package(5)[:100])
    expect(editor.banners).to_contain_text("The rows are those of an earlier save")
    (fresh := job.parent / "saving").write_bytes(package(5))
    fresh.replace(file)
    expect(editor.field).to_have_text("Wacht 5 minuten.")
    expect(page.get_by_role("region", name="Findings")).to_contain_text("0 findings")
    expect(editor.banners).to_be_empty()
    expect(page.locator(".watching")).to_contain_text("last saved")
    assert list(job.iterdir()) == [file] and file.read_bytes() == package(5)


def test_downloads_are_offered_and_work_goes_on(start, tab, job, hub, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setenv("APEQE_DICTIONARY_URL", hub.address)
    (script := Script(tmp_path)).set("missing", "hold-download")
    program = start(SCRIPTED, tmp_path, "edit", "--no-browser", "--no-cache")
    editor = Editor(tab, program.address, has_rows=False)
    page, needs = editor.page, editor.page.locator(".needs")
    expect(needs).to_contain_text("a download of 242 MB")
    assert script.events("download") == []
    page.get_by_label("Download the model").press("Enter")
    expect(needs).to_contain_text("50% of 242 MB")
    expect_accessible(page)
    page.get_by_role("button", name="Try the example").press("Enter")
    expect(editor.banners).to_contain_text("(50%)")
    expect(editor.rows.locator(".underline", has_text="13")).to_be_visible()
    script.clear("hold-download")
    expect(editor.rows.locator(".underline", has_text="Sparen")).to_be_visible()

    (job / "a.xlf").write_text(xliff(("The dachshund.", "De teckel.")))
    page.get_by_role("button", name="to the start page").press("Enter")
    page.get_by_role("button", name="Open a job").press("Enter")
    page.get_by_label("Path").fill(str(job / "a.xlf"))
    editor.press("Enter")
    page.get_by_role("button", name="Settings").press("Enter")
    page.get_by_label("Download the dictionary").press("Enter")
    expect(needs).to_contain_text("HTTP 404")
    hub.files = DICTIONARY
    page.get_by_role("button", name="Try again").press("Enter")
    expect(needs).to_contain_text("The dictionary is on this computer")
    editor.press("Escape")
    expect(editor.row(1).locator(".underline")).to_have_text("teckel")

    page.get_by_role("button", name="to the start page").press("Enter")
    page.get_by_role("button", name="Quit apeqe").press("Enter")
    assert program.process.wait() == 0
    expect(page.get_by_role("status")).to_contain_text("not running")
