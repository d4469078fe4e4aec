import pytest

from apeqe_core.rules.options import UserPattern
from apeqe_core.spans import apply_edits
from tests.rules.faults import findings, flagged, mended, rules


@pytest.mark.parametrize(
    ("original", "changed", "rule"),
    [
        ("https://acme.com/help", "https://acme.com/hilfe", "address-changed"),
        ("https://acme.com/help", "https://acme.com/helps", "address-changed"),
        ("https://acme.com/help", "http://acme.com/help", "address-changed"),
        ("support@acme.com", "suport@acme.com", "address-changed"),
        ("www.acme.com", "www.acne.com", "address-changed"),
        ("/usr/local/bin", "/usr/lokal/bin", "address-changed"),
        ("C:\\Temp\\logs", "C:\\Temp\\log", "address-changed"),
        ("--dry-run", "--dry-lauf", "code-changed"),
        ("AB-200X", "AB-200Y", "code-changed"),
        ("AB-200X", "A-200X", "code-changed"),
        ("AB-200X", "AB-200", "code-changed"),
        ("AB-200X", "AB-200XS", "code-changed"),
        (":attribute", ":Merkmal", "variable-changed"),
        ("@name", "@Name", "variable-changed"),
        (":attribute", ": attribute", "variable-changed"),
        ("@name", "@Kennung", "variable-changed"),
        ("Acme®", "Acme", "trademark-changed"),
        ("Acme®", "Acne®", "trademark-changed"),
    ],
)
@pytest.mark.parametrize(
    ("language", "frame"), [("de", "Nutze {} heute."), ("ja", "今日は{}を使う。")]
)
def test_what_is_copied(original, changed, rule, language, frame):
    def checked(text):
        return flagged(f"Use {original} today.", frame.format(text), language)

    assert rules(checked(original)) == []
    assert rules(checked(changed))[0] == rule
    assert rule in rules(checked("Q"))
    (fix,) = findings(checked(changed))[0].suggestions
    assert apply_edits(frame.format(changed), [fix]) == frame.format(original)
    assert mended(checked(changed), safe=True) == frame.format(changed)


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("de", "See https://acme.com/en/help", "Siehe https://acme.com/de/hilfe"),
        ("de", "See https://acme.com/", "Siehe https://acme.com"),
        ("de", "Such as a.name@example.com", "Etwa name@beispiel.de"),
        ("it", "Such as name@example.com", "Ad esempio nome@example.com"),
        ("de", "Ask sales@example.com", "Frag vertrieb@beispiel.de"),
        ("de", "The acme.com account", "Das Acme.com-Konto"),
        ("de", "Read news.com.au", "Lies news.com.au"),
        ("tr", "Go to acme.com", "acme.com'a gidin"),
        ("de", "The :attribute is bad", ":Attribute ist falsch"),
        ("de", "Acme™ and ISO9001", "Acme(TM) und ISO 9001"),
        ("ru", "COVID-19 and H1N1", "Ковид-19 и Н1N1"),
        ("de", "Download Firefox", "Firefox Download"),
        ("de", "Mozilla VPN Plus", "Mozilla VPN Plus"),
        ("de", "Server Status", "Server Status"),
        ("de", "git add [options] <path>", "git add [options] <path>"),
        ("en-GB", "Please save the file.", "Please save the file."),
        ("de", "Read “War and the end of it” now", "Lies jetzt „War and the end of it“"),
    ],
)
def test_clean(language, source, target):
    assert rules(flagged(source, target, language)) == []


@pytest.mark.parametrize(
    ("languages", "source", "target", "rule", "marked"),
    [
        ("en de", "Save it.", " ", "target-empty", " "),
        ("en de", "Cancel", "Cancel", "untranslated", "Cancel"),
        ("en ja", "Disk quota exceeded", "Disk quota exceeded", "untranslated", None),
        ("de fr", "Die Datei wurde gelöscht.", "Die Datei wurde gelöscht.", "untranslated", None),
        ("zh en", "保存文件", "保存文件", "untranslated", None),
        ("zh en", "请保存文件。", "Please save 文件.", "partly-untranslated", "文件"),
        (
            "en de",
            "Close the lid before you start the pump.",
            "Schließen Sie den Deckel before you start the pump.",
            "partly-untranslated",
            "before you start the pump",
        ),
        (
            "en zh",
            "Go, before you start it.",
            "走，before you start it。",
            "partly-untranslated",
            "before you start it",
        ),
    ],
)
def test_untranslated(languages, source, target, rule, marked):
    source_lang, target_lang = languages.split()
    (finding,) = findings(flagged(source, target, target_lang, source_lang=source_lang))
    assert (finding.rule, finding.of(target)) == (rule, marked or target)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Open Time Machine", "Zeitmaschine öffnen", ["do-not-translate"]),
        ("Open Time Machine", "Time machine öffnen", ["do-not-translate"]),
        ("Open Time Machine", "Time Machines öffnen", []),
        ("Open Time Machinery", "Zeitmaschinerie öffnen", []),
        ("Send to You", "Send to You", []),
    ],
)
def test_the_do_not_translate_list(source, target, expected):
    terms = frozenset({"Time Machine", "Send to You"})
    assert rules(flagged(source, target), do_not_translate=terms) == expected


def test_a_forbidden_pattern_is_replaced():
    options = {"patterns": (UserPattern(r"z\.B\.", replacement="z. B.", message="Space it."),)}
    checked = flagged("For example here", "Hier z.B. auch")
    assert [finding.message for finding in findings(checked, **options)] == ["Space it."]
    assert mended(checked, **options) == "Hier z. B. auch"


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [("Not now", "Jetzt", ["pattern-error"]), ("Not now", "Jetzt nicht", []), ("Now", "Jetzt", [])],
)
def test_a_required_pattern(source, target, expected):
    pattern = UserPattern("nicht", r"(?i)\bnot\b", required=True, severity="error")
    assert rules(flagged(source, target), patterns=(pattern,)) == expected


@pytest.mark.parametrize(
    "pattern", [UserPattern(r"^(a|aa|a\w)+\d$"), UserPattern("a", replacement=r"\2")]
)
def test_a_pattern_that_cannot_finish_says_so(pattern):
    assert rules(flagged("Ah", "a" * 80), patterns=(pattern,)) == ["pattern-failed"]


def test_a_named_mailbox_at_an_examples_domain_is_copied():
    assert rules(flagged("Ask sales@example.net", "Frag sale@example.net")) == ["address-changed"]


def test_fewer_words_show_as_untranslated_amid_another_script():
    source = "Open settings and choose a folder."
    assert rules(flagged(source, "Откройте settings and choose папку.", "ru")) == [
        "partly-untranslated"
    ]
