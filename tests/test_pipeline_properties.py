"""Whatever a model suggests, on whatever text, nothing protected changes."""

import random
import re
import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from apeqe_core.findings import Review
from apeqe_core.spans import OBJECT, Span, apply_edits
from apeqe_core.text.words import word_spans
from tests.scripted import Scripted, doubt, pair, review_of

_WORDS = ["die", "Fahrt", "Größe", "Gro\u0308ße", "E-Mail", "😋", "Ende.", "und,", "語"]
_PROTECTED = [
    *["%s", "%1$d", "%(n)s", "{name}", "{{ x }}", "${x}", "https://example.org/a", "a@example.org"],
    *["<b>", "</b>", '<a href="x">', "<br/>", "&nbsp;", "&quot;", "(&F)", OBJECT, "\n", "&"],
    *["{n, plural, one {", "} other {", "}}", "#"],
]
_FIND_PROTECTED = re.compile("|".join(map(re.escape, _PROTECTED)))
_CHUNKS = [
    *_WORDS * 3,
    *_PROTECTED[:15],
    *["⟦=x⟧", "⟦g⟧fett⟦/g⟧", "Spa⟦=x⟧ren", "<b>Wo</b>rt", "&Datei", "Spa&ren", "eins\nzwei"],
    "{n, plural, one {die Fahrt} other {# Fahrten}}",
]
_OFFERS = ["", "das", "Laufwerk", "das neue Ziel", ", ", " ", "%", "{", "}", "<", "'", "&", OBJECT]


def _careless(seed):
    """Rewrites random stretches of words. Half of the time it keeps their objects."""
    chance = random.Random(seed)

    def judge(passage):
        edges = sorted({at for word in word_spans(passage.target) for at in (word.start, word.end)})
        first = chance.randrange(len(edges))
        span = Span(edges[first], chance.choice(edges[first : first + 7]))
        kept = span.of(passage.target).count(OBJECT) * chance.randrange(2)
        text = OBJECT.join(chance.choice(_OFFERS) for _ in range(kept + 1))
        return Review((doubt(span.start, span.end, text),))

    return Scripted(judge)


def _protected(text):
    """An ampersand before a space or a brace that stands alone may be a suggestion's own."""
    return [found for found in _FIND_PROTECTED.findall(text) if found not in ("&", "}}")]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(_CHUNKS), min_size=1, max_size=10), st.integers())
def test_no_suggestion_alters_anything_protected(chunks, seed):
    checked = pair(" ".join(chunks), " ".join(chunks))
    before = checked.target
    review = review_of(checked, _careless(seed))
    offers = [fix for finding in review.findings for fix in finding.suggestions]
    for after in [*(apply_edits(before, [fix]) for fix in offers), review.post_edit(before)]:
        assert _protected(after) == _protected(before)
        assert len(re.findall(r"&\w", after)) >= len(re.findall(r"&\w", before))


_SCRAPS = st.lists(
    st.sampled_from([*_PROTECTED, *_WORDS, *"%{}<>&_~|$#'`\\ .,:19", "⟦=x⟧", "\u00ad", "\u0308"])
    | st.text(max_size=3),
    max_size=14,
).map("".join)


@settings(max_examples=400)
@given(_SCRAPS, _SCRAPS, st.integers())
def test_any_text_gets_a_sound_review(source, target, seed):
    checked, reviewer = pair(source, target), _careless(seed)
    review = review_of(checked, reviewer)
    for finding in review.findings:
        assert 0 <= finding.start <= finding.end <= len(checked.target)
        assert all(0 <= s.start <= s.end <= len(checked.source) for s in finding.source_spans)
    assert review.post_edit(checked.target).count(OBJECT) == checked.target.count(OBJECT)
    assert 0 <= review.score <= 1
    for passage in reviewer.seen:
        assert passage.target == " ".join(passage.target.split()) != ""
        assert unicodedata.is_normalized("NFC", passage.target)


@given(_SCRAPS)
def test_the_rules_find_nothing_in_a_copy(text):
    assert review_of(pair(text, text)).findings == ()
