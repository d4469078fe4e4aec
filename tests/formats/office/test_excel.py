"""Workbooks as jobs, glossaries and past jobs."""

import re

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font

from apeqe_core.formats import (
    EditError,
    FormatError,
    ReadOptions,
    UnknownFormatError,
    limits,
    open_file,
)
from apeqe_core.glossary.loading import load_glossary
from apeqe_core.memory.tables import read_table
from apeqe_core.pairs import LengthLimit
from tests.formats.office.files import (
    OFFICE_SAMPLES,
    Raw,
    Rich,
    excel_cells,
    retype,
    stored,
    unzipped,
    xlsx,
    zipped,
)

SENTENCES = [["Save the file.", "Sichern Sie die Datei."], ["Close the door.", "Tür zu, bitte."]]


@pytest.fixture
def read(tmp_path):
    def read(sheets, options=None, **more):
        return open_file(stored(tmp_path, "a.xlsx", xlsx(sheets, **more)), options).document

    return read


def cells(document):
    return [(s.id, s.pair.source, s.pair.target, s.pair.target_lang) for s in document.segments]


def test_a_row_brings_its_key_comment_and_limit(tmp_path):
    document = open_file(stored(tmp_path, "a.xlsx", OFFICE_SAMPLES["job.xlsx"])).document
    first = document.segments[0]
    assert (first.id, first.context, first.note) == ("Menu!C4", "a", "A button")
    assert first.pair.limit == LengthLimit(12)
    assert document.locator()(document.segments[-1].extent.start) == (3, "sheet Help, row 3")


@pytest.mark.parametrize(
    ("top", "target"),
    [
        ([["Client", "Acme"], ["Source language", "English"], [], ["English", "German"]], "de"),
        ([["English (master)", "German"], ["en", "de"]], "de"),
        ([["Source text", "Translation (de-CH)"]], "de-CH"),
        ([["title_en", "title_de", "Comment EN", "Comment DE"]], "de"),
        ([["Jobs of May"]], None),
        ([], None),
    ],
)
def test_the_table_is_found_below_any_title(read, top, target):
    expected = [(f"S!B{n}", *row, target) for n, row in enumerate(SENTENCES, len(top) + 1)]
    assert cells(read({"S": top + SENTENCES})) == expected


@pytest.mark.parametrize(
    ("cell", "size"),
    [(Raw("><v>20.0</v>"), 20), ("２０", 20), ("20 chars", 20), ("n/a", 0), (0, 0)],
)
def test_a_limit_is_read_as_people_type_it(read, cell, size):
    document = read({"S": [["Source", "Target", "Character limit"], ["a", "b", cell]]})
    assert document.segments[0].pair.limit == (LengthLimit(size) if size else None)


def test_a_language_chooses_its_column_in_each_pair_of_columns(read):
    header = ["English_word", "English_descr", "French_word", "German_word", "German_descr"]
    sheets = {"S": [[*header, "French_descr"], ["a", "b", "c", "d", "e", "f"]]}
    assert cells(read(sheets)) == [("S!C2", "a", "c", "fr"), ("S!F2", "b", "f", "fr")]
    german = read(sheets, ReadOptions(target_lang="de"))
    assert cells(german) == [("S!D2", "a", "d", "de"), ("S!E2", "b", "e", "de")]
    with pytest.raises(FormatError, match="sheet S: has no column in it, only in fr, de"):
        read(sheets, ReadOptions(target_lang="it"))


def test_sheets_have_their_own_languages_and_others_are_named(read):
    table = [["Source", "Target"], ["One", "x"]]
    sheets = {"Read me": SENTENCES, "German": table, "fr": table, "Old": table}
    document = read(sheets, hidden=["Old"])
    assert cells(document) == [("German!B2", "One", "x", "de"), ("fr!B2", "One", "x", "fr")]
    assert [note.rpartition(": ")[2] for note in document.notes[1:]] == ["Old", "Read me"]
    french = read(sheets, ReadOptions(target_lang="fr"), hidden=["Old"])
    assert [segment.id for segment in french.segments] == ["fr!B2"]


def test_a_workbook_of_other_data_is_no_job(read):
    with pytest.raises(UnknownFormatError, match="no sheet looks like a translation"):
        read({"S": [["Name", "City"], ["Ann", "Oslo"], ["Bo", "Rome"]]})


def test_formulas_numbers_and_headings_are_never_written(read):
    rows = [
        ["English", "German"],
        ["Sum", Raw('t="str"><f>A2</f><v>Sum</v>')],
        ["Date", 45000],
        ["A heading"],
    ]
    document = read({"S": rows}, after='<mergeCells><mergeCell ref="A4:B4"/></mergeCells>')
    assert [str(each.skip_reason) for each in document.segments] == ["locked", "untranslatable"]
    for segment, cause in zip(document.segments, ["formula", "number or a date"], strict=True):
        with pytest.raises(EditError, match=cause):
            document.rewrite(segment, "Neu")


def test_a_protected_sheet_takes_edits_in_its_unlocked_cells_only(read):
    rows = [["English", "German"], ["One", "Eins"], ["Two", Raw('s="1" t="str"><v>Zwo</v>')]]
    document = read({"S": rows}, after='<sheetProtection sheet="1"/>')
    locked, unlocked = document.segments
    assert locked.locked and document.rewrite(unlocked, "Zwei")
    with pytest.raises(EditError, match="Review > Unprotect Sheet"):
        document.rewrite(locked, "Neu")


def test_escapes_are_read_and_reading_aids_are_not(read):
    aided = Rich('<t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh>')
    document = read({"S": [["English", "Japanese"], ["A_x000D_\nB_x005F_x0041_", aided]]})
    assert cells(document) == [("S!B2", "A\nB_x0041_", "東京", "ja")]
    with pytest.raises(EditError, match="32,767"):
        document.rewrite(document.segments[0], "😋" * 20_000)


def test_new_words_take_the_format_of_those_that_they_replace(tmp_path):
    path = stored(tmp_path, "a.xlsx", OFFICE_SAMPLES["job.xlsx"])
    retype(path, 2, "Jetzt gleich speichern & gehen!")
    runs = openpyxl.load_workbook(path, rich_text=True)["Menu"]["C6"].value
    assert [str(run) for run in runs] == ["Jetzt ", "gleich speichern", " & gehen!"]
    assert runs[1].font.b and runs[2].font.i


def test_styles_comments_and_formulas_survive(tmp_path):
    book = openpyxl.Workbook()
    for row in [["English", "German"], ["Save", "Sparen", "=LEN(B2)"]]:
        book.active.append(row)
    book.active["B2"].font, book.active["B2"].comment = Font(b=True), Comment("Why?", "Kim")
    book.save(path := tmp_path / "a.xlsx")
    retype(path, 0, "=SUM(1)")
    cell = openpyxl.load_workbook(path).active["B2"]
    assert (cell.value, cell.data_type, cell.font.b) == ("=SUM(1)", "s", True)
    assert cell.comment.text == "Why?" and excel_cells(path)["Sheet!C2"] == ("=LEN(B2)", "f")


def test_prefixed_elements_and_cells_without_a_place_are_read_and_written(tmp_path):
    rich = Rich("<r><rPr><b/></rPr><t>Sparen</t></r>")
    path = stored(tmp_path, "a.xlsx", xlsx({"S": [["English", "German"], ["Save", rich]]}))
    members, name = unzipped(path), "xl/worksheets/sheet1.xml"
    sheet = re.sub(r' r="\w+"', "", members[name].decode()).replace("xmlns=", "xmlns:x=")
    path.write_bytes(zipped(members | {name: re.sub("<(/?)", r"<\1x:", sheet)}))
    retype(path, 0, "Sichern")
    assert excel_cells(path)["S!B2"] == ("Sichern", "s")
    assert b"<x:rPr><x:b/></x:rPr>" in unzipped(path)[name]


def test_a_shared_text_counts_towards_the_limit_each_time_that_it_is_used(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEGABYTES", 1)
    with pytest.raises(FormatError, match="unpacks to more than the limit"):
        read({"S": [["Source", "Target"], *[["word " * 6000, "x"]] * 40]})


def terms(glossary, target):
    return [
        (sources[0].text, {term.text: term.status.name for term in targets})
        for sources, targets in glossary.entries("en", target)
    ]


def test_a_glossary_joins_its_sheets_and_has_a_status_for_each_synonym(tmp_path):
    sheets = {
        "About": [["Owner", "Kim"], ["Updated", "May"]],
        "IT": [
            ["Client", "Acme"],
            ["English", "German", "Approved"],
            ["drive", "Laufwerk|Fahrt", "Approved|Not approved"],
        ],
        "French": [["Source", "Target"], ["drive", "lecteur"]],
        "Office": [["English", "German"], ["en", "de"], ["desk", "Tisch"]],
    }
    glossary = load_glossary([stored(tmp_path, "terms.xlsx", xlsx(sheets))])
    assert terms(glossary, "de") == [
        ("drive", {"Laufwerk": "UNMARKED", "Fahrt": "FORBIDDEN"}),
        ("desk", {"Tisch": "UNMARKED"}),
    ]
    assert terms(glossary, "fr") == [("drive", {"lecteur": "UNMARKED"})]
    assert glossary.warnings("en", "de")[0].endswith("columns to use): About")


def test_a_past_job_is_each_sheet_with_source_mt_and_target(tmp_path):
    table = [
        ["May"],
        ["Id", "English", "MT", "German"],
        [1, "Save", "Sparen", "Sichern"],
        [2, "Go"],
    ]
    path = stored(tmp_path, "past.xlsx", xlsx({"Notes": SENTENCES, "Job": table}))
    job = read_table(path, ReadOptions())
    [(mt, target)] = job.post_edits
    assert (mt.source, mt.target, target, *mt.languages) == (
        "Save",
        "Sparen",
        "Sichern",
        "en",
        "de",
    )
    assert job.passed_over == ["empty"]
    with pytest.raises(FormatError, match="name its MT with --from"):
        read_table(stored(tmp_path, "a.xlsx", OFFICE_SAMPLES["job.xlsx"]), ReadOptions())
