import pytest

from apeqe_core.formats import read_document
from apeqe_core.pairs import PluralForm
from tests.formats.samples import po
from tests.rules.faults import findings, flagged, rules

DAYS = "{n, plural, one {# day} other {# days}}"
A_DAY = "{n, plural, one {a day} other {# days}}"
FLUENT = "{ $n ->\n    [one] A day\n   *[other] { $n } days\n}"
RUSSIAN = "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;"


@pytest.mark.parametrize(
    ("language", "source", "target", "expected"),
    [
        ("ru", DAYS, "{n, plural, one {# день} few {# дня} other {# дней}}", ""),
        ("ru", DAYS, "{n, plural, one {# день} other {# дней}}", "plural-form-missing"),
        ("ru", A_DAY, "{n, plural, one {день} few {# дня} other {# дней}}", "plural-count"),
        ("ru", DAYS, "{n, plural, one {# день} few {дня} other {# дней}}", "placeholder-missing"),
        ("fr", DAYS, "{n, plural, one {un jour} other {# jours}}", ""),
        ("fr", DAYS, "{n, plural, =1 {un jour} other {# jours}}", ""),
        ("de", DAYS, "{n, plural, other {# Tage}}", "plural-form-missing"),
        ("tr", DAYS, "{n, plural, other {# gün}}", ""),
        ("ja", DAYS, "{n, plural, other {#日}}", ""),
        (None, DAYS, "{n, plural, one {Tag} other {# Tage}}", ""),
        ("de", DAYS, "{n, selectordinal, one {# Tag} other {# Tage}}", "branch-changed"),
        (
            "de",
            "{n, plural, offset:1 other {# up}}",
            "{n, plural, other {# auf}}",
            "branch-changed",
        ),
        (
            "de",
            "{n, plural, =0 {No} other {# up}}",
            "{n, plural, one {#} other {# auf}}",
            "branch-missing",
        ),
        (
            "de",
            "{g, select, male {He} other {It}}",
            "{g, select, Mann {Er} other {Es}}",
            "branch-changed",
        ),
        ("fi", "{g, select, male {He} other {It}}", "{g, select, other {Hän}}", ""),
        ("fi", "{g, select, film {He} other {It}}", "{g, select, other {Hän}}", "branch-missing"),
        (
            "de",
            "{n, plural, one {A day in {town}} other {# days in {town}}}",
            "{n, plural, one {Ein Tag} other {# Tage in {town}}}",
            "placeholder-missing",
        ),
        ("de", FLUENT, "{ $n ->\n  [one] Ein Tag\n *[other] { $n } Tage\n}", ""),
        ("de", FLUENT, "{ $n ->\n  [one] Ein Tag\n  [other] { $n } Tage\n}", "plural-syntax"),
        ("de", FLUENT, "{ $Zahl ->\n  [one] Ein Tag\n *[other] { $n } Tage\n}", "plural-syntax"),
        ("pl", FLUENT, "{ $n ->\n [one] Dzień\n [few] { $n } dni\n *[many] { $n } dni\n}", ""),
        (
            "uk",
            FLUENT,
            "{ $n ->\n [one] День\n [few] { $n } дні\n *[many] { $n } днів\n}",
            "plural-count",
        ),
        ("ja", FLUENT, "{ $n }日", ""),
        (
            "cs",
            "Use { -app }",
            "{ -app.gender ->\n [f] Užij { -app }\n *[m] Užijte { -app }\n}",
            "",
        ),
        ("ru", "A day|%count% days", "%count% день|%count% дней", "plural-form-missing"),
        ("ru", "A day|%count% days", "День|%count% дня|%count% дней", "plural-count"),
    ],
)
def test_branches(language, source, target, expected):
    assert rules(flagged(source, target, language)) == expected.split()


@pytest.mark.parametrize(
    ("flags", "sources", "target", "expected"),
    [
        ("c-format", ("%d file in %s", "%d files in %s"), "Eine Datei in %s", "format-syntax"),
        ("python-format", ("%d file", "%d files"), "Eine Datei", "format-syntax"),
        ("python-format", ("%(n)s by %(who)s",) * 2, "Eine von %(who)s", ""),
        ("python-format", ("%(n)s by %(who)s",) * 2, "%(n)s Stück", "placeholder-missing"),
        ("", ("A file by {who}", "{x} files by {who}"), "Eine Datei", "placeholder-missing"),
    ],
)
def test_only_the_count_may_be_left_out(flags, sources, target, expected):
    form = {"other_sources": sources[1:], "plural": PluralForm("one")}
    assert rules(flagged(sources[0], target, "de", flags, **form)) == expected.split()


def rules_by_form(text, name):
    return [rules(segment.pair) for segment in read_document(text, name).segments]


def test_a_po_form_that_serves_21_needs_its_number():
    forms = 'msgstr[0] "Один диск"\nmsgstr[1] "%d диска"\nmsgstr[2] "%d дисков"\n'
    entry = f'#, c-format\nmsgid "One disk"\nmsgid_plural "%d disks"\n{forms}'
    text = po(entry, rule=RUSSIAN).replace("Language: de", "Language: ru")
    assert rules_by_form(text, "ru.po") == [["plural-count"], [], []]
    (finding,) = findings(read_document(text, "ru.po").segments[0].pair)
    assert "1, 21, 31" in finding.message


@pytest.mark.parametrize(
    ("language", "forms", "expected"),
    [
        ("ru", ["Один диск", "%n диска", "%n дисков"], [["plural-count"], [], []]),
        ("ru", ["%n диск", "%n дисков"], [[], ["plural-form-missing"]]),
        ("de", ["Eine Platte", "Platten"], [[], ["placeholder-missing"]]),
        ("ja", ["ディスク"], [["placeholder-missing"]]),
    ],
)
def test_qt_forms(language, forms, expected):
    translation = "".join(f"<numerusform>{form}</numerusform>" for form in forms)
    text = (
        f'<TS version="2.1" language="{language}"><context><name>A</name><message numerus="yes">'
        f"<source>%n disks</source><translation>{translation}</translation></message>"
        "</context></TS>"
    )
    assert rules_by_form(text, "a.ts") == expected
