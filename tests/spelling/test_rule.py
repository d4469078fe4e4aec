import pytest

from apeqe_core.checker import Checker
from apeqe_core.settings import Settings
from apeqe_core.spans import apply_edits
from tests.scripted import pair
from tests.server.client import Client
from tests.server.script import command
from tests.terminal.command import po, report, write


def checker(**settings):
    return Checker(Settings().updated({"select": "spelling", "no_model": True, **settings}))


def misspelt(checked, **settings):
    return checker(**settings).check([checked])[0].review.findings


@pytest.mark.parametrize(
    ("source", "target", "words"),
    [
        ("Open the files", "Die Dateien öffnen", []),
        ("Open the file", "Die Datie o\u0308ffnen", ["Datie"]),
        ("Open", "Datei öffnеn", ["öffnеn"]),  # With a Cyrillic е.
        ("Open", "Datie-Browser öffnen", ["Datie"]),
        ("Open", "datei öffnen", ["datei"]),
        ("The Information", "Die Informationn", ["Informationn"]),
        ("Open Firefox", "Firefox, Firefoxs und Firefoxbenutzer, Firefox-Daten", []),
        ("Open Firefox", "Firefix öffnen", ["Firefix"]),
        ("Open", "Browserdaten, Verbindungsdaten bzw. Verbindungs- und Datei(en)", []),
        ("Open", "MP3, NATO, iPhone, x, Москва", []),
        ("Open {name} at https://a.example", "{name}s https://a.example öffnen", []),
        ("&Open ⟦b⟧it⟦/b⟧", "Die ⟦b⟧Da⟦/b⟧tei ö&ffnen", []),
    ],
)
def test_what_is_misspelt(german, source, target, words):
    checked = pair(source, target)
    assert [finding.of(checked.target) for finding in misspelt(checked, dictionary=german)] == words


@pytest.mark.parametrize(
    ("target", "fixed"),
    [
        ("Datie", "Datei"),
        ("offnen", "öffnen"),
        ("Dattei", "Datei"),
        ("datei", "Datei"),
        ("Brwser", "Browser"),
        ("Benutxer", "Benutzer"),
        ("&Speichren", "&Speichern"),
    ],
)
def test_a_slip_gets_a_suggestion_that_is_never_applied_unseen(german, target, fixed):
    (finding,) = misspelt(pair("&Save" if "&" in target else "Save", target), dictionary=german)
    assert apply_edits(target, finding.suggestions[:1]) == fixed
    assert not any(fix.preferred or fix.safe for fix in finding.suggestions)


def test_only_the_first_words_of_a_run_are_searched_for(german):
    words = [f"Date{a}{b}" for a in "ni" for b in "abcdfghjklmopqrstuvw"]
    reviews = checker(dictionary=german).check([pair("Data", word) for word in words])
    has_fix = [bool(review.findings[0].suggestions) for review, _ in reviews]
    assert has_fix == [True] * 20 + [False] * 20


def test_listed_words_and_glossary_terms_pass(german, tmp_path):
    checked = pair("Open it", "Tab, Tabs und Wolkenspeicher")
    glossary = write(tmp_path / "terms.csv", "en,de\ncloud,Wolkenspeicher\n")
    assert len(misspelt(checked, dictionary=german)) == 3
    assert misspelt(checked, dictionary=german, words=["tab", "Tabs"], glossary=glossary) == ()


def test_a_dictionary_serves_only_its_language(german):
    with pytest.warns(match="no dictionary for French"):
        assert misspelt(pair("Open", "Ouvrir", target_lang="fr"), dictionary=german) == ()


@pytest.mark.parametrize("damage", ["no affixes", "empty", "binary"])
def test_an_unusable_dictionary_is_named_and_flags_nothing(german, damage):
    if damage == "no affixes":
        german.with_suffix(".aff").unlink()
    else:
        german.write_bytes(b"" if damage == "empty" else bytes(range(256)) * 9)
    with pytest.warns(match="not checked in full: .*de_DE.dic"):
        assert misspelt(pair("Open", "Datie"), dictionary=german) == ()


def test_only_whoever_asks_for_spelling_is_told_of_a_missing_dictionary():
    (warning,) = checker().warnings(("en", "de"))
    assert "apeqe dictionaries install de" in warning
    assert Checker(Settings()).warnings(("en", "de")) == []


def test_the_command_line_uses_an_installed_dictionary(german, tmp_path):
    job = write(tmp_path / "de.po", po(("Open the file", "Die Datie öffnen")))
    status, (file,) = report(job, "--no-model", DICPATH=str(german.parent))
    (finding,) = file["segments"][0]["findings"]
    assert (status, finding["rule"], finding["suggestions"][0]["text"]) == (1, "spelling", "Datei")


def test_an_editor_gets_suggestions_where_its_cursor_is(german, tmp_path):
    client = Client(command(tmp_path), tmp_path / "server.log")
    try:
        client.initialize({"memory": False, "cache": False, "dictionary": str(german)})
        entries = ("Save the file", "Datei speichren"), ("Open the file", "Die Datie öffnen")
        buffer = client.open(po(*entries))
        assert buffer.underlined() == ["speichren", "Datie"]
        buffer.apply(buffer.action("Datie", "Change “Datie” to “Datei”"))
        buffer.shows(("spelling", "speichren"))
    finally:
        client.stop()


def test_a_word_that_an_editor_adds_passes_from_then_on(german, tmp_path):
    write(tmp_path / "job" / "apeqe.toml", f"dictionary = '{german}'\n")
    job = write(tmp_path / "job" / "de.po", po(("&Open it", "Die Flurbix Da&tie öffnen")))
    client = Client(command(tmp_path), tmp_path / "server.log")
    try:
        client.initialize({"memory": False, "cache": False, "select": ["spelling"]})
        buffer = client.open(job.read_text("utf-8"), job.as_uri())
        buffer.shows(("spelling", "Flurbix"), ("spelling", "Da&tie"))
        buffer.run(buffer.action("Flurbix", "Add “Flurbix” to dictionary"))
        buffer.shows(("spelling", "Da&tie"))
        buffer.run(buffer.action("Da&tie", "Add “Datie” to dictionary"))
        buffer.shows()
    finally:
        client.stop()
    assert report(job, "--no-model", "--select", "spelling")[0] == 0
