import pytest

from apeqe_core.formats import EditError, read_document
from apeqe_core.spans import Edit, Span
from tests.formats.samples import confirmed, fixed, po, read_sample, reasons, rewritten, texts

PLURAL = 'msgid "One file"\nmsgid_plural "%d files"\n'
RUSSIAN = "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;"
ARABIC = "nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2;"


def read(text, name="file.po"):
    return read_document(text, name)


def test_escapes_wraps_and_contexts_are_resolved_and_obsolete_entries_left_out():
    document = read_sample("a.po")
    assert texts(document) == [
        ('Insert the "backup" drive.', 'Legen Sie die "Sicherungs"-Fahrt\tein.'),
        ("Doors", "Türen ! 1 ! 7"),
        ("One file", "Eine 😋 Datei"),
        ("Many files", "Viele \ufffc Dateien"),
        ("Not yet", ""),
    ]
    assert [segment.id for segment in document.segments] == ["1", "2", "3[0]", "3[1]", "4"]
    assert [segment.confirmed for segment in document.segments] == [True, False, True, True, False]
    assert reasons(document) == [None, None, None, None, "empty"]
    assert (document.source_lang, document.target_lang) == ("en", "de")


@pytest.mark.parametrize("separator", "\u2028\u2029\x85\x0c")
def test_only_cr_and_lf_end_a_line(separator):
    text = f'msgid "a{separator}b"\nmsgstr "Haus"'
    assert texts(read(text)) == [(f"a{separator}b", "Haus")]
    assert fixed(text, "Haus", "Heim") == f'msgid "a{separator}b"\nmsgstr "Heim"'


def test_offsets_count_code_points():
    document = read('msgid "a"\nmsgstr "😋😋 Haus"')
    assert document.file_span(document.segments[0], Span(3, 7)) == Span(10 + 11, 10 + 15)


def test_a_word_wrapped_over_two_lines_is_one_word():
    entry = 'msgid "x\\n"\nmsgstr ""\n"Legen Sie\\n"\n"die \\"Sicherungs\\"-{}"\n"{} ein.\\n"\n'
    text = po(entry.format("Fa", "hrt"))
    assert fixed(text, "Fahrt", "Platte") == po(entry.format("Platte", ""))
    assert fixed(text, "die", "nun die") == text.replace('"die', '"nun die')


def test_an_edit_does_not_lengthen_the_escape_before_it():
    text = fixed('msgid "a"\nmsgstr "\\x41 b"', " ", "1")
    assert texts(read(text)) == [("a", "A1b")]


def test_a_byte_order_mark_and_mixed_line_ends_lose_no_entry():
    text = '\ufeffmsgid "a"\r\nmsgstr "A"\n\r\nmsgid "b"\rmsgstr "B"\r\rmsgid "c"\nmsgstr "C"\r\n'
    assert texts(read(text)) == [("a", "A"), ("b", "B"), ("c", "C")]
    assert fixed(text, "B", "X", index=1) == text.replace("B", "X")


@pytest.mark.parametrize(
    ("rule", "sources", "many"),
    [
        ("nplurals=2; plural=n != 1;", ["One file", "%d files"], [False, True]),
        ("nplurals=2; plural=n > 1;", ["One file", "%d files"], [True, True]),
        ("nplurals=1; plural=0;", ["%d files"], [True]),
        (RUSSIAN, ["One file", "%d files", "%d files"], [True, True, True]),
        (ARABIC, ["%d files", "One file", "%d files"], [False, False, True]),
        ("nplurals=INTEGER; plural=EXPRESSION;", ["One file", "%d files"], [False, True]),
        ("nplurals=2; plural=1/n;", ["One file", "%d files"], [False, True]),
    ],
)
def test_each_plural_form_has_its_own_source(rule, sources, many):
    forms = "".join(f'msgstr[{index}] "x"\n' for index in range(len(sources)))
    pairs = [s.pair for s in read(po(f"#, c-format\n{PLURAL}{forms}", rule=rule)).segments]
    assert [pair.source for pair in pairs] == sources
    assert [len(pair.plural.counts) > 1 for pair in pairs] == many
    assert all({pair.source, *pair.other_sources} == {"One file", "%d files"} for pair in pairs)
    assert all("c-format" in pair.flags for pair in pairs)


@pytest.mark.parametrize(
    ("header", "name", "languages"),
    [
        ("Language: pt_BR\\nX-Source-Language: de_DE", "fr.po", ("de-DE", "pt-BR")),
        ("Language: \\nLanguage-Team: German <de@example.org>", "x.po", ("en", "de")),
        ("", "po/de.po", ("en", "de")),
        ("", "locale/fr_CA/LC_MESSAGES/app.po", ("en", "fr-CA")),
        ("", "app.po", ("en", None)),
    ],
)
def test_languages_come_from_the_header_or_the_path(header, name, languages):
    document = read(f'msgid ""\nmsgstr "{header}"\n\nmsgid "a"\nmsgstr "b"\n', name)
    assert (document.source_lang, document.target_lang) == languages


@pytest.mark.parametrize(
    ("done", "fuzzy"),
    [
        ("", "#, fuzzy\n"),
        ("#: a.c:1\r\n", "#: a.c:1\r\n#, fuzzy\r\n"),
        ("#, c-format\n", "#, fuzzy, c-format\n"),
        ('#| msgid "old"\n', '#, fuzzy\n#| msgid "old"\n'),
    ],
)
def test_confirming_is_the_absence_of_fuzzy(done, fuzzy):
    entry = 'msgid "a"\nmsgstr "b"\n'
    assert confirmed(po(fuzzy + entry), True) == po(done + entry)
    assert confirmed(po(done + entry), False) == po(fuzzy + entry)


def test_fuzzy_is_removed_wherever_it_stands():
    entry = '#, c-format{}, no-wrap\nmsgid "a"\nmsgstr "b"\n'
    assert confirmed(entry.format(", fuzzy"), True) == entry.format("")


def test_an_empty_target_can_be_written_but_not_confirmed():
    text = 'msgid "a\\n"\nmsgstr ""\n'
    assert rewritten(text, 'Sag "ja"\n') == 'msgid "a\\n"\nmsgstr "Sag \\"ja\\"\\n"\n'
    with pytest.raises(EditError, match="empty"):
        confirmed(text, True)


def test_a_fix_keeps_the_final_line_break_that_msgfmt_demands():
    document = read('msgid "a\\n"\nmsgstr "b\\n"\n')
    with pytest.raises(EditError, match="line break"):
        document.file_edits(document.segments[0], [Edit(0, 2, "c")])


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        ('msgid "b"\nmsgstr "half', "line 5: a string lacks its closing quote"),
        ('msgid "b"\nmsgstr "say "hi""', "line 5: text stands outside"),
        ('msgid "b"\nmsgstr "C:\\dir"', "line 5: a backslash starts no valid escape"),
        ('msgid "b"\nmsgstr "\\303"', "line 5: a backslash starts no valid escape"),
        ('msgid "b"', "line 4: the entry has no msgstr"),
        ('msgid "b"\nmsgstr', "line 5: msgstr has no string"),
        ('msgid "b"\nmsgstr[0] "x"', "line 5: expected msgstr, not msgstr[0]"),
    ],
)
def test_a_half_typed_entry_costs_only_itself(broken, message):
    document = read(f'msgid "a"\nmsgstr "A"\n\n{broken}\n\nmsgid "c"\nmsgstr "C"\n')
    assert [(each.id, each.pair.target) for each in document.segments] == [("1", "A"), ("3", "C")]
    (problem,) = document.problems
    assert document.describe(problem).startswith(f"file.po: {message}")
