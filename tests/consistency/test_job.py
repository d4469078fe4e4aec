import json
import random
from itertools import product
from pathlib import Path

import pytest

from apeqe_core.checker import Checker
from apeqe_core.consistency import Job, Member, Reference
from apeqe_core.consistency.extraction import find_terms
from apeqe_core.errors import ApeqeError
from apeqe_core.pairs import Pair
from apeqe_core.rules.registry import RULES
from apeqe_core.settings import Settings
from apeqe_core.spans import apply_edits
from tests.consistency.jobs import INVOICES, OTHER_TERM
from tests.terminal.command import po, unit, write, xliff

SAVE, KEEP = ("Save the file", "Datei speichern"), ("Save the file", "Datei sichern")
DIFFERS, SHARED = "inconsistent-translation", "shared-translation"


@pytest.fixture
def check(tmp_path):
    def findings(text, name="job.po", **values):
        settings = Settings(no_model=True).updated(values)
        checked = Checker(settings).check_file(write(tmp_path / name, text))
        return [
            (segment.id, finding.rule, finding.of(segment.pair.target), finding)
            for segment, (review, _) in checked
            for finding in review.findings
            if finding.kind == "consistency"
        ]

    return findings


def table(*rows):
    return "en\tde\n" + "".join("\t".join(row) + "\n" for row in rows)


def tmx(*rows, languages=("en-US", "de-DE")):
    variant = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    units = "".join(f"<tu>{''.join(map(variant, languages, row))}</tu>" for row in rows)
    return f'<tmx version="1.4"><header srclang="{languages[0]}"/><body>{units}</body></tmx>'


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([SAVE, KEEP], [(DIFFERS, "speichern"), (DIFFERS, "sichern")]),
        ([SAVE, KEEP, SAVE], [(DIFFERS, "sichern")]),
        (
            [("Save", "Speichern"), ("Save", "Sichern")],
            [(DIFFERS, "Speichern"), (DIFFERS, "Sichern")],
        ),
        ([SAVE, (SAVE[0], "Da&tei  Speichern.")], []),
        (
            [("Größe", "Size a"), ("Gro\u0308ße ", "Extent")],
            [(DIFFERS, "Size a"), (DIFFERS, "Extent")],
        ),
        ([("New", "Neuer"), ("New", "Neue")], []),
        ([SAVE, ("Rename the file", SAVE[1])], [(SHARED, SAVE[1])] * 2),
        ([SAVE, ("Save the folder", SAVE[1])], [(SHARED, SAVE[1])]),
        ([SAVE, ("Do not save the file", SAVE[1])], [(SHARED, SAVE[1])] * 2),
        ([("Enable", "Aktivieren"), ("Disable", "Aktivieren")], [(SHARED, "Aktivieren")] * 2),
        ([SAVE, ("Save files", SAVE[1]), ("Save the file now", SAVE[1])], []),
        ([("Delete", "Löschen"), ("Remove", "Löschen")], []),
    ],
)
def test_repetitions(check, rows, expected):
    assert [found[1:3] for found in check(table(*rows), "job.tsv")] == expected


def test_the_other_translation_is_named_and_offered(check):
    ((*_, finding),) = check(xliff(unit(*SAVE, "a") + unit(*KEEP, "b") + unit(*SAVE, "c")), "a.xlf")
    assert finding.message == "The same source is “Datei speichern” in segment 1 (id a) and 1 more."
    assert apply_edits(KEEP[1], finding.suggestions) == SAVE[1]
    assert not finding.suggestions[0].preferred


def test_a_pasted_translation_is_marked_where_it_does_not_belong(check):
    rows = [
        (f"Pay invoice {n} of the customer", f"Rechnung {n} des Kunden zahlen") for n in range(6)
    ]
    rows.insert(0, ("Some parcels never arrive", rows[3][1]))
    assert [found[:2] for found in check(po(*rows))] == [("1", SHARED)]


def test_synonyms_are_found_on_request(check):
    text = po(("Delete", "Löschen"), ("Remove", "Löschen"))
    assert len(check(text, select="default,possible-inconsistency")) == 2


def test_contexts_and_plural_forms_may_differ(check):
    entry = 'msgctxt "{}"\nmsgid "Open the door"\nmsgstr "{}"\n'.format
    plural = 'msgid "%d file"\nmsgid_plural "%d files"\n' + "".join(
        f'msgstr[{n}] "%d {form}"\n' for n, form in enumerate(["plik", "pliki", "dokumentów"])
    )
    assert check(po(entry("a", "Otwórz drzwi"), entry("b", "Otwarte"), plural, language="pl")) == []


def test_a_label_may_differ_between_keys_and_a_sentence_may_not(check):
    rows = [("Open", "Öffnen"), ("Open", "Verfügbar"), SAVE, KEEP]
    units = "".join(unit(*row, f'{n}" resname="key{n}') for n, row in enumerate(rows))
    assert [found[2] for found in check(xliff(units), "job.xlf")] == ["speichern", "sichern"]


def test_a_signed_off_translation_is_followed_and_not_marked(check):
    units = unit(*SAVE, "1", ' state="final"') + unit(*KEEP, "2") + unit(*KEEP, "3")
    assert [found[0] for found in check(xliff(units), "job.xlf")] == ["2", "3"]


@pytest.mark.parametrize(
    ("memory", "marked"),
    [
        (tmx(SAVE), ["sichern", "sichern"]),
        (tmx(SAVE[::-1], languages=("de", "en")), ["sichern", "sichern"]),
        (tmx(SAVE, KEEP), ["speichern"]),
        (tmx(("Other", "Andere")), ["speichern"]),
    ],
)
def test_the_memory_outranks_the_jobs_majority(check, tmp_path, memory, marked):
    path = write(tmp_path / "client.tmx", memory, "utf-16")
    found = check(table(SAVE, KEEP, KEEP), "job.tsv", tm=path)
    assert [each[2] for each in found] == marked


def test_a_memory_that_cannot_serve_is_named(check, tmp_path):
    french = write(tmp_path / "fr.tmx", tmx((SAVE[0], "Enregistrer"), languages=("en", "fr")))
    with pytest.warns(UserWarning, match="fr.tmx: has no translations from en to de"):
        assert check(po(SAVE), tm=french) == []
    with pytest.raises(ApeqeError, match=r"translation memory gone\.tmx: cannot be read"):
        check(po(SAVE), tm=Path("gone.tmx"))


@pytest.mark.parametrize(
    ("language", "target", "marked"),
    [
        ("de", OTHER_TERM[1], ["Faktura"]),
        ("de", "Stornieren Sie die Schlussrechnung heute.", []),
        ("de", "Sie ist es.", []),
        ("ru", "Отмените счёт.", ["счёт"]),
        ("zh", "账单", ["账单"]),
    ],
)
def test_a_term_that_is_rendered_otherwise(check, language, target, marked):
    source = OTHER_TERM[0] if language == "de" else "Cancel the invoice."
    found = check(po(*INVOICES[language], (source, target), language=language))
    assert [each[2] for each in found] == marked


def test_the_usual_term_is_named_unless_the_glossary_approves_the_other(check, tmp_path):
    text = po(*INVOICES["de"], OTHER_TERM)
    ((*_, finding),) = check(text)
    assert finding.message == "“invoice” is “Rechnung” in 6 of 7 segments, but not here."
    assert finding.suggestions[0].text == "Rechnung"
    assert check(text, glossary=write(tmp_path / "terms.csv", "en,de\ninvoice,Faktura\n")) == []


def test_in_a_job_that_varies_its_words_only_a_plain_swap_is_reported(check):
    names = ["".join(letters) for letters in product("bdfg", "aeiou", "klm")]
    rows = [
        (f"{term}ster {n}", f"{term}{'wort' if n else 'ling'}"[::-1] + f" {n}")
        for term in names[:12]
        for n in range(6)
    ]
    rows += [(f"Invoice {n}", f"Rechnung {n}") for n in range(40)]
    rows += [("Invoice 50", "Faktura 50"), ("Invoice 51", "Alter Beleg 51")]
    assert [found[1:3] for found in check(po(*rows))] == [("inconsistent-term", "Faktura")]
    on_request = check(po(*rows), select="possible-inconsistency")
    assert "Invoice" in on_request[-1][-1].message


def test_edits_in_any_order_give_what_a_fresh_job_does():
    chance = random.Random(0)
    rows = [*INVOICES["de"], OTHER_TERM, SAVE, SAVE, KEEP, ("Close the file", SAVE[1])]
    job, shown, members = Job(RULES, lambda _: Reference()), {}, {}
    for _ in range(400):
        n, row = chance.randrange(16), chance.choice([*rows, None])
        members[n] = row and Member(Pair(*row, "en", "de"), str(n), n)
        job.put(n, members[n])
        is_finished = chance.random() < 0.5
        for key in job.settle(10_000 if is_finished else chance.randrange(9)):
            shown[key] = job.findings.get(key)
        if is_finished:
            fresh = Job(RULES, lambda _: Reference())
            for key, member in members.items():
                fresh.put(key, member)
            fresh.settle()
            assert job.findings.keys() == fresh.findings.keys()
            assert {key: found for key, found in shown.items() if found} == job.findings


def test_an_edit_takes_few_steps_in_a_large_job():
    job = Job(RULES, lambda _: Reference())
    for n in range(2000):
        job.put(n, Member(Pair(f"Save file {n}", f"Datei {n} speichern", "en", "de"), str(n), n))
    job.settle()
    job.put(7, Member(Pair("Save file 7", "Datei 8 speichern", "en", "de"), "7", 7))
    assert job.settle(10) == {7, 8}
    assert job.is_settled


def test_terms_are_phrases_in_their_base_forms():
    drives = [
        ("Check the hard drive.", "Prüfen Sie die Festplatte."),
        ("Both hard drives are full.", "Beide Festplatten sind voll."),
        ("No hard drive was found.", "Keine Festplatte gefunden."),
    ]
    pairs = [Pair(*row) for row in INVOICES["de"] + drives]
    found = {term[:2] for term in find_terms(pairs, ("en", "de"), 3)}
    assert found == {("invoice", "Rechnung"), ("hard drive", "Festplatte")}
    pairs = [Pair(*row) for row in INVOICES["zh"]]
    assert [term[:2] for term in find_terms(pairs, ("en", "zh"), 3)] == [("invoice", "发票")]


def test_variants_of_a_key_may_differ(check, tmp_path):
    def rules(*keys):
        write(tmp_path / "en.json", json.dumps(dict.fromkeys(keys, "You are a friend")))
        targets = dict(zip(keys, ["Du bist ein Freund", "Du bist eine Freundin"], strict=True))
        return {rule for _, rule, *_ in check(json.dumps(targets), "de.json")}

    assert rules("friend_male", "friend_female") == rules("friend", "friendPlural") == set()
    assert rules("friend_title", "friend_hint") == {DIFFERS}


@pytest.mark.parametrize(
    ("source", "target", "other"),
    [
        ("{} Privacy Guard", "{} Privacy Guard", ("Privacy matters", "Datenschutz zählt")),
        ("{} invoice", "{} Kundenrechnung", ("Late invoice", "Verspätete Rechnung")),
        (
            "{} {{n, plural, one {{A}} other {{B}}}}",
            "{} {{n, plural, one {{C}} other {{D}}}}",
            ("Plural endings", "Mehrzahl Endungen"),
        ),
    ],
    ids=["a name", "a compound", "a keyword"],
)
def test_what_only_looks_like_a_terms_rendering(check, source, target, other):
    verbs = "Open Öffne,Close Schließe,Print Drucke,Copy Kopiere,Find Finde,Send Sende"
    pairs = map(str.split, verbs.split(","))
    assert (
        check(table(*((source.format(a), target.format(b)) for a, b in pairs), other), "a.tsv")
        == []
    )
