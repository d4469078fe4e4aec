import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.harm import is_harmless
from apeqe_core.reviewer import Placement, never
from apeqe_core.spans import Edit, Span
from tests.glossary.terms import offers, review_of
from tests.scripted import Scripted, pair, replacing

DRIVE = "drive,Laufwerk"


class Writer(Scripted):
    """Offers every wording that the constraint allows at every place."""

    def write_terms(self, demands, options, should_stop=never):
        return [
            Placement(
                demand.places[0] if demand.places else None,
                tuple(
                    Suggestion(edit.start, edit.end, edit.text)
                    for place in (*demand.places, Span(0, 0))
                    for edit in demand.wordings(place)
                ),
            )
            for demand in demands
        ]


@pytest.mark.parametrize(
    ("rows", "source", "target", "allowed", "ruled_out"),
    [
        (f"{DRIVE},Fahrt", "drives", "auf allen Fahrten", "auf allen Laufwerken", "Laufwerks"),
        (f"{DRIVE},Fahrt", "a drive", "für eine neue Fahrt", "für ein neues Laufwerk", "ein neue "),
        (f"{DRIVE},Fahrt", "the drive", "von der Fahrt", "vom Laufwerk", "von der Laufwerk"),
        (f"{DRIVE},Fahrt", "a drive", "eine Fahrt, die läuft", "ein Laufwerk, das läuft", ", die"),
        (f"{DRIVE},Fahrt", "the drive", "die Netzfahrt", "das Netzlaufwerk", "die Netzlaufwerk"),
        (f"{DRIVE},Fahrt", "the drive", "die USB-Fahrt", "das USB-Laufwerk", "die USB-Laufwerk"),
        ("table,Tabelle,Tisch", "the table", "Im Tisch", "In der Tabelle", "Im Tabelle"),
        ("house,Haus,Hütte", "houses", "mit den Hütten", "mit den Häusern", "mit den Haus"),
        (
            "external drive,externes Laufwerk,Fahrt",
            "an external drive",
            "mit einer Fahrt",
            "mit einem externen Laufwerk",
            "einem externes",
        ),
        ("cancel,abbrechen,tilgen", "Cancel it.", "Tilgen Sie es.", "Brechen Sie es ab.", "Abbr"),
        ("cancel,abbrechen,tilgen", "to cancel", "um es zu tilgen", "um es abzubrechen", "zu ab"),
        ("cancel,abbrechen,tilgen", "cancelled", "wird getilgt", "wird abgebrochen", "abbrech"),
        ("Save,Speichern,sparen", "saved", "wird gespart", "wird gespeichert", "gespeichern"),
        ("phone,iPhone,Handy", "phones", "mit den Handys", "mit den iPhones", "iPhonem"),
        ("open,öffnen,aufmachen", "Open it.", "Machen Sie es auf.", "Öffnen Sie es.", " auf"),
    ],
)
def test_the_model_chooses_among_grammatical_wordings(rows, source, target, allowed, ruled_out):
    checked = pair(source, target)
    [finding] = review_of(rows, checked, Writer()).findings
    wordings = [text for text in offers(checked, finding) if not text.endswith(target)]
    assert allowed in wordings
    assert not any(ruled_out in text for text in wordings)


def test_a_fix_keeps_tags_and_accelerators():
    checked = pair("on the ⟦b⟧&drive⟦/b⟧", "auf der ⟦b⟧Fah&rt⟦/b⟧")
    [finding] = review_of(f"{DRIVE},Fahrt", checked, Writer()).findings
    assert "auf dem \ufffcLaufwe&rk\ufffc" in offers(checked, finding)


def test_an_approved_term_is_neither_underlined_nor_replaced():
    checked = pair("Check the drive.", "Prüfen Sie das Laufwerk.")
    assert not review_of(DRIVE, checked, replacing("Laufwerk", "Gerät")).findings
    [gap] = review_of(DRIVE, checked, replacing("(?<=Laufwerk)", "chen")).findings
    assert not gap.suggestions


@pytest.mark.parametrize(
    ("text", "fixed"), [("das Laufwerk", ["Prüfen Sie das Laufwerk."]), ("das Gerät", [])]
)
def test_a_finding_that_takes_in_an_approved_term_is_trimmed(text, fixed):
    checked = pair("Check the drive.", "Prüfen Sie die Laufwerk.")
    [finding] = review_of(DRIVE, checked, replacing("die Laufwerk", text)).findings
    assert (finding.of(checked.target), finding.message) == ("die", "“die” may be wrong here.")
    assert offers(checked, finding) == fixed


def test_a_reviewer_may_not_suggest_a_forbidden_term():
    checked = pair("a phone", "ein Fahrrad")
    [finding] = review_of(",,Handy", checked, replacing("Fahrrad", "Handy")).findings
    assert (finding.kind, finding.suggestions) == (Kind.WORD, ())


def test_a_number_inside_an_approved_term_is_not_reported():
    assert not review_of("spatial view,3D-Ansicht", pair("spatial view", "3D-Ansicht")).findings


def test_a_plain_reviewer_s_own_fix_is_taken_if_it_writes_the_term():
    checked = pair("on all drives", "auf allen Fahrten")
    review = review_of(DRIVE, checked, replacing("Fahrten", "Laufwerken"))
    assert [finding.kind for finding in review.findings] == [Kind.TERM]
    assert review.post_edit(checked.target) == "auf allen Laufwerken"
    review = review_of(DRIVE, checked, replacing("Fahrten", "Antrieben"))
    assert [offers(checked, finding) for finding in review.findings] == [["auf allen Laufwerken"]]
    assert not review.preferred_fixes()


def test_a_plain_reviewer_s_link_to_the_source_gives_the_place():
    checked = pair("Copy files to the drive.", "Kopieren Sie Dateien auf die Fahrt.")
    doubt = Finding(29, 34, Kind.WORD, 0.7, "Wrong.", source_spans=(Span(18, 23),))
    [finding] = review_of(DRIVE, checked, Scripted(lambda _: Review((doubt,)))).findings
    assert (finding.kind, finding.of(checked.target)) == (Kind.TERM, "Fahrt")


@pytest.mark.parametrize(
    ("edit", "expected"),
    [(Edit(6, 11, "Wege"), True), (Edit(0, 1, "3"), False), (Edit(2, 5, ""), False)],
)
def test_an_edit_is_harmless_if_it_leaves_numbers_and_placeholders(edit, expected):
    assert is_harmless(pair("2 {x} drives", "2 {x} Fahrt"), edit) is expected


def _text(words):
    parts = st.sampled_from([*words.split(), "%s", "⟦b⟧", "2", ",", ".", "-", "&", "_", "😋", "文"])
    gaps = st.sampled_from([" ", " ", " ", "", "-", "\n"])
    return st.lists(st.tuples(parts, gaps).map("".join), max_size=9).map("".join)


@settings(max_examples=300)
@given(
    _text("the drive drives hard cancel cancelled invalid file Files to"),
    _text("die der im zu Sie neue Fahrt Fahrten Laufwerk Datei tilgen getilgt ab krank Handy"),
    st.sampled_from([None, Writer(), replacing(r"\w+ \w+", "die Fahrt")]),
)
def test_every_fix_is_harmless_and_spares_approved_terms(source, target, reviewer):
    rows = f"{DRIVE},Fahrt\nhard drive,feste Platte\ncancel,abbrechen,tilgen\ninvalid,ungültig"
    checked = pair(source, target)
    review = review_of(f"{rows}\nfile,Datei\n,,Handy", checked, reviewer)
    for finding in review.findings:
        assert 0 <= finding.start <= finding.end <= len(checked.target)
        assert sum(fix.preferred for fix in finding.suggestions) <= 1
        if finding.kind in (Kind.TERM, Kind.WORD, Kind.OMISSION):
            assert all(is_harmless(checked, fix) for fix in finding.suggestions)
            assert not any(map(finding.overlaps, review.approved))
            for fix in finding.suggestions:
                assert not fix.safe
                for span in filter(fix.overlaps, review.approved):
                    assert span.of(checked.target)[:-2] in fix.text
