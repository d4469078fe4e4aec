"""The packaged extension in code-server, with the shipped model. The tests share one window."""

import re
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.editors.code_server import Window, code_server
from tests.server import blatant
from tests.server.texts import po, unit, xliff
from tests.web import jobs
from tests.web.browser import PATIENCE_MS

SERVER = str(Path(sys.executable).with_name("apeqe-lsp"))
UV = f"""#!/bin/sh
# Stands in for uv, which would download Python and PyTorch.
[ -e ~/offline ] && exit 1
for last; do :; done
case $2 in
install) cp "$last" ~/installed.whl && ln -s "{SERVER}" "{SERVER.removesuffix("-lsp")}" ~/bin ;;
dir) echo ~/bin ;;
esac
"""
HOSTILE = "&lt;img src=x onerror=alert(1)&gt;"
FILES = {
    "de.po": po((blatant.SOURCE, blatant.TARGET)),
    "job.xlf": xliff(
        unit(blatant.SOURCE, blatant.TARGET) + "\n" + unit(HOSTILE, HOSTILE, 'id="2"')
    ),
    "en.json": '{"doors": "3 doors"}',
    "fi.json": '{\n    "doors": "4 ovea"\n}\n',  # VS Code shows no light bulb on a lone line.
    "package.json": '{"name": "3 doors"}',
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
        for folder in ("tools", "bin"):  # Whichever of them the installer looks in.
            (home / folder).mkdir()
            (home / folder / "uv").write_text(UV)
            (home / folder / "uv").chmod(0o755)
        window.configure()
        with code_server(home) as address:
            window.page.goto(f"{address}?folder={window.folder}")
            expect(window.page.get_by_role("treeitem", name="de.po")).to_be_visible()
            yield window


@pytest.fixture
def window(shared_window, tmp_path):
    yield shared_window
    shared_window.page.screenshot(path=tmp_path / "window.png")
    shared_window.press("Escape")  # A menu that a failed test left open would block the next.


def test_a_missing_server_is_installed_and_a_wrong_path_is_named(window):
    def choose(label):
        window.toasts.get_by_role("button", name=label).click()

    (window.home / "offline").touch()
    window.open("de.po")
    expect(window.toasts).to_contain_text("cannot find its program")
    expect(window.status).to_contain_text("not running")
    choose("Install apeqe")
    expect(window.toasts).to_contain_text("could not be installed")
    (window.home / "offline").unlink()
    window.configure(noModel=True)
    choose("Install apeqe")
    expect(window.status).to_contain_text("to review, rules only")
    with ZipFile(window.home / "installed.whl") as wheel:
        assert "apeqe_core/bundles/en-de/manifest.json" in wheel.namelist()

    window.configure(serverPath='"~/bin/apeqe"')
    expect(window.toasts).to_contain_text(f"{window.home}/bin/apeqe did not start")
    expect(window.toasts.locator(".codicon-error")).to_have_count(0)
    choose("Open the Setting")
    expect(window.page.get_by_role("textbox", name="apeqe.serverPath")).to_be_visible()
    window.press("Escape")
    window.run("View: Close All Editors")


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
    dismissal = window.quick_fixes().filter(has_text="Dismiss the finding on “4”")
    expect(dismissal).to_be_visible()
    dismissal.click(force=True)
    expect(window.status).to_contain_text("0 to review")
    expect(window.unsaved).to_be_hidden()


def test_a_resource_file_is_checked_and_other_json_is_left_alone(window):
    window.configure(serverPath=SERVER)
    window.open("fi.json")
    expect(window.status).to_contain_text("1 to review")
    window.press("F8")
    expect(window.quick_fixes().first).to_contain_text("Change “4” to “3”")
    window.press("Enter")
    assert window.save("fi.json") == FILES["fi.json"].replace("4", "3")
    window.open("package.json")
    expect(window.status).to_be_hidden()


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
    expect(window.toasts).to_contain_text("no model for en to sv")
    window.run("Notifications: Clear All Notifications")
    expect(window.toasts).not_to_contain_text("no model")
    window.status.click()
    expect(window.toasts.get_by_role("button", name="Install en-sv")).to_be_visible()


def test_files_are_told_by_what_they_hold_and_the_memory_is_named(window):
    window.configure(serverPath=SERVER, sourceLang="en", targetLang="nl", memory="acme")
    numbers = ("3 doors", "4 deuren")
    qt = FILES["app_de.ts"].partition("<TS")
    for name, text in {
        "NL.PO": jobs.po(numbers),
        "A.XLF": jobs.xliff(numbers),
        "comment.TS": "<!--\n" + "A licence.\n" * 30 + "-->\n" + "".join(qt[1:]),
    }.items():
        window.add(name, text)
        expect(window.status).to_contain_text("1 to review, rules only")
    expect(window.page.locator('[id="apeqe.apeqe.memory"]')).to_contain_text("memory: acme")
    window.add("people.csv", "Name,City\nAnna 1,Ulm 2\nBen 3,Bonn 4\n")
    expect(window.status).to_be_hidden()
    expect(window.page.locator(".squiggly-warning")).to_have_count(0)


def test_a_file_whose_letters_were_lost_in_decoding_must_be_reopened(window):
    window.configure(serverPath=SERVER)
    text = jobs.po(("3 doors", "4 døre på"), charset="ISO-8859-1")
    window.add("latin.po", text.encode("latin-1"))
    expect(window.status).to_contain_text("wrong encoding")
    expect(window.toasts).to_contain_text("Reopen it as ISO-8859-1")
    window.page.locator(".view-line", has_text=re.compile(r'msgstr."4')).click()
    window.press("Home", *["ArrowRight"] * 8)
    expect(window.quick_fixes()).to_have_text(["Reopen the file in the right encoding"])
    window.press("Escape")
    window.page.get_by_role("button", name="Open the Bilingual View").click()
    expect(window.view.get_by_role("alert")).to_contain_text("ISO-8859-1")
    window.status.click()
    expect(window.field).to_have_text("4 døre på")
    window.field.click()
    window.press("End")
    window.type("æ")
    assert window.save("latin.po", "latin-1") == text.replace("på", "påæ")


def test_a_real_latin_1_catalogue_is_checked_once_it_is_reopened(window, shared):
    window.configure(serverPath=SERVER)
    window.add("da.po", (shared / "formats" / "po" / "flex__da.po").read_bytes())
    expect(window.status).to_contain_text("wrong encoding")
    window.status.click()
    expect(window.status).to_contain_text("to review, rules only")
    expect(window.page.locator('[id="status.editor.encoding"]')).to_have_text("ISO 8859-1")


def test_a_wrong_encoding_is_seen_where_no_letter_shows_it_yet(window):
    window.configure(serverPath=SERVER)
    text = jobs.po(("A rose", "Ro"), charset="ISO-8859-2")
    window.add("ascii.po", text)
    window.open_view()
    window.press("End")
    window.type("ż")
    expect(window.field).to_have_text("Ro")
    expect(window.toasts).to_contain_text("wrong encoding")
    window.status.click()
    expect(window.status).to_contain_text("to review")
    window.field.click()
    window.press("End")
    window.type("ż")
    assert window.save("ascii.po", "iso-8859-2") == text.replace('"Ro"', '"Roż"')


def test_undo_goes_by_words_and_in_order_through_typing_that_cannot_be_written(window):
    window.configure(serverPath=SERVER)
    text = jobs.xliff(("The dog.", "De hond"), ('Click <g id="1">Save</g>', '<g id="1">Sla op</g>'))
    window.add("undo.xlf", text)
    window.open_view()
    window.press("End")
    window.type(" blaft hard")
    window.press("Enter", "End", "Backspace")
    window.type(" en klik")
    problem = window.view.get_by_text("Cannot be saved")
    expect(problem).to_be_visible()
    window.press("Control+z")
    expect(window.field).to_have_text(re.compile(r"Sla op en\s*$"))
    window.press("Control+y")
    expect(window.field).to_contain_text("en klik")
    window.press(*["Control+z"] * 3)
    expect(window.field).not_to_contain_text("en")
    expect(problem).to_be_visible()
    window.press("Control+z")
    expect(problem).to_be_hidden()
    expect(window.target(1)).to_have_text("De hond blaft hard")
    window.press("Control+z")
    expect(window.field).to_have_text("De hond blaft")
    window.press("Control+z", "Control+z")
    expect(window.field).to_have_js_property("textContent", "De hond")
    expect(window.unsaved).to_be_hidden()

    window.press("End", "!")
    signed = window.save("undo.xlf").replace("De hond!", "De hond!!")
    (window.folder / "undo.xlf").write_text(signed, encoding="utf-8")
    expect(window.field).to_have_text("De hond!!")
    window.press("Control+z")
    expect(window.page.get_by_role("dialog").last).to_contain_text("not made in this view")
    window.page.get_by_role("button", name="Cancel").click()
    expect(window.field).to_have_text("De hond!!")


def test_typing_that_cannot_be_written_outlasts_the_server_the_tab_and_the_window(window):
    window.configure(serverPath=SERVER)
    text = jobs.xliff(('Click <g id="1">Save</g>', '<g id="1">Sla op</g>'))
    window.add("kept.xlf", text)
    window.open_view()
    window.press("End", "Backspace")
    window.type(" en klik")
    expect(window.view.get_by_text("Cannot be saved")).to_be_visible()

    window.configure(serverPath="no-such-apeqe-lsp")
    expect(window.view.get_by_text("Not connected to apeqe")).to_be_visible()
    window.field.click()
    window.type("x")
    expect(window.view.get_by_text("Cannot edit while")).to_be_visible()
    window.configure(serverPath=SERVER)
    expect(window.status).to_contain_text("to review")

    window.run("View: Close All Editors")
    expect(window.toasts).to_contain_text("Some of your typing is not in kept.xlf")
    window.toasts.get_by_role("button", name="Show It").click()
    expect(window.field).to_have_text(re.compile("Sla op en klik$"))
    window.page.reload()
    expect(window.page.get_by_role("treeitem", name="de.po")).to_be_visible()
    window.add("kept.xlf", text)
    window.open_view()
    window.press("End", "Control+,")
    assert window.save("kept.xlf") == text.replace("Sla op", "Sla op en klik")


def test_a_read_only_file_refuses_typing_and_f1_is_for_the_palette(window):
    window.configure(serverPath=SERVER)
    window.add("readonly.xlf", jobs.PETS)
    window.open_view()
    window.press("End", "x")
    expect(window.toasts).to_contain_text("readonly.xlf is read-only")
    expect(window.field).to_have_text("De kat.")

    window.add("palette.xlf", jobs.PETS)
    window.open_view()
    window.press("End", "F1")
    window.type("abc")
    expect(window.page.locator(".quick-input-box input")).to_be_focused()
    window.press("Escape")
    expect(window.field).to_be_focused()
    window.press("!")
    assert window.save("palette.xlf") == jobs.PETS.replace("De kat.", "De kat.!")
