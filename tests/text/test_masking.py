"""What the model is shown."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apeqe_core.text.messages import read_pair
from tests.scripted import pair, shown

CODES = ["<b>", "<br>", "%s", "&nbsp;", "\u200b"]


@pytest.mark.parametrize(
    "code",
    [
        *"%s %d %1$d %(n)s %-10.2f %lu %.*s %@ %1 %L2 %n %<PRIu64> %count% %{name} %<n>d".split(),  # noqa: SIM905
        *["%PRODUCTNAME", "{name}", "{0}", "{}", "{0:.2f}", "{user.name!r}", "{n, number}"],
        *["{{ x }}", "{{x}}", "{% url 'a' %}", "{ $x }", "${x}", "$(ARG1)", "$HOME", "#{x}"],
        *["&brandName;", "https://example.org/a_b?x=1&y=%20", "www.example.org", "`ls -l`"],
        *["anna.b+x@example.org", "C:\\new\\table.txt", '<img src="a.png">', "⟦=ph⟧"],
    ],
)
def test_a_thing_that_plays_a_word_is_one_object(code):
    assert shown(pair(f"Open {code}, please.", f"Bitte {code} öffnen.")) == [
        ("Open ¤, please.", "Bitte ¤ öffnen.")
    ]


@pytest.mark.parametrize(
    ("source", "target", "seen"),
    [
        ("Save", "Spa⟦=x⟧ren", "Sparen"),
        ("Click Save.", "Auf ⟦g⟧Sparen⟦/g⟧⟦=x⟧.", "Auf Sparen¤."),
        ("Go", '<a href="%s" title="a > b">Los</a> <b>jetzt</b>', "Los jetzt"),
        ("a b", "eins<br/>zwei⟦br⟧drei", "eins zwei drei"),
        ("Hi", "<style>p { color: red }</style><!-- x --><p>Hallo</p>", "Hallo"),
        ("A & B", "&quot;A &amp; B&quot; f&uuml;r&nbsp;uns && sie", '"A & B" für uns & sie'),
        ("%d%% done", "%d%% fertig", "¤% fertig"),
        ("&Save", "&Speichern", "Speichern"),
        ("Save", "Spei&chern", "Speichern"),
        ("Save _As", "Speichern _unter", "Speichern unter"),
        ("E_xit", "B_eenden", "Beenden"),
        ("For_mat", "For_mat", "Format"),
        ("~Save", "Spei~chern", "Speichern"),
        ("&OK", "O&K", "OK"),
        ("&File", "ファイル(&F)", "ファイル"),
        ("_File", "Datei (_F)...", "Datei..."),
        ("&R&D", "F&E und &Technik", "F&E und Technik"),
        ("a b", "  eins \r\n\t zwei\u00a0drei\u2028vier\\nfünf ", "eins zwei drei vier fünf"),
        ("Size", unicodedata.normalize("NFD", "Größe ändern 한국"), "Größe ändern 한국"),
        ("Drive", "\u200eLauf\u00adwerk\u200b", "Laufwerk"),
        ("See (a)", "Siehe (https://example.org/a_(b)).", "Siehe (¤)."),
    ],
)
def test_formatting_and_layout_vanish(source, target, seen):
    assert [target for _, target in shown(pair(source, target))] == [seen]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("R&D at AT&T", "F&E bei AT&T"),
        ("A & B, Drag&Drop", "A & B, Drag&Drop"),
        ("Set file_name and _private", "Setze datei_name und _private"),
        ("Set x_offset, MAX_SIZE and __init__", "Setze x_offset, MAX_SIZE und __init__"),
        ("It is _Very good_", "Es ist _Sehr gut_"),
        ("About ~5 files and/or 3 km/h", "Etwa ~5 Dateien und/oder 3 km/h"),
        ("50% of 20% sales, a 5%-hurdle", "50 % der 20%igen Lösung, die 5 %-Hürde, 3 %ig"),
        ("It costs $5 or US$7", "Es kostet 5 $ oder 7 US$"),
        ("Press <Enter> if a < b and c > d", "<Eingabe> drücken, wenn a < b und c > d"),
        ("The set {a b} is small", "Die Menge {a b} ist klein"),
        ("On May 3 Dr. Smith met J. R. Ewing.", "Am 3. Mai traf Dr. Smith J. R. Ewing."),
        (
            "St. Louis, e.g. Prof. Li of the U.S. Army",
            "St. Louis, z. B. Prof. Li bzw. Ludwig XIV. Rex",
        ),
        ("Images|*.png", "Bilder|*.png"),
        ("He said (Stop. Now) twice.", "Er sagte zweimal (Stopp. Jetzt)."),
    ],
)
def test_prose_passes_whole_and_unchanged(source, target):
    assert shown(pair(source, target)) == [(source, target)]


@pytest.mark.parametrize("text", ["%s: %d", "⟦b⟧⟦/b⟧", "1, 2", " ", "https://example.org"])
def test_text_without_words_is_not_shown(text):
    assert shown(pair(text, text)) == []


def test_each_icu_branch_is_read_as_a_whole_sentence_with_its_own_source():
    source = "You have {n, plural, =0 {no files} one {# file} other {# files}} left."
    target = "{n, plural, =0 {Keine Datei} =1 {Eine Datei} few {# Dateien} other {# Stück}} übrig."
    assert shown(pair(source, target)) == [
        ("You have no files left.", "Keine Datei übrig."),
        ("You have ¤ file left.", "Eine Datei übrig."),
        ("You have ¤ files left.", "¤ Dateien übrig."),
        ("You have ¤ files left.", "¤ Stück übrig."),
    ]


def test_nested_icu_arguments():
    message = "{g, select, f {%s {n, plural, offset:1 one {%s} other {# {x}}}} other {%s}}"
    checked = pair(message % ("She", "one", "They"), message % ("Sie", "eins", "Alle"))
    assert shown(checked) == [("She one", "Sie eins"), ("She ¤ ¤", "Sie ¤ ¤"), ("They", "Alle")]


@pytest.mark.parametrize(
    ("source", "target", "seen"),
    [
        (
            "One apple|%count% apples",
            "Ein Apfel|%count% Äpfel",
            [("One apple", "Ein Apfel"), ("¤ apples", "¤ Äpfel")],
        ),
        (
            "{0} None|]0,Inf[ Some",
            "]0,Inf[ Einige|{0} Keine",
            [("Some", "Einige"), ("None", "Keine")],
        ),
        ("{0} file|{0} files", "{0} 个文件", [("¤ files", "¤ 个文件")]),
        ("{page} | Site of {x}", "{page} | Ort von {x}", [("¤ | Site of ¤", "¤ | Ort von ¤")]),
    ],
)
def test_pipe_plurals(source, target, seen):
    assert shown(pair(source, target)) == seen


@given(st.lists(st.sampled_from([*"ae \n\xa0\xad\u0301\u0323\u0958\u1112\u1161\u2000", *CODES])))
def test_each_character_of_the_running_text_has_its_place(pieces):
    text = "".join(pieces)
    (message,) = read_pair(pair(text, text))
    masked = message.target
    assert len(masked.starts) == len(masked.ends) == len(masked.text)
    for character, start, end in zip(masked.text, masked.starts, masked.ends, strict=True):
        assert character != "e" or "e" in text[start:end]
