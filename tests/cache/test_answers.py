from dataclasses import replace

import pytest

import apeqe_core
from apeqe_core.cache import ModelCache, NeedsModel, Store
from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.models import find_bundle
from apeqe_core.pipeline import check_pairs
from apeqe_core.reviewer import Device, Placement, ReviewOptions, Sensitivity, Tagger, never
from apeqe_core.spans import Span
from tests.glossary.terms import glossary
from tests.scripted import pair

BUNDLE = find_bundle("en", "de")
DRIVE = pair("Open the drive.", "Öffnen Sie die Fahrt.")
FULL, UNDERLINES = ReviewOptions(), ReviewOptions(suggest=False)


class Model:
    """Doubts the first word, and writes a term in its last wording."""

    name = "scripted"

    def __init__(self):
        self.seen = []

    def review(self, passages, options, should_stop=never):
        self.seen += [passage.target for passage in passages]
        fixes = (Suggestion(0, 6, "„Lesen“", True),) if options.suggest else ()
        finding = Finding(0, 6, Kind.WORD, 1 / 3, "“Öffnen”?", fixes, (Span(0, 4),))
        return [Review((finding,), 0.1) for _ in passages]

    def write_terms(self, demands, options, should_stop=never):
        edits = [demand.wordings(demand.places[-1])[-1] for demand in demands]
        return [
            Placement(demand.places[-1], (Suggestion(edit.start, edit.end, edit.text, True),))
            for demand, edit in zip(demands, edits, strict=True)
        ]


def cache(bundle=BUNDLE, device=Device.CPU):
    return ModelCache(Store(), bundle, device)


def recall(checked, options, terms=None, **model):
    try:
        return check_pairs([checked], cache(**model).alone(), options, glossary=terms)[0]
    except NeedsModel:
        return None


def check(checked=DRIVE, options=FULL, terms=None, model=None):
    return check_pairs([checked], cache().around(model or Model()), options, glossary=terms)[0]


def test_what_is_recalled_is_what_the_model_said():
    assert recall(DRIVE, FULL) is None
    assert check() == recall(DRIVE, FULL) == check_pairs([DRIVE], Model())[0]


def test_the_model_is_asked_only_what_is_new():
    check()
    other, model = replace(DRIVE, target="Öffnen Sie es."), Model()
    reviews = check_pairs([other, DRIVE], cache().around(model))
    assert (reviews, model.seen) == (check_pairs([other, DRIVE], Model()), [other.target])


def test_suggestions_serve_for_underlines_but_not_the_other_way():
    underlined = check(options=UNDERLINES)
    assert (recall(DRIVE, UNDERLINES), recall(DRIVE, FULL)) == (underlined, None)
    complete = check()
    assert check(options=UNDERLINES) == underlined
    assert recall(DRIVE, FULL) == complete != underlined


@pytest.mark.parametrize(
    "options", [ReviewOptions(Sensitivity.HIGH), ReviewOptions(tagger=Tagger.APE)]
)
def test_other_options_ask_again(options):
    check()
    assert recall(DRIVE, options) is None


def test_another_source_model_device_or_version_asks_again(monkeypatch):
    check()
    assert recall(replace(DRIVE, source="Open the ride."), FULL) is None
    reranker = replace(BUNDLE.manifest.reranker, prefer_from=0.123)
    retuned = replace(BUNDLE, manifest=replace(BUNDLE.manifest, reranker=reranker))
    assert recall(DRIVE, FULL, bundle=retuned) is None
    assert recall(DRIVE, FULL, device=Device.CUDA) is None
    monkeypatch.setattr(apeqe_core, "__version__", "99")
    assert recall(DRIVE, FULL) is None


def test_the_glossary_applies_to_what_is_recalled():
    assert check().findings
    assert recall(DRIVE, FULL, glossary("open,öffnen\ndrive,Fahrt")).findings == ()


def test_a_written_term_is_recalled_until_the_glossary_has_another():
    first, second = glossary("drive,Laufwerk"), glossary("drive,Antrieb")
    review = check(terms=first)
    assert "Laufwerk" in review.post_edit(DRIVE.target)
    assert recall(DRIVE, FULL, first) == review
    assert recall(DRIVE, FULL, second) is None
    assert "Antrieb" in check(terms=second).post_edit(DRIVE.target)
