import pytest
import torch

from apeqe_core.neural.estimate import LIKELY_EDIT, ErrorProbabilities, Estimate, Highlight
from apeqe_core.neural.sentence import Pieces, Sentence, Word
from apeqe_core.neural.suggestions.verifier import Comparison
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Edit, Span, apply_edits
from apeqe_core.text.words import word_spans

DICTIONARY = {"open": "öffnen", "drive": "Laufwerk", "today": "heute", "not": "nicht"}


def estimate(source, target, doubted=(), rule=""):
    """It links words by the dictionary, and doubts those that it is told to."""
    ours, theirs = (
        tuple(Word(s.start, s.end, Span(0, 0), True) for s in word_spans(text))
        for text in (target, source)
    )
    nothing = Pieces("", (), ())
    sentence = Sentence(Passage(source, target), nothing, nothing, theirs, ours)
    doubts = [0.9 if word.of(target) in doubted else 0.1 for word in ours]
    links = [[float(DICTIONARY.get(v.of(source)) == w.of(target)) for v in theirs] for w in ours]
    found = [Highlight(Span(n, n + 1), p, rule=rule) for n, p in enumerate(doubts) if p > 0.5]
    return Estimate(
        sentence,
        ErrorProbabilities(doubts, []),
        torch.tensor([*links, [0.0] * len(theirs)]),
        found,
        0.0,
        doubts=[0.1] * len(theirs) + doubts,
    )


def compare(source, target, old, new, doubted, still_doubted=(), rule=""):
    edit = Edit(start := target.index(old), start + len(old), new)
    before = estimate(source, target, [doubted], rule)
    after = estimate(source, apply_edits(target, [edit]), still_doubted, rule)
    return Comparison(before, after, before.highlights[0], edit)


@pytest.mark.parametrize("rule", ["", LIKELY_EDIT])
def test_the_doubt_must_fall(rule):
    case = "open drive", "Fahrt öffnen", "Fahrt"
    assert compare(*case, "Laufwerk", "Fahrt", rule=rule).lowers_doubt()
    assert not compare(*case, "Reise", "Fahrt", ["Reise"], rule).lowers_doubt()


def test_no_other_word_may_become_doubted():
    case = "open drive today", "Fahrt heute öffnen", "Fahrt", "das Laufwerk", "Fahrt"
    assert compare(*case, ["öffnen"]).raises_doubt()
    assert not compare(*case, ["Laufwerk"]).raises_doubt()


@pytest.mark.parametrize(
    ("source", "target", "old", "new", "lacks"),
    [
        ("open drive today", "Laufwerk heute öffnen", " heute", "", True),
        ("open drive", "Laufwerk heute öffnen", " heute", "", False),
        ("not open today", "heute nicht öffnen", "nicht", "gern", True),
        ("open today", "heute nicht öffnen", "nicht", "gern", False),
        ("open today", "heute öffnen", "öffnen", "nicht öffnen", True),
        ("not open today", "heute öffnen", "öffnen", "nicht öffnen", False),
        ("invalid today", "heute gültig", "gültig", "nicht gültig", False),
    ],
)
def test_a_deletion_or_a_negation_needs_the_source_on_its_side(source, target, old, new, lacks):
    assert compare(source, target, old, new, old.strip()).lacks_evidence(("en", "de")) is lacks
