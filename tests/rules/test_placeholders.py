import pytest

from apeqe_core.pairs import PluralForm
from tests.scripted import fixed, pair, review_of, shown

C_FORMAT = frozenset({"c-format"})


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("%s has %d", "%2$d hat %1$s"),
        ("%1$s has %2$d", "%s hat %d"),
        ("%1 of %2", "%L2: %1"),
        ("%1x%2", "%1 × %2"),
        ("{} of {}", "{1}: {0}"),
        ("%(a)s and %(b)s", "%(b)s, %(a)s und %(a)s"),
        ("%-10s %i", "%-14s %d"),
        ("{{x}} in $HOME", "{{ x }} in ${HOME}"),
        ("%b %d, %Y at %I:%M %p", "%d.%m.%Y um %H:%M"),
        ("50% sure", "50 % sicher"),
        ("a<br>b", "a b"),
        ('<a href="https://example.org/en%20a">x</a>', '<a href="https://example.org/de">x</a>'),
        ("⟦b⟧a⟦/b⟧ ⟦=x⟧", "⟦=x⟧ ⟦b⟧a⟦/b⟧"),
        ("Usage: cp <file>", "Aufruf: cp <Datei>"),
        ("{}th", "{}<sup>e</sup>"),
        ("One apple|%count% apples", "%count% яблоко|%count% яблока|%count% яблок"),
        ("{n, plural, one {# day} other {# days}}", "{n, plural, one {ein Tag} other {{n} Tage}}"),
        ("{n, plural, one {a day} other {days}}", "{n, plural, one {ein Tag} other {# Tage}}"),
        ("{n, plural, one {# day} other {# days}}", "{n} 日"),
    ],
)
def test_no_finding(source, target):
    assert review_of(pair(source, target)).findings == ()


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Open {name}", "{Name} öffnen", "{name} öffnen"),
        ("%(count)d files", "%(Anzahl)d Dateien", "%(count)d Dateien"),
        ("%d files", "%s Dateien", "%d Dateien"),
        ("Open %s now", "Jetzt % s öffnen", "Jetzt %s öffnen"),
        ("Open %1$s", "% 1 $ s öffnen", "%1$s öffnen"),
        ("%s has %d", "%2$s hat %1$s", "%2$d hat %1$s"),
        ('<a href="%(url)s">x</a>', '<a href="%(uri)s">x</a>', '<a href="%(url)s">x</a>'),
    ],
)
def test_a_clear_fix_is_preferred(source, target, expected):
    assert fixed(pair(source, target)) == expected
    assert review_of(pair(source, expected)).findings == ()


@pytest.mark.parametrize(
    ("source", "target", "underlined", "says"),
    [
        ("Open %s", "Öffnen", [""], "lacks the placeholder %s"),
        ("%s and %s", "%s und", [""], "lacks the placeholder %s"),
        ("Open", "%s öffnen", ["%s"], "does not have the placeholder %s"),
        ("%s has %d", "%d hat %s", ["%d"], "number them"),
        ("{a} {b}", "{x} {y}", ["{x}", "{y}"], "has the placeholder {a}"),
        ("<b>a</b>", "<b>a", [""], "lacks the tag </b>"),
        ("a ⟦=x⟧", "a", [""], "lacks the tag <x>"),
        ("a ⟦=x⟧", "a ⟦=y⟧", ["\ufffc"], "has the tag <x>, not the tag <y>"),
        (
            "{n, plural, other {# days}}",
            "{n, plural, other {Tage}}",
            [""],
            "lacks the placeholder #",
        ),
    ],
)
def test_an_unclear_case_is_reported_and_left_alone(source, target, underlined, says):
    checked = pair(source, target)
    review = review_of(checked)
    assert [finding.of(checked.target) for finding in review.findings] == underlined
    assert {finding.kind for finding in review.findings} == {"placeholder"}
    assert says in review.findings[0].message
    assert review.preferred_fixes() == []
    assert review.score > 0


@pytest.mark.parametrize(
    ("source", "other", "target", "category", "findings"),
    [
        ("One file", "%d files", "Eine Datei", "one", 0),
        ("One file", "%d files", "%d Datei", "one", 0),
        ("%d file", "%d files", "Eine Datei", "one", 0),
        ("%d file in %s", "%d files in %s", "Eine Datei", "one", 1),
        ("%d files", "One file", "%d Dateien", "other", 0),
        ("%d files", "One file", "Dateien", "other", 1),
    ],
)
def test_plural_forms(source, other, target, category, findings):
    checked = pair(
        source, target, other_sources=(other,), flags=C_FORMAT, plural=PluralForm(category)
    )
    assert len(review_of(checked).findings) == findings


@pytest.mark.parametrize(
    ("target", "says"),
    [
        ("{n, plural, one {Tag} other {Tage}", "closing brace is missing"),
        ("{n, plural, one {Tag} other {Tage}}}", "no opening one"),
        ("{n, Mehrzahl, one {Tag} other {Tage}}", "keyword"),
        ("{n, plural, eins {Tag} other {Tage}}", "“eins” is not a plural category"),
        ("{n, plural, one {Tag} andere {Tage}}", "“other” is missing"),
        ("{n, plural, other {Tag} other {Tage}}", "two branches"),
        ("{Zahl, plural, one {Tag} other {Tage}}", "no argument “Zahl”"),
        ("{n, plural, other {" * 2000, "nested too deeply"),
    ],
    ids=range(8),
)
def test_broken_icu_syntax_is_named_and_kept_from_the_model(target, says):
    checked = pair("{n, plural, one {day} other {days}}", target)
    (finding,) = review_of(checked).findings
    assert says in finding.message
    assert shown(checked) == []
