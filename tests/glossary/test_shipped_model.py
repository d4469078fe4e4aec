import pytest

from apeqe_core.errors import Stopped
from apeqe_core.models import find_bundle
from apeqe_core.neural.loading import load_reviewer
from apeqe_core.reviewer import Demand, Passage, ReviewOptions
from apeqe_core.spans import Edit, Span
from tests.glossary.terms import offers, review_of, term_findings
from tests.scripted import pair

DRIVE = "drive,Laufwerk"


@pytest.fixture(scope="module")
def shipped(model_dir):
    return load_reviewer(find_bundle("en", "de"))


@pytest.mark.parametrize(
    ("source", "target", "underlined", "fixed"),
    [
        ("on all network drives", "auf allen Fahrten", "Fahrten", "auf allen Laufwerken"),
        (
            "Copy the file to the drive.",
            "Kopieren Sie die Datei auf die Fahrt.",
            "Fahrt",
            "Kopieren Sie die Datei auf das Laufwerk.",
        ),
    ],
)
def test_a_missing_term_is_found_and_written_in_its_form(
    shipped, source, target, underlined, fixed
):
    checked = pair(source, target)
    [finding] = term_findings(review_of(DRIVE, checked, shipped))
    assert (finding.of(target), offers(checked, finding)[0]) == (underlined, fixed)
    assert finding.suggestions[0].preferred

    [finding] = term_findings(review_of(DRIVE, checked, shipped, suggest=False))
    assert finding.of(target) == underlined
    assert offers(checked, finding) == [fixed]
    assert not finding.suggestions[0].preferred


def test_the_glossary_outranks_the_model(shipped):
    checked = pair("Enter your password.", "Geben Sie Ihr Fahrrad ein.")
    assert review_of(DRIVE, checked, shipped).findings
    review = review_of("password,Fahrrad", checked, shipped)
    assert not any(finding.overlaps(Span(14, 21)) for finding in review.findings)
    assert "Fahrrad" in review.post_edit(checked.target)


def test_writing_a_term_can_be_stopped_between_passes(shipped):
    place = Span(4, 9)
    wordings = [Edit(4, 9, "Laufwerk")]
    demand = Demand(Passage("the drive", "die Fahrt"), place, (place,), True, lambda _: wordings)
    answers = iter([False, True])
    with pytest.raises(Stopped):
        shipped.write_terms([demand], ReviewOptions(), lambda: next(answers))
