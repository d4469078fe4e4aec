from itertools import product

import pytest

from apeqe_core.glossary.termbase import Termbase
from apeqe_core.morphology.registry import grammar_for
from apeqe_core.pipeline import check_pairs
from tests.glossary.terms import glossary, offers, review_of, term_findings
from tests.scripted import pair, replacing

DRIVE = "drive,Laufwerk"


def verdict(rows, source, target, *languages):
    """The underlined words of each term finding."""
    checked = pair(source, target, *languages)
    return [finding.of(checked.target) for finding in term_findings(review_of(rows, checked))]


def test_a_term_passes_in_a_compound_and_is_flagged_where_it_is_missing():
    right = pair("on all network drives", "auf allen Netzlaufwerken")
    review = review_of(DRIVE, right)
    assert not review.findings
    assert [span.of(right.target) for span in review.approved] == ["Netzlaufwerken"]

    wrong = pair("on all network drives", "auf allen Fahrten")
    review = review_of(DRIVE, wrong)
    [finding] = review.findings
    assert finding.of(wrong.target) == "Fahrten"
    assert finding.message == "The glossary has “Laufwerk” for “drives”."
    assert [span.of(wrong.source) for span in finding.source_spans] == ["drives"]
    assert offers(wrong, finding) == ["auf allen Laufwerken"]
    assert not review.preferred_fixes()
    assert review.score > 0


@pytest.mark.parametrize(
    ("rows", "source", "right", "wrong"),
    [
        (DRIVE, "the drive letter", "der Laufwerksbuchstabe", "der Fahrtbuchstabe"),
        (DRIVE, "USB drives", "USB-Laufwerke", "USB-Antriebe"),
        (DRIVE, "the drive's name", "der Name des Laufwerkes", "der Name der Fahrt"),
        (DRIVE, "DRIVE", "LAUFWERK", "FAHRT"),
        ("house,Haus", "in the houses", "in den Häusern", "in den Heimen"),
        ("entry,Eintrag", "two entries", "zwei Einträge", "zwei Eingänge"),
        ("child,Kind", "the children", "die Kinder", "die Kleinen"),
        ("account,Konto", "all accounts", "alle Benutzerkonten", "alle Kontakte"),
        ("color,Farbe", "a color value", "ein Farbwert", "ein Tonwert"),
        ("page,Seite", "the end of the page", "das Seitenende", "das Blattende"),
        ("field,Feld", "the color field", "das Farbauswahlfeld", "die Farbauswahl"),
        ("size,Größe", "the size", "die Grösse", "das Maß"),
        ("type,Art", "the type", "die Schriftart", "der Start"),
        ("sentence,Satz", "the sentence", "der Satz", "der Absatz"),
        ("printer,Drucker", "the printer", "der Standarddrucker", "der Druck"),
        ("print,drucken", "Print it.", "Drucken Sie es.", "Drücken Sie es."),
        ("save,speichern", "It was saved.", "Es wurde gespeichert.", "Es wurde gespart."),
        ("to save,speichern", "while saving", "bei der Speicherung", "beim Sparen"),
        ("write,schreiben", "It was written.", "Es wurde geschrieben.", "Es wurde verfasst."),
        ("cancel,abbrechen", "It cancels it.", "Es bricht ihn ab.", "Es bricht ihn."),
        ("cancel,abbrechen", "It was cancelled.", "Es wurde abgebrochen.", "Es wurde storniert."),
        ("cancel,abbrechen", "in order to cancel", "um abzubrechen", "um aufzuheben"),
        ("download,herunterladen", "Download it.", "Laden Sie es herunter.", "Laden Sie es hoch."),
        ("invalid,ungültig", "an invalid name", "ein ungültiger Name", "ein gültiger Name"),
        ("Invalid,Ungültig", "an invalid name", "ein ungültiger Name", "ein gültiger Name"),
        ("Save,Speichern", "It was saved.", "Es wurde gespeichert.", "Es wurde gespart."),
        ("header,Kopfzeile", "header and footer", "Kopf- und Fußzeile", "Titel und Fußzeile"),
        ("network drive,Netzlaufwerk", "a network-drive", "ein Netz-Laufwerk", "ein Laufwerk"),
        ("email address,E-Mail-Adresse", "email addresses", "E-Mail-Adressen", "Adressen"),
        ("free space,freier Speicher", "with free space", "mit freiem Speicher", "mit Speicher"),
        ("log in,sich anmelden", "Log in now.", "Melden Sie sich an.", "Loggen Sie sich ein."),
        ("save as,speichern unter", "Save as PDF", "Unter PDF speichern", "Als PDF sichern"),
        ("folder,Ordner|Verzeichnis", "the folders", "die Verzeichnisse", "die Mappen"),
        (f"{DRIVE}\ndrive,Antrieb", "the drive", "der Antrieb", "die Fahrt"),
        ("C++,C++", "in C++", "in C++", "in C"),
        (DRIVE, "the &drive", "das Lauf&werk", "die &Fahrt"),
        (DRIVE, "the ⟦b⟧drive⟦/b⟧", "das ⟦b⟧Lauf⟦/b⟧werk", "die ⟦b⟧Fahrt⟦/b⟧"),
        ("key,Schlüssel", "the key", "der Schlu\u0308s\xadsel", "die Taste"),
    ],
)
def test_english_and_german_terms_are_matched_in_any_form(rows, source, right, wrong):
    assert not verdict(rows, source, right)
    assert verdict(rows, source, wrong)


@pytest.mark.parametrize(
    ("rows", "source", "target"),
    [
        (DRIVE, "Install the driver.", "Installieren Sie den Treiber."),
        (DRIVE, "driving home", "auf dem Heimweg"),
        (DRIVE, "You can drive home.", "Sie können heimfahren."),
        (DRIVE, "Open drive.txt or /mnt/drive.", "Öffnen Sie drive.txt oder /mnt/drive."),
        (DRIVE, "Open {drive}.", "Öffnen Sie {drive}."),
        (f"{DRIVE}\nhard drive,Festplatte", "two hard drives", "zwei Festplatten"),
        ("file,Datei", "Then file a report.", "Melden Sie es dann."),
        ("view,Ansicht", "View page", "Seite anzeigen"),
        ("filter,Filter", "Filter rows", "Zeilen filtern"),
        ("edit,bearbeiten", "your recent edits", "Ihre letzten Änderungen"),
        ("set,festlegen", "Set up the printer.", "Richten Sie den Drucker ein."),
        ("new,neu", "the news", "die Nachrichten"),
        ("IT,Informatik", "Close it.", "Schließen Sie es."),
        ("Word,Word", "a word", "ein Wort"),
        ("window,Fenster", "It runs under Windows.", "Es läuft unter Windows."),
        ("window,Fenster", "Windows Settings", "Windows-Einstellungen"),
        (f"{DRIVE},Fahrt", "Take the drive on a trip.", "Nehmen Sie das Laufwerk auf Fahrt mit."),
        (f"{DRIVE},Fahrt", "a long trip", "eine lange Fahrt"),
        ("font,Schriftart,Schrift", "the font", "die Schriftart"),
        (DRIVE, "The drive is full. Empty the drive.", "Das Laufwerk ist voll. Leeren Sie es."),
    ],
)
def test_what_only_looks_like_a_breach_passes(rows, source, target):
    assert not verdict(rows, source, target)


@pytest.mark.parametrize(
    ("rows", "source", "target", "underlined"),
    [
        (f"{DRIVE},Fahrt", "Name the new drives.", "Geben Sie neuen Fahrten Namen.", "Fahrten"),
        (f"{DRIVE},Fahrt", "a list of network drives", "eine Liste der Netzfahrten", "Netzfahrten"),
        (f"{DRIVE},Fahrt", "from drive to drive", "von Laufwerk zu Fahrt", "Fahrt"),
        (f"{DRIVE},Netzlaufwerk", "the drive", "das Netzlaufwerk", "Netzlaufwerk"),
        ("email,E-Mail,Email", "an email", "eine Email", "Email"),
        ("drive,,Fahrt", "the drive", "die Fahrt", "Fahrt"),
        (",,Handy", "two phones", "zwei Handys", "Handys"),
        (DRIVE, "Copy files to the drive.", "Kopieren Sie Dateien auf das Drive.", "Drive"),
        ("hard drive,Festplatte", "Hard drive:", "Harte Fahrt:", "Harte Fahrt"),
        (DRIVE, "Copy files to the drive.", "Kopieren Sie Dateien auf die Fahrt.", ""),
    ],
)
def test_without_a_model_only_a_known_place_is_underlined(rows, source, target, underlined):
    assert verdict(rows, source, target) == [underlined]


def test_a_term_that_must_stay_is_said_to():
    [finding] = review_of("Dashboard,Dashboard", pair("the Dashboard", "die Tafel")).findings
    assert finding.message == "The glossary keeps “Dashboard” untranslated."


def test_a_forbidden_term_is_named_with_the_one_to_use():
    [finding] = review_of(f"{DRIVE},Fahrt", pair("the drives", "die Fahrten")).findings
    assert finding.message == "The glossary forbids “Fahrt” for “drives”: use “Laufwerk”."


@pytest.mark.parametrize(
    ("languages", "rows", "source", "right", "wrong"),
    [
        (("de", "en"), "Laufwerk,drive", "auf Laufwerken", "on drives", "on drivers"),
        (("de", "en"), "freier Platz,free space", "mit freiem Platz", "free space", "free room"),
        (("en", "fr"), "journal,journal", "the journals", "les journaux", "les revues"),
        (("en", "ru"), "folder,папка", "in the folder", "в папке", "в каталоге"),
        (("en", "nl"), "drive,station", "a network drive", "een netwerkstation", "een rit"),
        (("en", "ko"), "file,파일", "Open the file.", "파일을 여세요.", "문서를 여세요."),
        (("en", "ja"), "save,保存する", "It was saved.", "保存しました。", "節約しました。"),
        (("zh", "en"), "文件夹,folder\n文件,file", "打开文件夹。", "Open folders.", "Open files."),
        (("en", "th"), "file,ไฟล์", "Open the file.", "เปิดไฟล์นี้", "เปิดเอกสารนี้"),
        ((None, None), DRIVE, "all drives", "allen Netzlaufwerken", "allen Fahrten"),
    ],
)
def test_other_languages_and_scripts(languages, rows, source, right, wrong):
    assert not verdict(rows, source, right, *languages)
    assert verdict(rows, source, wrong, *languages)


def test_each_plural_branch_is_compared_with_its_own_source():
    source = "{n, plural, one {# drive} other {# drives}}"
    assert verdict(DRIVE, source, "{n, plural, one {# Laufwerk} other {# Fahrten}}") == ["Fahrten"]


def test_a_large_glossary_is_indexed_once(monkeypatch):
    rows = "\n".join(f"drive kind{n},Laufwerksart{n}" for n in range(20_000))
    large = glossary(f"{rows}\n{DRIVE}")
    built = []
    build = Termbase.__init__
    monkeypatch.setattr(Termbase, "__init__", lambda *given: built.append(build(*given)))
    pairs = [pair(f"the drive kind{n}", "die Laufwerksart7") for n in (7, 19_999)]
    reviews = [check_pairs([one], None, glossary=large)[0] for one in pairs]
    assert [len(term_findings(review)) for review in reviews] == [0, 1]
    assert len(built) == 1


@pytest.mark.parametrize("language", ["de", "fr", "en"])
def test_the_words_compared_grow_no_faster_than_a_segment(monkeypatch, language):
    names = ["".join(letters) for letters in product("bdgklmpt", "aiou", "fnrv", "aiou", "kmx")]
    large = glossary("\n".join(f"{name},Z{name[::-1]}{name}" for name in names))
    grammar, compared = type(grammar_for(language)), []
    fits = grammar.fits
    monkeypatch.setattr(grammar, "fits", lambda *given: compared.append(1) or fits(*given))
    for count in (100, 800):
        compared.clear()
        source = " ".join(f"The {name} is here." for name in names[:count])
        target = " ".join(f"Das Z{name[::-1]}{name} ist hier." for name in names[1:count])
        (review,) = check_pairs([pair(source, target, "en", language)], None, glossary=large)
        assert len(term_findings(review)) == 1
        assert len(review.approved) == count - 1
        assert len(compared) < 3 * count


def test_a_reviewer_s_fix_in_a_long_segment_is_judged_by_the_text_around_it():
    source, target = "It is ⟦b⟧late⟦/b⟧. " * 200, "Es ist ⟦b⟧spät⟦/b⟧. " * 200
    checked = pair(f"{source}Sell the phone. {source}", f"{target}Verkaufe das Rad. {target}")
    for word, count in (("Handy", 0), ("Gerät", 1)):
        [finding] = review_of(",,Handy", checked, replacing("Rad", word)).findings
        assert len(finding.suggestions) == count


CONTENT = "content,Inhalt,Content"


@pytest.mark.parametrize("rows", ["content,Inhalt", CONTENT, ",,Content"])
@pytest.mark.parametrize(
    "name",
    [
        *("wp-content", "content-type", "Content-Type", "X-Content-Options", "content/page"),
        *("example.org/content/page", "content.example.org", "/var/content", "./content"),
        *("content.tar", "site.content", "Content.length", "*.content", "\\\\server\\Content"),
        *(":content", "@content", "$content", "#content", "--content", "content=1", "content()"),
        *("content_type", "Content_Type", "contentType", "ContentType", "Page::Content"),
        *("[x](content)", "`content`", "{content}"),
    ],
)
def test_a_piece_of_a_name_from_code_is_no_term(rows, name):
    assert not review_of(rows, pair(f"See {name} now.", f"Siehe jetzt {name}.")).findings


@pytest.mark.parametrize(
    ("source", "target", "underlined"),
    [
        ("The wp-content folder is full.", "Der wp-content-Ordner ist voll.", []),
        ("The content of ContentBox", "Der Text von ContentBox", ["Text"]),
        ("The content of wp-content", "Der Content von wp-content", ["Content"]),
        ("In wp-content, the content", "In wp-content der Content", ["Content"]),
        ("the content filter", "der Content-Filter", ["Content"]),
        ("the content filter", "der Contentfilter", ["Contentfilter"]),
        ("the content-based filter", "der Content-basierte Filter", ["Content"]),
        ("the iCloud content", "der iCloud-Content", ["Content"]),
        ("the content filter", "der Inhalts-Filter", []),
        ("Send an e-mail.", "Senden Sie eine e-mail.", ["e-mail"]),
    ],
)
def test_compounds_and_words_beside_a_name_are_still_terms(source, target, underlined):
    assert verdict(f"{CONTENT}\ne-mail,Nachricht", source, target) == underlined
