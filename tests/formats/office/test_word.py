"""Bilingual Word tables."""

import docx
import pytest

from apeqe_core.formats import EditError, UnknownFormatError, open_file
from apeqe_core.spans import OBJECT
from tests.formats.office.files import (
    OFFICE_SAMPLES,
    retype,
    run,
    stored,
    trados_table,
    unzipped,
    word,
    word_cells,
    word_row,
)


@pytest.fixture
def read(tmp_path):
    return lambda data: open_file(stored(tmp_path, "a.docx", data)).document


def rows(document):
    return [(s.id, s.pair.target.replace(OBJECT, "#"), s.note) for s in document.segments]


@pytest.mark.parametrize(
    ("name", "languages", "keys", "expected"),
    [
        (
            "trados",
            ("en-US", "de-DE"),
            ["g:2", "/g:2", "x:3"],
            [
                ("1", "Jetzt #sparen##.", "Draft (0%)"),
                ("2", "Legen Sie das Laufwerk ein.\nBitte", "Draft (0%)"),
            ],
        ),
        (
            "memoq",
            ("nl-NL", "en-GB"),
            ["x:[1}", "x:{2]", "x:[3]"],
            [("1", "#Click [2]##", "Check this\nEdited"), ("2", "Fixed", "Confirmed, locked")],
        ),
        (
            "phrase",
            ("cs", "de-DE"),
            ["g:1", "/g:1", "x:2"],
            [("1", "#Achtung##", "Short"), ("2", "", "")],
        ),
    ],
)
def test_each_tools_table_is_read_with_its_tags(read, name, languages, keys, expected):
    document = read(OFFICE_SAMPLES[f"{name}.docx"])
    pair = document.segments[0].pair
    assert (document.format, pair.languages, rows(document)[:2]) == (
        f"{name}-docx",
        languages,
        expected,
    )
    assert [tag.key for tag in pair.target_tags] == [tag.key for tag in pair.source_tags] == keys
    assert not document.write_refusal
    assert document.segments[1].locked == (name == "memoq")


def test_tags_keep_their_style_and_words_theirs(tmp_path):
    path = stored(tmp_path, "a.docx", OFFICE_SAMPLES["trados.docx"])
    first, _, _, empty, _ = open_file(path).document.segments
    retype(path, 0, f"Jetzt {OBJECT}sichern{OBJECT} Sie{OBJECT}.", first.pair.target_tags)
    retype(path, 3, f"{OBJECT}Leer", empty.pair.source_tags)
    table = docx.Document(str(path)).tables[0]

    def text(row, wanted):
        return "".join(
            each.text for each in table.rows[row].cells[3].paragraphs[0].runs if wanted(each)
        )

    assert text(1, lambda each: each._r.style == "Tag") == "<2></2><3/>"
    assert text(1, lambda each: each.bold) == "sicher"
    assert text(4, lambda each: each._r.style == "Tag") == "<4/>"
    assert text(4, lambda each: each._r.xpath('w:rPr/w:lang[@w:val="de-DE"]')) == "Leer"


def test_a_reviewers_insertion_stays_theirs_around_our_change(tmp_path):
    path = stored(tmp_path, "a.docx", OFFICE_SAMPLES["trados.docx"])
    retype(path, 1, "Legen Sie das neue Laufwerk ein.\nBitte")
    retype(path, 1, "Legen Sie das alte Laufwerk ein.\nBitte")
    insertions = docx.Document(str(path)).element.xpath("//w:ins")
    assert [(e.values()[1], "".join(r.text for r in e)) for e in insertions] == [
        ("Kim", "das "),
        ("apeqe", "alte "),
        ("Kim", "Laufwerk"),
        ("Kim", "Bitte"),
    ]


def test_a_cell_that_was_emptied_keeps_its_format_and_language(tmp_path):
    japanese = run("保存", format='<w:lang w:val="en-US" w:eastAsia="ja-JP"/>')
    path = stored(tmp_path, "a.docx", trados_table(("Save", japanese)))
    retype(path, 0, "")
    assert retype(path, 0, "セーブ").target_lang == "ja-JP"
    assert b'ja-JP"/></w:rPr><w:t ' in unzipped(path)["word/document.xml"]


@pytest.mark.parametrize(
    ("source", "of_source", "of_target", "languages"),
    [
        (
            "Save",
            'w:val="en-US" w:bidi="ar-SA"',
            'w:val="nl-NL" w:bidi="ar-SA"',
            ("en-US", "nl-NL"),
        ),
        ("Sichern", 'w:val="de-DE" w:eastAsia="zh-CN"', "", ("de-DE", "en-US")),
        ("保存", 'w:eastAsia="ja-JP"', 'w:val="fr-FR"', ("ja-JP", "fr-FR")),
        ("Save", "", 'w:bidi="he-IL"', ("en-US", "he-IL")),
        ("Sichern", "", "", (None, None)),
    ],
)
def test_trados_names_its_languages_as_those_of_the_cells(
    read, source, of_source, of_target, languages
):
    cells = run(source, format=f"<w:lang {of_source}/>"), run("x", format=f"<w:lang {of_target}/>")
    assert read(trados_table(cells)).segments[0].pair.languages == languages


def test_locked_content_is_a_tag_or_else_locks_its_segment(read):
    name = run("Acme", "LockedContent")
    document = read(trados_table((run("Ask ") + name, run("Frag ") + name), (name, name)))
    assert [(s.pair.target, s.locked) for s in document.segments] == [
        (f"Frag {OBJECT}", False),
        ("Acme", True),
    ]


def test_a_locked_content_control_locks_its_segment(read):
    control = (
        '<w:sdt><w:sdtPr><w:lock w:val="{}"/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>'
    )
    cells = (
        control.format(lock, f"<w:p>{run('Ja')}</w:p>") for lock in ("contentLocked", "sdtLocked")
    )
    document = read(trados_table(*(("Yes", cell) for cell in cells)))
    assert [(s.pair.target, s.locked) for s in document.segments] == [("Ja", True), ("Ja", False)]


def test_any_table_with_a_header_is_read_by_its_grid(tmp_path):
    wide = '<w:tcPr><w:gridSpan w:val="{}"/></w:tcPr><w:p>{}</w:p>'.format
    table = [
        word_row("No.", "Remark", "English", "German"),
        word_row(wide(4, run("Chapter 1"))),
        word_row(wide(2, run("1")), "Save", "Sparen"),
        word_row("2", "", "Gone", "Weg", properties='<w:trPr><w:del w:id="1"/></w:trPr>'),
        word_row("3", "", "Outer", f"<w:tbl>{word_row('Inner')}</w:tbl><w:p/>"),
    ]
    path = stored(tmp_path, "a.docx", word([word_row("Client", "Acme")], table))
    document = retype(path, 0, "Sichern")
    assert rows(document) == [("4", "Sichern", "")]
    assert document.notes == ("rows that hold another table are not read: 6",)
    assert word_cells(path)[3] == ["1", "Save", "Sichern"]


def test_a_protected_document_is_checked_and_not_changed(read):
    protection = '<w:documentProtection w:edit="readOnly" w:enforcement="1"/>'
    document = read(trados_table(("Save", "Sparen"), settings=protection))
    assert document.segments[0].is_checked(include_all=False)
    with pytest.raises(EditError, match="Restrict Editing > Stop Protection"):
        document.rewrite(document.segments[0], "Sichern")


def test_a_document_without_such_a_table_is_no_job(read):
    with pytest.raises(UnknownFormatError, match="without a bilingual table; export"):
        read(word([word_row("Name", "City"), word_row("Ann", "Oslo")]))
