"""Packages and Office files in the editor: saved, undone, and merged with a save elsewhere."""

import pytest

from apeqe_core.formats import ReadOptions, open_file
from lsp_server.bilingual.messages import Content, Text
from lsp_server.bilingual.shared_file import SharedFile
from tests.formats.office.files import stored, word, word_row, xlsx, zipped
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
