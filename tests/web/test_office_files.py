"""Packages and Office files in the editor: saved, undone, and merged with a save elsewhere."""

import io

import pytest
from playwright.sync_api import expect

from apeqe_core.formats import ReadOptions, open_file
from lsp_server.bilingual.messages import Content, Text
from lsp_server.bilingual.shared_file import SharedFile
from tests.formats.office.files import (
    excel_cells,
    stored,
    word,
    word_row,
    xlsx,
    zipped,
)
from tests.web.jobs import xliff
from tests.web.tabs import Tab

MAKERS = {
    "a.xlsx": lambda rows: xlsx({"S": [("English", "Dutch"), *rows]}),
    "a.docx": lambda rows: word([word_row(*row) for row in [("English", "Dutch"), *rows]]),
    "a.sdlppx": lambda rows: zipped({f"nl/{row[0]}.xlf": xliff(row) for row in rows}),
}
PETS = [("Cat", "Kat"), ("Dog", "Hond"), ("Bird", "Vogel")]
every_format = pytest.mark.parametrize("name", MAKERS)


def type_into(tab, index, text):
    row = tab.row(tab.copy.drafts.document.segments[index].identity)
    tab.edit(row, Content(Text(text, []), False))
    return row.id


@every_format
def test_an_undone_change_gives_the_file_its_bytes_back(tmp_path, name):
    path = stored(tmp_path, name, data := MAKERS[name](PETS))
    tab = Tab(SharedFile(path, ReadOptions()))
    type_into(tab, 1, "Hondje")
    assert tab.save() and open_file(path).document.segments[1].pair.target == "Hondje"
    tab.undo()
    assert tab.save() and path.read_bytes() == data


@every_format
def test_changes_are_merged_with_a_file_that_was_saved_elsewhere(tmp_path, name):
    path = stored(tmp_path, name, MAKERS[name](PETS))
    tab = Tab(SharedFile(path, ReadOptions()))
    type_into(tab, 1, "Hondje")
    contested = type_into(tab, 2, "Vogeltje")
    path.write_bytes(MAKERS[name]([("Fish", "Vis"), ("Cat", "Poes"), PETS[1], ("Bird", "Mus")]))
    assert not tab.save() and tab.save()
    targets = [segment.pair.target for segment in open_file(path).document.segments]
    assert targets == ["Vis", "Poes", "Hondje", "Mus"] and tab.row(contested).conflict


def test_a_workbook_is_edited_with_its_keys_comments_and_limits_in_sight(serve, visit, file):
    header = ["Key", "English", "Dutch", "Max length", "Comment"]
    file.write_bytes(xlsx({"Menu": [header, ["pet", "Cat", "Kat", 5, "<b>Short</b>"]]}))
    editor = visit(serve())
    about = editor.row(1).locator(".about")
    expect(about).to_have_text("Menu!C2 · pet<b>Short</b>3 of 5 characters")
    editor.press("End")
    editor.type("ten")
    expect(about.locator(".error")).to_have_text("6 of 5 characters")
    editor.save()
    assert excel_cells(io.BytesIO(file.read_bytes()))["Menu!C2"] == ("Katten", "s")


def test_each_row_of_a_package_is_shown_in_its_own_language(serve, visit, file):
    files = {f"{code}/a.xlf": xliff(PETS[0], language=code) for code in ("nl", "fa")}
    file.write_bytes(zipped(files))
    editor = visit(serve())
    expect(editor.row(2).locator(".file-name")).to_have_text("fa/a.xlf")
    expect(editor.row(2).locator(".about")).to_have_text("Persian")
    expect(editor.row(2).locator(".target")).to_have_css("direction", "rtl")
