"""Faults and right translations as a user meets them: in a file, with the default rules."""

import json

import pytest

from apeqe_core.checker import Checker
from apeqe_core.settings import Settings
from tests.formats.samples import po, unit, xliff, xliff2

RUSSIAN = (
    "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : "
    "n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2;"
)
GUESTS = "{n, plural, offset:1 one {<b>{who}</b> and # guest} other {<b>{who}</b> and # guests}}"
GAESTE = "{n, plural, offset:1 one {<b>{who}</b> und # Gast} other {<b>{who}</b> und # Gäste}}"


@pytest.fixture
def check(tmp_path):
    def reviews(name, text, **settings):
        (path := tmp_path / name).write_text(text, "utf-8")
        chosen = {"no_model": True, "memory": False, "ignore": "spelling", **settings}
        checked = Checker(Settings().updated(chosen)).check_file(path)
        return [review for _, (review, _) in checked]

    return reviews


@pytest.fixture
def review(check):
    def of_entry(setting, source, target, **settings):
        """The setting is a language, and perhaps a flag."""
        language, _, flag = setting.partition(" ")
        source, target = (json.dumps(text, ensure_ascii=False) for text in (source, target))
        entry = f"#, {flag}\n" * bool(flag) + f"msgid {source}\nmsgstr {target}\n"
        (only,) = check("job.po", po(entry, language=language), source_lang="en", **settings)
        return only

    return of_entry


def names(review):
    return {finding.rule for finding in review.findings}


@pytest.mark.parametrize(
    ("setting", "source", "target"),
    [
        ("de", "Please wait 48 hours.", "Bitte warten Sie 2 Tage."),
        ("de", "Inflate the tyre to 36 psi.", "Pumpen Sie den Reifen auf 2,5 bar auf."),
        ("zh", "Get 20% off today.", "今天打8折。"),
        ("ja", "three billion yen", "30億円"),
        ("tr", "It grew by 2.5%", "%2,5 büyüdü"),
        ("tr", "It grew by {pct}%", "%{pct} büyüdü"),
        ("tr", "It grew by %1%", "%%1 büyüdü"),
        ("fa c-format", "%d files", "%Id پرونده"),
        ("fa c-format", "%*d files", "%2$*1$d پرونده"),
        ("de", "See [the help page](settings).", "Siehe [die Hilfeseite](settings)."),
        ("de", "The :attribute field is required.", "Das Feld :attribute ist erforderlich."),
        ("de", "The wp-content folder is full.", "Der Ordner wp-content ist voll."),
        ("de", "Use [options][file]", "Nutze [Optionen][Datei]"),
        ("it", "Social media", "Social media"),
        ("uk", "Open Windows", "Відкрийте у Windowsі"),
        ("ar", "See (https://acme.com/a/), now", "انظر (https://acme.com/a/)، الآن"),
        ("de", "See example.org/content/page", "Siehe example.org/content/page"),
    ],
)
def test_clean(review, tmp_path, setting, source, target):
    (glossary := tmp_path / "terms.csv").write_text("en,de\ncontent,Inhalt\n")
    settings = {"glossary": str(glossary)} if setting == "de" else {}
    assert review(setting, source, target, **settings).findings == ()


@pytest.mark.parametrize(
    ("setting", "source", "target", "mended"),
    [
        ("de", "In an emergency, call 911.", "Wählen Sie im Notfall die 112.", None),
        ("zh", "We have 2 million users.", "我们有300万用户。", None),
        ("nl", "Click %sSave%s now", "Klik nu op %Opslaan%s", "Klik nu op %sOpslaan%s"),
        ("de", r"Open C:\My Files\a", r"Öffne C:\My Fiels\a", r"Öffne C:\My Files\a"),
        ("de", "Go to Acme", "Gehe zu \u0410cme", "Gehe zu Acme"),
        ("es", "%lld new messages", "%Lld mensajes nuevos", "%lld mensajes nuevos"),
    ],
)
def test_no_fix_does_harm(review, setting, source, target, mended):
    found = review(setting, source, target)
    assert found.findings
    assert found.post_edit(target) == (mended or target)


@pytest.mark.parametrize(
    ("setting", "source", "target", "rule"),
    [
        ("de", "Take 5 mg.", "Nehmen Sie 5 g.", "unit-changed"),
        ("de", "The fee is $500.", "Die Gebühr beträgt 500 €.", "currency-changed"),
        ("de", "The rate is 5%.", "Der Satz beträgt 5 ‰.", "unit-changed"),
        ("de", "Store at -20 °C.", "Bei 20 °C lagern.", "sign-changed"),
        ("de", "if the pressure is < 5 bar", "wenn der Druck > 5 bar ist", "comparison-changed"),
        ("de", "3 billion euros", "3 Millionen Euro", "scale-changed"),
        ("de", "3 billion euros", "3 Billionen Euro", "scale-changed"),
        ("de", "fourteen days", "vierzig Tage", "number-changed"),
        ("de", "12 March", "12. Mai", "date-changed"),
        ("de", "The maximum dose is 1,500 mg.", "Höchstdosis: 1,500 mg.", "number-separator"),
        ("de", "due on 03/25/2025", "fällig am 03/25/2025", "date-order"),
        ("de", "Take 2 tablets every 8 hours.", "Alle 2 Stunden 8 Tabletten.", "numbers-swapped"),
        ("ja", "three billion yen", "3億円", "scale-changed"),
        ("de", "See https://acme.com/help", "Siehe https://acme.com/helf", "address-changed"),
        ("de", "Ask support@acme.com", "Frag suport@acme.com", "address-changed"),
        ("de", "Order AB-200X", "Bestelle AB-200Y", "code-changed"),
        ("de", "Order AB-200X", "Bestelle AB-200", "code-changed"),
        ("de", '<a href="/terms">Terms</a>', '<a href="/term">AGB</a>', "attribute-changed"),
        ("de", "Use Acme®", "Nutze Acme", "trademark-changed"),
        ("de", "Use Acme®", "Nutze Akme®", "trademark-changed"),
        ("de", "Copied %d%% of it", "%d% davon kopiert", "format-syntax"),
        ("de", "Hello {user}", "Hallo {user}}", "format-syntax"),
        ("de", "Hello {user}", "Hallo { user }", "format-doubtful"),
        ("de", "Size: {size:.2f}", "Größe: {size:,2f}", "format-syntax"),
        ("de", "File %.*s", "Datei %s", "format-syntax"),
        ("de", "File %ls", "Datei %lc", "placeholder-changed"),
        ("de python-format", "%s has %d", "%2$d hat %1$s", "format-syntax"),
        ("de c-format", "%s has %d", "%2$d hat %s", "format-syntax"),
        ("it java-format", "Cannot open {0}", "Non apre l'elemento {0}", "format-syntax"),
        ("it java-format", "Cannot open {0}", "Non apre l'{0}", "format-syntax"),
        ("it icu-format", "Cannot open {0}", "Non apre l'{0}", "format-syntax"),
        (
            "de",
            "{g, select, male {He} other {They}}",
            "{g, select, männlich {Er} other {Sie}}",
            "branch-changed",
        ),
        ("de", "Sum: {n, number}", "Summe: {n, Zahl}", "format-syntax"),
        ("de", GUESTS, GAESTE.replace("offset:1 ", ""), "branch-changed"),
        ("de", GUESTS, GAESTE.replace("offset", "Versatz"), "plural-syntax"),
        ("de", GUESTS, GAESTE.replace("# Gäste", "Gäste"), "placeholder-missing"),
        ("de", GUESTS, GAESTE.replace("{who}", "Er", 1), "placeholder-missing"),
        ("de", GUESTS, GAESTE.replace("<b>{who}</b>", "{who}", 1), "placeholder-missing"),
        ("es", "Click <b>Save</b>", "Pulse </b>Guardar<b>", "tag-order"),
        ("es", "<b><i>Save</i></b>", "<b><i>Guardar</b></i>", "tag-order"),
        ("de", "The :attribute is bad", "Das :Attribut ist falsch", "variable-changed"),
        ("de", "Open $t(key)", "$t(Schlüssel) öffnen", "placeholder-changed"),
        ("es", "Hello @name", "Hola @nombre", "variable-changed"),
        ("de", "Has %#@photos@", "Hat %#@Fotos@", "placeholder-changed"),
        ("es", "Read [the guide](%s)", "Lea [la guía] (%s)", "markdown-link"),
        ("de", "Done\n", "Fertig", "gettext-line-break"),
        ("de", "Hello <%= name %>", "Hallo <%= Name %>", "placeholder-changed"),
        ("de", "Click [b]here[/b]", "Klicke [b]hier", "markup-changed"),
        ("de", "See [the guide][1]", "Siehe [die Anleitung] [1]", "markup-changed"),
        ("de", "![logo](logo.png)", "[Bild](logo.png)", "markup-changed"),
        ("de", "Order 4711-AB", "Bestelle 4711-AD", "code-changed"),
        ("de", "Close it. Then go", "Schließen.Dann gehen", "punctuation-spacing"),
        ("de", "Go (slowly)", "Geh ( langsam )", "punctuation-spacing"),
        ("de", "Really?", "Wirklich??", "punctuation-doubled"),
        ("de", "The file is saved.", "Die Datei ist gespeichert?", "end-punctuation"),
        ("ru", "Open the file", "Откройте фaйл", "mixed-script"),
        ("ru", "Shipping address", "Shipping address", "untranslated"),
        ("de", "Total: ", "Summe:", "edge-space"),
    ],
)
def test_found(review, setting, source, target, rule):
    assert names(review(setting, source, target)) == {rule}


def test_a_first_form_that_serves_21_needs_its_number(check):
    forms = "".join(f'msgstr[{n}] "{form}"\n' for n, form in enumerate(("Диск", "%d диска", "%d")))
    entry = f'#, c-format\nmsgid "One disk"\nmsgid_plural "%d disks"\n{forms}'
    reviews = check("ru.po", po(entry, language="ru", rule=RUSSIAN))
    assert list(map(names, reviews)) == [{"plural-count"}, set(), set()]
    forms = "".join(f"<numerusform>{form}</numerusform>" for form in ("Диск", "%n диска", "%n"))
    message = f'<message numerus="yes"><source>%n disk(s)</source><translation>{forms}'
    context = f"<context><name>A</name>{message}</translation></message></context>"
    reviews = check("ru.ts", f'<!DOCTYPE TS><TS version="2.1" language="ru">{context}</TS>')
    assert list(map(names, reviews)) == [{"plural-count"}, set(), set()]


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ('<bx id="{0}" rid="{0}"/>', '<ex id="e{0}" rid="{0}"/>'),
        ('<bx id="{0}"/>', '<ex id="{0}"/>'),
        ('<bpt id="{0}">&lt;b&gt;</bpt>', '<ept id="{0}">&lt;/b&gt;</ept>'),
        ('<sc id="{0}"/>', '<ec startRef="{0}"/>'),
    ],
)
@pytest.mark.parametrize("order", ["{1}Speichern{0} {2}jetzt{3}", "{0}Speichern {2}Sie{1} es{3}"])
def test_inline_tags_out_of_order(check, start, end, order):
    tags = [half.format(n) for n in (1, 2) for half in (start, end)]
    source, target = "{}Save{} {}now{}".format(*tags), order.format(*tags)
    segment = f"<segment><source>{source}</source><target>{target}</target></segment>"
    text = (
        xliff2(f'<unit id="1">{segment}</unit>') if "sc" in start else xliff(unit(target, source))
    )
    assert list(map(names, check("job.xlf", text))) == [{"tag-order"}]


def test_the_limit_of_a_file(check):
    units = unit("Speichern", "Save", ' maxwidth="8" size-unit="char"')
    assert list(map(names, check("job.xlf", xliff(units)))) == [{"too-long"}]
