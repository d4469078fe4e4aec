"""Real packages, workbooks and tables, beside the readings of other parsers."""

import pytest
from lxml import etree

from apeqe_core.formats import ReadOptions, open_file, save_file
from apeqe_core.glossary.loading import load_glossary
from apeqe_core.spans import OBJECT
from tests.formats.office.files import excel_cells, unzipped, word_cells


def opened_copy(shared, folder, name, options=None):
    """Also shows that saving it unchanged gives the same bytes."""
    opened = open_file(path := next((shared / "formats/jobs").rglob(name)), options)
    saved = save_file(opened, opened.document, folder / path.name)
    assert saved.path.read_bytes() == path.read_bytes()
    return saved


@pytest.mark.parametrize(
    ("name", "language", "columns", "header_rows"),
    [
        ("translations.xlsx", "de", "D", 2),
        ("glossary.xlsx", "de", "GH", 1),
        ("glossary_example.xlsx", "de", "B", 1),
        ("Example_Excel_Glossary.xlsx", "ja", "B", 1),
    ],
)
def test_a_workbook_has_the_cells_that_openpyxl_finds(
    shared, tmp_path, name, language, columns, header_rows
):
    opened = opened_copy(shared, tmp_path, name, ReadOptions(target_lang=language))
    places = (
        (cell, cell.rpartition("!")[2], v) for cell, (v, _) in excel_cells(opened.path).items()
    )
    expected = {
        c: v for c, place, v in places if place[0] in columns and int(place[1:]) > header_rows
    }
    assert {s.id: s.pair.target for s in opened.document.segments} == expected
    assert len(load_glossary([opened.path])) * len(columns) == len(expected)


def test_a_trados_table_has_the_rows_that_python_docx_finds(shared, tmp_path):
    opened = opened_copy(shared, tmp_path, "*.review.docx")

    def spelled(text, tags):
        return text.replace(OBJECT, "{}").format(*(tag.label for tag in tags)) if tags else text

    pairs = [segment.pair for segment in opened.document.segments]
    found = [[spelled(p.source, p.source_tags), spelled(p.target, p.target_tags)] for p in pairs]
    assert found == [row[2:] for row in word_cells(opened.path)[1:]]
    assert {pair.languages for pair in pairs} == {("en-US", "nl-NL")}


@pytest.mark.parametrize(
    ("name", "segment"), [("*.mqxlz", "{*}trans-unit"), ("*.sdlppx", "{*}seg-defs/{*}seg")]
)
def test_a_package_has_the_segments_that_lxml_finds(shared, tmp_path, name, segment):
    opened = opened_copy(shared, tmp_path, name)
    members = unzipped(opened.path).items()
    files = [data for name, data in members if name.endswith("xliff") and "en-US" not in name]
    count = sum(len(etree.fromstring(data).findall(f".//{segment}")) for data in files)
    assert len(opened.document.segments) == count > 0
