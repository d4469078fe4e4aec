"""Units, scales, signs and dates. Languages are written `ja`, from English, or `ja>en`."""

from decimal import Decimal
from functools import cache

import pytest
from babel.numbers import format_compact_decimal, format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st
from unicode_rbnf import RbnfEngine

from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.quantities import rules, units
from apeqe_core.rules.quantities.conversion import Size, in_unit, kind_of
from apeqe_core.rules.quantities.reading import Reading
from apeqe_core.rules.registry import apply_rules
from apeqe_core.spans import apply_edits
from tests.scripted import pair


def findings(languages, source, target):
    source_lang, _, target_lang = languages.rpartition(">")
    checked = pair(source, target, source_lang or "en", target_lang)
    return [finding for finding in apply_rules(checked) if finding.kind == "number"]


FAULTS = [
    ("de", "Take 5 mg.", "Nehmen Sie 5 g.", "unit-changed", "Nehmen Sie 5 mg."),
    ("es", "Inject 10 ml", "Inyecte 10 mg", "unit-changed", "Inyecte 10 ml"),
    ("de", "The rate is 5%.", "Es sind 5 ‰.", "unit-changed", "Es sind 5 %."),
    ("de", "Bake at 350 °F", "Bei 350 °C", "unit-changed", "Bei 350 °F"),
    ("de", "512 MB", "512 Mb", "unit-changed", "512 MB"),
    ("de", "60 mph", "60 km/h", "unit-changed", None),
    ("fr", "5 mg/kg", "5 mg/g", "unit-changed", "5 mg/kg"),
    ("fr", "5 mg per day", "5 mg par semaine", "unit-changed", None),
    ("ru", "Wait five minutes", "Подождите 5 часов", "unit-changed", None),
    ("ar", "Take 5 mg.", "تناول ٥ غرام.", "unit-changed", None),
    ("de", "Step 5: take 5 mg", "Schritt 5: 5 g", "unit-changed", "Schritt 5: 5 mg"),
    ("de", "The rate is 5%.", "Der Satz ist 5.", "unit-missing", None),
    ("de", "The fee is $500.", "Es kostet 500 €.", "currency-changed", "Es kostet 500 $."),
    ("ja", "The fee is $500.", "料金は500円です。", "currency-changed", None),
    ("de", "Store at -20 °C.", "Bei 20 °C lagern.", "sign-changed", "Bei -20 °C lagern."),
    ("de", "Store at 20 °C.", "Bei −20 °C lagern.", "sign-changed", "Bei 20 °C lagern."),
    ("fr", "It is -$50", "C’est 50 $", "sign-changed", "C’est -50 $"),
    ("de", "if it is < 5 bar", "bei > 5 bar", "comparison-changed", "bei < 5 bar"),
    ("de", "at least 5 days", "höchstens 5 Tage", "comparison-changed", None),
    ("de", "3 billion euros", "3 Millionen Euro", "scale-changed", None),
    ("de", "3 billion euros", "3 Billionen Euro", "scale-changed", None),
    ("de", "a billion users", "eine Billion Nutzer", "scale-changed", None),
    ("es", "£2.8bn", "2,8 billones de libras", "scale-changed", None),
    ("ja", "three billion yen", "3億円", "scale-changed", None),
    ("ja>en", "3億円", "3 billion yen", "scale-changed", None),
    ("zh", "2 million users", "300万用户", "number-changed", None),
    ("zh", "20% off", "打2折", "number-changed", None),
    ("de", "fourteen days", "vierzig Tage", "number-changed", None),
    ("de", "4 files", "vierzig Dateien", "number-changed", None),
    ("de", "Take 1 mg", "Nehmen Sie 10 mg", "number-changed", "Nehmen Sie 1 mg"),
    ("de", "10 mg and 10 ml", "10 mg und 20 ml", "number-changed", "10 mg und 10 ml"),
    ("de", "350 °F", "190 °C", "number-changed", None),
    ("de", "1,500 mg", "2 g", "number-changed", None),
    ("de", "Wait 30 days", "Warten", "number-missing", None),
    ("de", "Wait", "30 Tage warten", "number-added", None),
    (
        *("de", "2 tablets every 8 hours", "alle 2 Stunden 8 Tabletten"),
        *("numbers-swapped", "alle 8 Stunden 2 Tabletten"),
    ),
    ("fr", "5 mg for 10 days", "10 mg sur 5 jours", "numbers-swapped", "5 mg sur 10 jours"),
    ("de", "At most 1,500 mg", "Bis 1,500 mg", "number-separator", "Bis 1.500 mg"),
    ("de>en", "Bis 1,500 mg", "Up to 1,500 mg", "number-separator", "Up to 1.500 mg"),
    ("de", "due on 03/25/2025", "am 03/25/2025", "date-order", "am 25.03.2025"),
    ("fr", "due on 03/04/2025", "le 03/04/2025", "date-order", "le 04/03/2025"),
    ("de", "12 March", "12. Mai", "date-changed", "12. März"),
    ("ru", "12 March", "12 мая", "date-changed", "12 марта"),
    ("ja", "12 March", "5月12日", "date-changed", "3月12日"),
    ("de", "March 4, 2025", "03.04.2025", "date-changed", None),
    ("de", "at 3:30 pm", "um 3:30 Uhr", "time-changed", "um 15:30 Uhr"),
    ("de", "at 8 a.m.", "um 20 Uhr", "number-changed", "um 8 Uhr"),
    ("de", "below 5 °C", "über 5 °C", "comparison-changed", None),
    ("fr", "2.500 kg", "2.500 kg", "number-separator", "2,500 kg"),
    ("de", "twice a day", "dreimal täglich", "number-changed", None),
    ("es", "once a day", "dos veces al día", "number-changed", None),
    ("fr", "Wait one hour", "Attendez deux heures", "number-changed", None),
    ("uk", "fifteen minutes", "п'ятдесят хвилин", "number-changed", None),
    ("ar", "fifteen minutes", "خمسين دقيقة", "number-changed", None),
    ("de", "10⁶ cells", "10⁵ Zellen", "number-changed", "10⁶ Zellen"),
    ("de", "5 mg daily", "wöchentlich 5 mg", "unit-changed", None),
    ("de", "30 business days", "30 Wochen", "unit-changed", None),
    ("de", "5 µF", "5 mF", "unit-changed", "5 µF"),
    ("ru", "It weighs 5 kg.", "Он весит 5 г.", "unit-changed", None),
    ("de", "Give 5 mg/kg.", "Geben Sie 5 mg ein.", "unit-missing", None),
    ("pt", "Give 5 mg/kg daily.", "Administre 5 mg/dia.", "unit-missing", None),
    ("ja", "18 years or older", "18歳以下", "comparison-changed", None),
    ("fi", "at least 8 characters", "enintään 8 merkkiä", "comparison-changed", None),
    ("ru", "at least 25 °C", "не выше 25 °C", "comparison-changed", None),
    ("de", "±0.5 mm", "0,5 mm", "sign-changed", None),
    ("ja", "at least 8 characters", "8文字以下", "comparison-changed", None),
    ("de", "no more than 5", "mindestens 5", "comparison-changed", None),
    ("es", "on Saturday", "el domingo", "date-changed", "el sábado"),
]


@pytest.mark.parametrize(("languages", "source", "target", "rule", "fixed"), FAULTS)
def test_a_fault_has_one_finding_and_no_safe_fix(languages, source, target, rule, fixed):
    (finding,) = findings(languages, source, target)
    assert finding.rule == rule
    offers = [apply_edits(target, [fix]) for fix in finding.suggestions]
    assert offers == ([fixed] if fixed else [])
    assert not any(fix.safe for fix in finding.suggestions)
    assert all(findings(languages, source, offer) == [] for offer in offers)


def test_each_rule_has_a_case():
    assert {case[3] for case in FAULTS} == {rule.name for rule in rules.RULES if rule.is_default}


def test_foreign_separators_are_found_on_request():
    checked = pair("2.5 mg for 1,000,000 in 2.5", "2.5 mg für 1,000,000 in 2.5")
    found = apply_rules(checked, RuleOptions(frozenset({"number-format"})))
    fixes = [finding.suggestions[0] for finding in found]
    assert apply_edits(checked.target, fixes) == "2,5 mg für 1.000.000 in 2.5"


def test_all_units_of_a_kind_can_be_compared():
    own = (f"{kind}-{name}" for kind, names in units._UNITS.items() for name in names.split())
    by_kind = {}
    prefixed = (unit for _, unit in units._prefixed_symbols())
    for unit in (*own, *prefixed, *(unit for more in units._MORE_NAMES.values() for unit in more)):
        by_kind.setdefault(kind_of(unit), set()).add(unit)
    for kind in by_kind.keys() - {"", "concentr", "electric", "consumption", "angle", "light"}:
        first, *others = sorted(by_kind[kind] - {"temperature-generic"})
        assert all(in_unit(Size(Decimal(1), frozenset({first})), other) for other in others)
    for kind in ("concentr", "electric"):
        assert in_unit(Size(Decimal(1), frozenset(by_kind[kind])), min(by_kind[kind]))


@pytest.mark.parametrize(
    ("languages", "source", "target"),
    [
        ("de", "Please wait 48 hours.", "Bitte warten Sie 2 Tage."),
        ("de", "Inflate to 36 psi.", "Auf 2,5 bar aufpumpen."),
        ("de", "Bake at 350 °F.", "Bei 180 °C backen."),
        ("de", "Bake at 400 degrees.", "Bei 200 Grad backen."),
        ("de", "Store at -4 °F.", "Bei -20 °C lagern."),
        ("de", "500 mg", "0,5 g"),
        ("de", "1024 MB", "1 GB"),
        ("de", "60 mph", "97 km/h"),
        ("de", "30 mpg", "7,8 l/100 km"),
        ("de", "6 ft 2 in", "1,88 m"),
        ("de", "1 hour 30 minutes", "90 Minuten"),
        ("de", "2 hours a day", "14 Stunden pro Woche"),
        ("de", "two weeks", "14 Tage"),
        ("de", "about a mile", "etwa 1,6 km"),
        ("de", "100 miles (160 km)", "160 km"),
        ("de", "£5m ($6.5m)", "5 Mio. £"),
        ("de", "half a million", "500.000"),
        ("de", "two dozen", "24"),
        ("de", "342,000", "dreihundertzweiundvierzigtausend"),
        ("de", "tens of thousands", "Zehntausende"),
        ("de", "in the 1980s", "in den Achtzigern"),
        ("de", "no more than 5 mg", "weniger als 5 mg"),
        ("de", "-20 °C", "20 Grad unter null"),
        ("de", "10-20 mg", "10 bis 20 mg"),
        ("de", "03/04/2025", "04.03.2025"),
        ("de", "2025-03-04", "2025-03-04"),
        ("de", "version 10.11.12, section 3.101", "Version 10.11.12, Abschnitt 3.101"),
        ("de", "You may march on 5 June", "Am 5. Juni dürfen Sie marschieren"),
        ("de", "at 3 pm", "um 3 Uhr nachmittags"),
        ("ru", "500 USD", "500 долларов"),
        ("de", "20 °F warmer", "11 °C wärmer"),
        ("de", "25 ft-lb", "34 Nm"),
        ("de", "5'10\" tall", "1,78 m groß"),
        ("de", "every 12 hours", "zweimal täglich"),
        ("de", "10 mg daily, 70 mg weekly", "täglich 10 mg, wöchentlich 70 mg"),
        ("de", "5 mg/kg ±5%", "5 mg je Kilogramm +/- 5 %"),
        ("pt", "5 mg/kg daily", "5 mg por dia por kg"),
        ("es", "90 minutes", "una hora y media"),
        ("ko", "version 56 or older", "버전 56 이하"),
        ("ja", "5 files or fewer", "5個以下"),
        ("de", "at 8:30", "um halb neun"),
        ("de", "50 basis points", "0,5 Prozentpunkte"),
        ("de", "one in four adults", "25 % der Erwachsenen"),
        ("fr", "0.1 µF", "100 nF"),
        ("ja", "2 tablets 3 times a day", "1日3回、1回2錠"),
        ("ja", "Use fewer than 5 files", "5個以上は使用できません"),
        ("ja", "in 2019 and 2021", "令和元年と令和3年"),
        ("th", "in 2024", "ในปี พ.ศ. 2567"),
        ("de", "his 21st birthday", "sein 21. Geburtstag"),
        ("es", "the 1950-53 Korea War", "la guerra de Corea de 1950-53."),
        ("de", "$0.99", "99 Cent"),
        ("fr", "55 million years, 8000 BCE", "55 millions d’années, 8000 ans avant notre ère"),
        ("zh", "over 50 million", "5,000 多万"),
        ("en-GB>de", "03/04/2025", "03.04.2025"),
        ("de-CH", "1,500.50 CHF", "1’500.50 CHF"),
        ("es-MX", "1,500 mg", "1,500 mg"),
        ("es", "1 to 2 inches", "entre 2 y 5 centímetros"),
        ("es", "2 billion", "2000 millones"),
        ("es", "three billion", "tres mil millones"),
        ("fr", "$5-10 million", "de 5 millions à 10 millions de dollars"),
        ("fr", "another six million", "six autres millions"),
        ("fr", "20% off", "-20 %"),
        ("fr", "512 MB", "512 Mo"),
        ("fr", "8 KiB, 5 MiB, 2 GiB and 3 TiB", "8 Kio, 5 Mio, 2 Gio et 3 Tio"),
        ("ru", "90 minutes", "1,5 часа"),
        ("ru", "£500", "500 фунтов стерлингов"),
        ("ar", "2 days", "يومين"),
        ("ja", "three billion yen", "30億円"),
        ("ja", "120 million", "1億2000万"),
        ("ja", "30%", "3割"),
        ("zh", "Get 20% off today.", "今天打8折。"),
        ("zh", "-20 °C", "零下20°C"),
        ("zh", "5% on 03/25/2025", "2025年3月25日为百分之五"),
    ],
)
def test_the_same_quantity_is_clean(languages, source, target):
    assert findings(languages, source, target) == []


def test_a_date_with_two_readings_gets_no_preferred_fix():
    (sure,), (unsure,) = (findings("de", day, day) for day in ("03/25/2025", "03/04/2025"))
    assert [each.suggestions[0].preferred for each in (sure, unsure)] == [True, False]


engine = cache(RbnfEngine.for_language)
LANGUAGES = st.sampled_from(["en", "de", "fr", "es", "ru", "ja", "zh"])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(LANGUAGES, st.integers(2, 999), st.sampled_from([1, 10**3, 10**6, 10**9]))
def test_what_cldr_writes_is_read_back(language, count, scale):
    number = count * scale
    for written in (
        engine(language).format_number(number).text,
        format_decimal(number, locale=language),
        format_compact_decimal(number, format_type="long", fraction_digits=4, locale=language),
    ):
        (quantity,) = Reading(" ".join(written.split()), language).quantities
        assert number in quantity.values, written


PIECES = "0 1 12 1,500 2.5 03/04/2025 ½ ٣ - < $ % ° mg g million 万 two May pm / ( ⟦b⟧ İ"
TEXTS = st.lists(st.sampled_from([" ", " ", *PIECES.split()]), max_size=8).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(["de", "ja", "xx"]), TEXTS, TEXTS)
def test_any_text_gives_places_in_it_and_agrees_with_itself(language, source, target):
    checked = pair(source, target)
    for finding in findings(language, source, target):
        for span in (finding, *finding.suggestions):
            assert 0 <= span.start <= span.end <= len(checked.target)
        assert all(span.end <= len(checked.source) for span in finding.source_spans)
    assert findings("en", source, source) == []
