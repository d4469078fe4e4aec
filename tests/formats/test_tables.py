"""Tables as people save them, and pairs of plain files."""

import pytest

from apeqe_core.formats import (
    EditError,
    FormatError,
    ReadOptions,
    UnknownFormatError,
    read_document,
)
from tests.formats.samples import fixed, read_sample, replacing, rewritten, texts

ROWS = "Open the door;Tür öffnen\nYes, please;Ja, bitte\n"
CLEAN = [("Open the door", "Tür öffnen"), ("Yes, please", "Ja, bitte")]


def read(text, **options):
    return read_document(text, "job.csv", ReadOptions(**options))


def each_row(template, rows=CLEAN):
    return "".join(template.format(*row, n=number) for number, row in enumerate(rows, 1))


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        ROWS.replace(";", "\t"),
        ROWS.replace(";", "|"),
        ROWS.replace("\n", "\r"),
        each_row('"{}","{}"\r\n'),
        "\ufeffsource;target\n" + ROWS,
        "sep=;\n" + ROWS,
        "Job 12\n\n" + ROWS,
        "Job 12, for Monday;\nClient:;ACME\n;\n SOURCE TEXT ;Translation\n" + ROWS,
        "Quelle;U\u0308bersetzung\n\n" + ROWS.replace("\n", "\n;\n  \n"),
        "source, target\n" + each_row('"{}", "{}"\n'),
        "source | target\n" + each_row("{}   | {}\n"),
        "target;source\n" + each_row("{1};{0}\n"),
        "ID;Source;MT;Target;Note\n" + each_row("{n};{0};roh;{1};see\n"),
        "No;source_text;machine translation\n" + each_row("{n};{};{}\n"),
        each_row("{n};{};{};\n"),
        each_row("menu.item_{n};{};{}\n"),
        each_row("{};{};checked\n"),
    ],
)
def test_each_way_to_save_a_table_gives_the_clean_result(text):
    document = read(text)
    assert texts(document) == CLEAN
    assert [each.id for each in document.segments] == ["1", "2"]
    assert not document.problems
    named = read(text, source_lang="en", target_lang="de")
    fix = replacing(named.segments[0], "Tür", "Tor")
    assert named.with_fixes({"1": [fix]}).text == text.replace("Tür", "Tor")


@pytest.mark.parametrize(
    ("header", "languages"),
    [
        ("English;German", ("en", "de")),
        ("en-US;de_DE", ("en-US", "de-DE")),
        ("Englisch (USA);Deutsch (Schweiz)", ("en-US", "de-CH")),
        ("Source (en);Target: German", ("en", "de")),
        ("source_en_US;target_de", ("en-US", "de")),
        ("Source;DE", (None, "de")),
    ],
)
def test_a_header_may_name_the_languages(header, languages):
    document = read(f"{header}\n{ROWS}")
    assert (texts(document), document.source_lang, document.target_lang) == (CLEAN, *languages)


def test_a_header_may_be_in_the_translators_own_language():
    for header, language in [("英語;日本語", "ja"), ("English;Polski", "pl"), ("原文;译文", None)]:
        document = read(f"{header}\n{ROWS}")
        assert (texts(document), document.target_lang) == (CLEAN, language)


@pytest.mark.parametrize(
    "row", ["Source;Quelle", "Original;原文", "English;Englisch", "No;Nein", "to;zu"]
)
def test_a_translation_is_not_taken_for_a_header(row):
    assert texts(read(f"{row}\n{ROWS}")) == [tuple(row.split(";")), *CLEAN]


def test_a_title_may_have_full_width_brackets():
    assert texts(read("English （master）;French;German\nDoor;Porte;Tür\n")) == [("Door", "Porte")]


def test_options_choose_among_language_columns():
    text = "fr;en;de\nPorte;Door;Tür\n"
    assert texts(read(text, target_lang="de")) == [("Door", "Tür")]
    assert texts(read(text, source_lang="de", target_lang="en")) == [("Tür", "Door")]
    assert "--target-lang" in read(text).notes[0]


def test_a_fallback_language_yields_to_the_files_own():
    text = f"Source;French\n{ROWS}"
    document = read(text, source_lang="en", target_lang="de", fallback=True)
    assert (document.source_lang, document.target_lang) == ("en", "fr")
    assert read(text, target_lang="de").target_lang == "de"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Open it;Öffne es;Mach es auf\nShut it;Schließ es;Mach es zu\n", "add a header row"),
        ("source;target;target\na;b;c\n", "more than one target column"),
        ("Tür öffnen\nJa, bitte\nDanke\n", "only one column"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_cause(text, message):
    with pytest.raises(FormatError, match=f"^job.csv: .*{message}"):
        read(text)


def test_a_table_of_numbers_is_no_bilingual_file():
    with pytest.raises(UnknownFormatError):
        read("1,2\n3,4\n")


@pytest.mark.parametrize(
    ("row", "message"),
    [("Yes, please,Ja, bitte", "more than 2 cells"), ('Yes,"Ja', "closing quote")],
)
def test_a_broken_row_costs_only_itself(row, message):
    document = read(f"source,target\nA,a\n{row}\nC,c\n")
    assert texts(document) == [("A", "a"), ("C", "c")]
    assert "line 3" in document.describe(document.problems[0])
    assert message in document.problems[0].message


def test_quotes_are_read_as_spreadsheets_write_them_or_else_as_text():
    assert texts(read_sample("a.csv"))[1] == ("A, b", 'Er sagt "ja",\nnein')
    document = read_sample("a.tsv")
    assert texts(document)[1] == ('"Hi," he said', '"Hallo", sagte er')
    assert fixed(document.text, "sagte", "rief", "a.tsv", 1) == document.text.replace(
        "sagte", "rief"
    )


def test_a_cell_is_quoted_once_it_needs_to_be():
    assert fixed("Yes,Ja,\n", "Ja", 'Ja, "gern"', "a.csv") == 'Yes,"Ja, ""gern""",\n'
    assert (
        rewritten("source,note,target\nYes\n", "Ja", name="a.csv")
        == "source,note,target\nYes,,Ja\n"
    )


def test_plain_files_are_paired_line_by_line():
    document = read_sample("a.txt")
    assert texts(document) == [
        ("First line", "Erste Zeile"),
        ("Second line", ""),
        ("Third line", "Dritte\u2028Zeile"),
    ]
    with pytest.raises(EditError, match="U\\+000A"):
        document.rewrite(document.segments[0], "Zwei\nZeilen")


def test_plain_files_must_be_equally_long_but_for_blank_lines_at_the_end():
    assert texts(read_document("A\n\n\n", "de.txt", source="a")) == [("a", "A")]
    with pytest.raises(FormatError, match="has 1 lines, but its source has 2"):
        read_document("A\n", "de.txt", source="a\nb\n")


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
@pytest.mark.parametrize(
    ("row", "formula", "harmless"),
    [
        ("Link;Verweis", '=HYPERLINK("x")', "Ein = Zeichen"),
        ("Sum;Summe", " @SUM(A1)", "-5,5"),
        ("Call;Ruf", "+cmd|' /C calc'!A0", "+49"),
        ("Tab;Tab", "\t1", "1\t"),
        ("- Open;Öffnen", '-HYPERLINK("x")', "- Datei(en) öffnen"),
        ("Equals;= gleich", "-gleich", "= ist gleich"),
    ],
)
def test_no_edit_turns_a_cell_into_a_formula(name, row, formula, harmless):
    text = f"source;target\n{row}\n".replace(";", "\t" if name == "a.tsv" else ";")
    with pytest.raises(EditError, match="as a formula"):
        rewritten(text, formula, name=name)
    with pytest.raises(EditError, match="as a formula"):
        fixed(text, row.partition(";")[2], formula, name)
    assert texts(read(rewritten(text, harmless, name=name)))[0][1] == harmless
