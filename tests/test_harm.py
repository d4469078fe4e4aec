"""What may be applied unseen, what may be preferred, and what is no fault at all."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apeqe_core.spans import apply_edits
from tests.scripted import fixed, offered, pair, replacing, review_of, shown

C_FORMAT = frozenset({"c-format"})


def safely_fixed(checked):
    return apply_edits(checked.target, review_of(checked).safe_fixes())


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Open {name}", "{Name} öffnen", "{name} öffnen"),
        ("Copied to {folder}.", "Nach {Ordner} kopiert.", "Nach {folder} kopiert."),
        ("Hello {{ user }}", "Hallo {{ benutzer }}", "Hallo {{ user }}"),
        ("%(count)d files", "%(Anzahl)d Dateien", "%(count)d Dateien"),
        ("%d files", "%s Dateien", "%d Dateien"),
        ("%s and %s", "% s und % S", "%s und %s"),
        ("%{count} files", "% {count} Dateien", "%{count} Dateien"),
        ("Open {{name}}", "{ {name} } öffnen", "{{name}} öffnen"),
        ("Open %1$s", "%1 $s öffnen", "%1$s öffnen"),
        ("Click %sSave%s now", "Klik nu op %Opslaan%s", "Klik nu op %sOpslaan%s"),
        ("Click %sSave%s", "Auf %Speichern%s", "Auf %sSpeichern%s"),
        ("Click %sSave%s", "Auf %SSpeichern%s", "Auf %sSpeichern%s"),
        ("%lld new messages", "%Lld mensajes nuevos", "%lld mensajes nuevos"),
        ("%1$llu bytes", "%1$LLU Bytes", "%1$llu Bytes"),
        ("%d items", "%D件", "%d件"),
        ("%d items in {0}", "｛0｝に％d件", "{0}に%d件"),
        ("%dx zoom", "%Dx Zoom", "%dx Zoom"),
        ("Hello %s. Bye", "Hallo % s. Tschüs", "Hallo %s. Tschüs"),
    ],
)
def test_a_misspelt_placeholder_is_repaired_safely(source, target, expected):
    assert safely_fixed(pair(source, target)) == expected
    assert review_of(pair(source, expected)).findings == ()


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Wait 30 days", "13 Tage warten"),
        ("At most {{ limit }}", "Höchstens {{ value }}"),
        ("Open {0}", "{1} öffnen"),
        ("Open {name1}", "{name2} öffnen"),
        ("Open %1$s", "%2$s öffnen"),
        ("On %A", "Am %a"),
        ("Day %d", "Tag %e"),
        ("{ -brand-name } starts", "{ -brand-short-name } startet"),
        ("&brandName; starts", "&brandShortName; startet"),
        ("{size:.2f} MB", "{Größe:n} MB"),
        ("Open %s", "{Datei} öffnen"),
        ("Total: ${price}", "Summe: $ {price}"),
        ("%s at 50", "50 % s"),
        ("%s at 50", "50％s"),
        ("%d files", "Anteil in % d. Dateien"),
        ("Rate of %s", "Taux en % s'il existe"),
        ("%ds left", "Noch %s"),
        ("%1 files", "1% Dateien"),
        ("Click %ssave%s", "Klik op %opslaan%s"),
    ],
)
def test_a_guess_is_reported_and_never_safe(source, target):
    review = review_of(pair(source, target))
    assert review.findings
    assert review.safe_fixes() == []


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [("%ds left", "Noch %s", "Noch %ds"), ("%dh %dm", "%h %dm", "%dh %dm")],
)
def test_a_repair_keeps_the_unit_that_runs_on_from_a_placeholder(source, target, expected):
    assert fixed(pair(source, target)) == expected


@given(
    st.sampled_from(["%s", "%d", "%lld", "%1$s", "%@", "%(name)s", "{name}"]),
    st.sampled_from(["Save", "save", " Save", ""]),
    st.sampled_from(["%", "% ", "%L", "%1$"]),
    st.sampled_from(["Opslaan", "opslaan", "OPSLAAN", "Identität", "Löschen", "lledo", "Zapisać"]),
)
def test_no_repair_takes_a_letter_of_a_word(code, follower, rest, word):
    assert word in offered(pair(f"Click {code}{follower} now", f"Klik {rest}{word} nu"))


@pytest.mark.parametrize(
    ("language", "source", "target", "flags"),
    [
        ("tr", "It grew by 2.5%", "%2,5 büyüdü", ()),
        ("tr", "50% off for %1", "%1 için %50 indirim", ()),
        ("tr", "Half of it, 50 percent", "Yarısı, %50'si", ()),
        ("eu", "Up to 10%", "%10era arte", ()),
        ("he", "Up to 10%", "עד %10", ()),
        ("tr", "{pct}% done", "%{pct} tamamlandı", ()),
        ("tr", "%1% done", "%%1 tamamlandı", ()),
        ("tr", "%1% done", "%%1 tamamlandı", ("qt-format",)),
        ("tr", "%d%% done", "%%%d tamamlandı", C_FORMAT),
        ("de", "Only ${price}", "Nur {price} $", ()),
        ("de", "Order #{number}", "Bestellung Nr. {number}", ()),
        ("fa", "%d files", "%Id پرونده", C_FORMAT),
        ("fa", "%s: %5lu", "%2$I5lu :%1$s", C_FORMAT),
        ("de", "%*d files", "%2$*1$d Dateien", C_FORMAT),
        ("de", "%.*s in %d", "%3$d in %2$.*1$s", C_FORMAT),
    ],
)
def test_a_languages_own_way_to_write_it_is_clean(language, source, target, flags):
    checked = pair(source, target, target_lang=language, flags=frozenset(flags))
    assert review_of(checked).findings == ()


@pytest.mark.parametrize(
    ("source", "target", "flags", "kind"),
    [
        ("It grew by 2.5%", "%3,5 büyüdü", (), "number"),
        ("%{count} files", "{count} dosya", (), "placeholder"),
        ("%d%% done", "%%d tamamlandı", C_FORMAT, "placeholder"),
    ],
)
def test_a_fault_beside_a_percent_sign_is_still_found(source, target, flags, kind):
    checked = pair(source, target, target_lang="tr", flags=frozenset(flags))
    assert [finding.kind for finding in review_of(checked).findings] == [kind]


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("de", "It costs $10.", "Es kostet 19 €."),
        ("de", "It costs 50 dollars.", "Es kostet 40 Euro."),
        ("fr", "Within 14 days", "Sous 24 mois"),
        ("zh", "We have 2 million users.", "我们有300万用户。"),
        ("ja", "About 30 billion", "約400億"),
        ("de", "It cost 20 billion.", "Es kostete 30 Billionen."),
        ("de", "Take 50 mg.", "Nehmen Sie 0,06 g."),
    ],
)
def test_the_sources_number_is_not_offered_beside_another_unit_or_scale(language, source, target):
    findings = review_of(pair(source, target, target_lang=language)).findings
    assert [(finding.kind, finding.suggestions) for finding in findings] == [("number", ())]


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("de", "In an emergency, call 911.", "Wählen Sie im Notfall die 112."),
        ("de", "Dial 911.", "Wählen Sie die 111."),
        ("zh", "Get 20% off today.", "今天打8折。"),
        ("de", "It comes in size 8.", "Es gibt sie in Größe 38."),
        ("de", "On the 23rd floor", "Im 22. Stock"),
        ("th", "Founded in 2024", "ก่อตั้งในปี 2567"),
        ("de", "Add 20 sticks of butter.", "Geben Sie 25 g Butter dazu."),
        ("de", "We meet at 7:30.", "Wir treffen uns um halb 8."),
        ("fr", "The price is $20.", "Le prix est de 27 $ CA."),
        ("pt", "It costs $20.", "Custa R$ 100."),
        ("de", "It costs 20 US dollars.", "Es kostet 27 kanadische Dollar."),
        ("de", "Bake at 400 degrees.", "Bei 200 Grad backen."),
        ("fr", "Heat to 350°.", "Chauffer à 180°."),
        ("de", "$10 per month", "120 $ pro Jahr"),
        ("de", "2 hours a day", "14 Stunden pro Woche"),
        ("fr", "20% off", "Payez 80 % du prix"),
        ("de", "It needs 110 V.", "Es braucht 230 V."),
        ("de", "You must be 21 years old.", "Sie müssen 18 Jahre alt sein."),
    ],
)
def test_a_number_that_may_be_the_local_one_is_kept(language, source, target):
    assert fixed(pair(source, target, target_lang=language)) == target


@pytest.mark.parametrize(
    ("language", "source", "target", "expected"),
    [
        ("de", "after 30 days", "nach 13 Tagen", "nach 30 Tagen"),
        ("de", "20 million users", "35 Millionen Nutzer", "20 Millionen Nutzer"),
        ("de", "It costs $25.", "Es kostet 70 $.", "Es kostet 25 $."),
        ("tr", "It grew by 25%", "%70 büyüdü", "%25 büyüdü"),
        ("zh", "Wait 30 days", "等待13天", "等待30天"),
        ("de", "2 hours a day", "5 Stunden pro Tag", "2 Stunden pro Tag"),
        ("de", "Heat to 80 °C", "Auf 35 °C erhitzen", "Auf 80 °C erhitzen"),
        ("de", "Room 214", "Zimmer 241", "Zimmer 214"),
    ],
)
def test_a_wrong_number_of_the_same_thing_is_a_preferred_guess(language, source, target, expected):
    checked = pair(source, target, target_lang=language)
    assert (fixed(checked), safely_fixed(checked)) == (expected, target)


@pytest.mark.parametrize(
    "code",
    [
        *[":attribute", "@name", "--dry-run", "$t(menu.save)", "os.open()", "settings.json"],
        *["example.org/content/page", "docs.acme.example/a?b=1", "/usr/local/bin", "~/bin"],
    ],
)
def test_code_is_one_object(code):
    checked = pair(f"Use {code}.", f"Nimm „{code}“.")
    assert shown(checked) == [("Use ¤.", "Nimm „¤“.")]


def test_a_link_target_is_hidden_but_its_placeholder_counts():
    checked = pair("See [the help page](settings).", "Siehe [die Hilfeseite](settings).")
    assert shown(checked) == [("See [the help page].", "Siehe [die Hilfeseite].")]
    (finding,) = review_of(pair("See [it](%s).", "Siehe [dies](x).")).findings
    assert "lacks the placeholder %s" in finding.message


def test_code_inside_a_placeholder_stays_the_placeholders():
    (finding,) = review_of(pair("See {{ page.html }}", "Siehe")).findings
    assert "lacks the placeholder {{ page.html }}" in finding.message


@pytest.mark.parametrize("name", ["wp-content", "page_content", "mainContent", "page.content"])
@pytest.mark.parametrize("frame", ["Der Ordner {} ist voll.", "Der {}-Ordner ist voll."])
def test_a_copied_identifier_is_not_doubted(name, frame):
    checked = pair(f"The {name} folder is full.", frame.format(name))
    for doubted in ("[cC]ontent", re.escape(name)):
        assert review_of(checked, replacing(doubted, "Inhalt")).findings == ()


@pytest.mark.parametrize(
    ("source", "target", "wrong", "right"),
    [
        ("Do not forget it.", "Merken Sie es sich.", "(?<=sich)", " nicht"),
        ("It has only one.", "Es hat eins, aber nicht zwei.", "aber nicht ", ""),
        ("Keep a copy.", "Lösche keine Kopie.", "keine", "eine"),
        ("It is not valid.", "Es bleibt gültig.", "gültig", "ungültig"),
        ("Select one choice.", "Eine Möglichkeit wählen.", " Möglichkeit", ""),
        ("The drive", "Die externe Fahrt", "Die externe Fahrt", "Das Ziel"),
        ("Add 2 sticks.", "Geben Sie 16 Löffel zu.", "Löffel", "Stangen"),
        ("Add two packs.", "Geben Sie 20 Stück zu.", "Stück", "Packungen"),
    ],
)
def test_the_models_risky_edit_is_offered_and_not_preferred(source, target, wrong, right):
    checked, reviewer = pair(source, target), replacing(wrong, right)
    findings = review_of(checked, reviewer).findings
    assert [fix.preferred for f in findings if f.kind != "number" for fix in f.suggestions] == [
        False
    ]


@pytest.mark.parametrize(
    ("target", "wrong", "right"),
    [
        ("Es ist die die Datei.", "die (?=die)", ""),
        ("Die Log Datei", "Log Datei", "Logdatei"),
        ("Die 5 Fahrten", "Fahrten", "Laufwerke"),
    ],
)
def test_the_models_plain_edit_is_preferred_and_not_safe(target, wrong, right):
    review = review_of(pair(target, target), replacing(wrong, right))
    assert (len(review.preferred_fixes()), review.safe_fixes()) == (1, [])
