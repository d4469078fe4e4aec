import pytest

from tests.rules.faults import findings, flagged, mended, rules

ANDROID = "java-printf-format format-if-used"
APPLE = "objc-format format-if-used"
PROPERTIES = "java-format format-if-used"


@pytest.mark.parametrize(
    ("flags", "source", "target"),
    [
        ("c-format", "%u of %X: %m", "%u von %x: %m"),
        ("c-format", "% d items", "% d Stück"),
        ("c-format", "%-10.10s", "%-14.14s"),
        ("python-format", "Cannot read %r", "Kann %s nicht lesen"),
        ("python-brace-format", "{{name}} is {size:.2f}", "{{Name}} ist {size:,.2f}"),
        ("python-brace-format", "On {day:%m/%d}", "Am {day:%d.%m.}"),
        ("csharp-format", "{0:d} at {1}", "{1,-8:N0} am {0:dd.MM.yyyy}"),
        (ANDROID, "%1$s has %2$,d%n", "%2$d hat %s%n"),
        (ANDROID, "Half done", "Zu 50 % fertig"),
        (APPLE, "%#@photos@ by %@", "%2$@: %1$#@photos@"),
        (PROPERTIES, "Open {0}", "Apri l''elemento {0}"),
        (PROPERTIES, "Open it", "Apri l'elemento"),
        (PROPERTIES, "Can't open {0}", "Impossibile aprire l'elemento {0}"),
        ("java-format", "{0} files", "{0,choice,1#eine Datei|1<{0} Dateien}"),
        ("icu-format", "Open {name}", "Apri l'elemento { name }"),
        ("icu-format", "On {d, date, short}", "Am {d, date, d. MMMM}"),
        ("laravel-format", "The :attribute is bad", ":Attribute ist falsch:nein"),
        ("i18next-format", "{{n, number}} in $t(app)", "$t(app): {{ n, number }}"),
        ("ruby-format format-if-used", "%{n} of %<all>.1f", "%{n} % von %<all>.1f"),
        ("chrome-format", "Hi $USER$, $1 owes $$", "$user$: $1 schuldet $$"),
        ("fluent-format", "{ -app } has { $n }", '{ -app(case: "nom") } hat{" "}{ NUMBER($n) }'),
        ("", "Open {name}", "Apri l'{name}"),
        ("", "Under ${a ? 'or at ' : ''}{max}", "Unter ${a ? 'oder bei ' : ''}{max}"),
        ("", "Start %@\nRun %@\nOpen %@", "%@ starten\nÖffne %@"),
        ("", "Curly brackets { }", "Geschweifte Klammern {}"),
        ("", "50% of %s", "50 % von %s"),
        ("", "On %d %b", "Am %e. %b"),
    ],
)
def test_clean(flags, source, target):
    assert findings(flagged(source, target, flags=flags)) == ()


@pytest.mark.parametrize(
    ("flags", "source", "target", "expected"),
    [
        ("c-format", "Copied %d%% of it", "%d% davon kopiert", "%d%% davon kopiert"),
        ("c-format", "%d%% more", "%d% mehr", "%d%% mehr"),
        (ANDROID, "%d%% now", "%d% nun", "%d%% nun"),
        ("", "Copied %d%% of it", "Kopiert: %d%", "Kopiert: %d%%"),
        (ANDROID, "Half of %s", "50 % von %s", "50 %% von %s"),
        ("python-brace-format", "Hello {user}", "Hallo { user }", "Hallo {user}"),
        ("", "Hello {user}", "Hallo { user }", "Hallo {user}"),
        ("csharp-format", "Hello {0}", "Hallo { 0}", "Hallo {0}"),
        ("java-format", "Open {0}", "Apri l'elemento {0}", "Apri l''elemento {0}"),
        ("java-format", "Open ''{0}''", "Apri '{0}'", "Apri ''{0}''"),
    ],
)
def test_a_sign_is_escaped_safely(flags, source, target, expected):
    assert mended(flagged(source, target, flags=flags), safe=True) == expected
    assert findings(flagged(source, expected, flags=flags)) == ()


@pytest.mark.parametrize(
    ("flags", "source", "target", "rule"),
    [
        ("", "Hello {user}", "Hallo {user}}", "format-syntax"),
        ("", "Hello {{user}}", "Hallo {{user}}}", "placeholder-changed"),
        ("", "{size:.2f} MB", "{size:,2f} MB", "format-syntax"),
        ("python-brace-format", "{size:.2f} MB", "{size:d} MB", "format-syntax"),
        ("python-brace-format", "{} of {}", "{} von {1}", "format-syntax"),
        ("", "Name: %.*s", "Der Name: %s", "format-syntax"),
        ("c-format", "Name: %ls", "Der Name: %lc", "placeholder-changed"),
        ("c-format", "%s has %d", "%2$d hat %s", "format-syntax"),
        ("", "%s has %d", "%2$d hat %s", "format-doubtful"),
        ("python-format", "%s has %d", "%2$d hat %1$s", "format-syntax"),
        ("", "Half of %s", "50 % von %s", "format-doubtful"),
        (PROPERTIES, "Open {0}", "Apri l'elemento {0}", "format-syntax"),
        ("icu-format", "Open {0}", "Apri l'{0}", "format-syntax"),
        ("arb-format", "Open {name}", "Apri l'{name}", "format-doubtful"),
        ("", "Open {0}", "Apri l'{0}", "format-doubtful"),
        ("icu-format", "{n, plural, other {# left}}", "{n, plural, other {l'#}}", "format-syntax"),
        ("", "Sum: {n, number}", "Summe: {n, Zahl}", "format-syntax"),
        ("", "{n, number, percent} done", "{n, number, Prozent} fertig", "format-syntax"),
        ("", "{n, number, percent} done", "{n} fertig", "placeholder-format"),
        ("c-format", "Pay %.2f", "Zahle %.0f", "placeholder-format"),
        ("c-format", "Code %u", "Der Code %x", "placeholder-format"),
        (
            "laravel-format",
            "The :attribute is bad",
            "Das :Attribut ist falsch",
            "placeholder-changed",
        ),
        ("", "Open $t(settings)", "$t(Einstellungen) öffnen", "placeholder-changed"),
        (APPLE, "Has %#@photos@", "Hat %#@Fotos@", "placeholder-changed"),
        ("", "Has %#@photos@", "Hat %#@Fotos@", "placeholder-changed"),
        ("fluent-format", "Use { -app }", "Nutze es", "reference-differs"),
        ("fluent-format", "Hello", "Hallo { du da }", "format-syntax"),
    ],
)
def test_found_and_not_mended_unseen(flags, source, target, rule):
    checked = flagged(source, target, flags=flags)
    assert set(rules(checked)) == {rule}
    assert rule == "placeholder-changed" or mended(checked, safe=True) == target


def test_python_is_not_advised_to_number_its_placeholders():
    (finding,) = findings(flagged("%s has %d", "%d hat %s", flags="python-format"))
    assert "%2$" not in finding.message
