"""The paper's way: post-edit the whole target, and lay the result over the original text."""

import re
from collections.abc import Sequence
from itertools import pairwise

from apeqe_core.alignment import changes
from apeqe_core.neural.ape.candidates import BEAM_WIDTH
from apeqe_core.neural.ape.ensemble import Ensemble
from apeqe_core.neural.backbones.protocols import TranslatorTokeniser
from apeqe_core.neural.decoding.beam_search import Goal, Hypothesis
from apeqe_core.neural.decoding.cache import EncoderOutput
from apeqe_core.neural.decoding.fixed_search import search
from apeqe_core.neural.sentence import STAND_IN, Sentence
from apeqe_core.reviewer import ShouldStop, never
from apeqe_core.spans import OBJECT, Edit, Span

_TOKEN = re.compile(r"\S+")


def post_edit(
    ensemble: Ensemble,
    sentences: Sequence[Sentence],
    encodings: Sequence[EncoderOutput],
    should_stop: ShouldStop = never,
    width: int = BEAM_WIDTH,
) -> list[list[Hypothesis]]:
    """Each sentence's beam, the best first."""
    state = ensemble.start(encodings, [()] * len(sentences))
    goals = [Goal(max(len(s.source.ids), len(s.target.ids)) * 3 // 2 + 10) for s in sentences]
    return search(state, goals, width, should_stop)


def rewrite(
    sentence: Sentence, pieces: Sequence[int], tokeniser: TranslatorTokeniser
) -> list[Edit]:
    """The edits that turn a tokenised target into the hypothesis.

    What the model cannot read stays where it is, and so does a run of words that holds a stand-in.
    """
    text, view = sentence.passage.target, sentence.target.view
    old = [Span(*match.span()) for match in _TOKEN.finditer(view)]
    new = _spell([piece for piece in pieces if piece != tokeniser.end], tokeniser).split()
    seen = [_spell(tokeniser.encode(span.of(view)).ids, tokeniser) for span in old]
    written = dict(zip(seen, (span.of(text) for span in old), strict=True))
    edits = []
    for change in changes(seen, new):
        words = [
            written.get(w) or _guess(w, tokeniser) for w in new[change.new.start : change.new.end]
        ]
        edit = _replacing(change.old, old, words, text)
        has_stand_in = OBJECT in text and (OBJECT in edit.of(text) + edit.text or STAND_IN in words)
        if not has_stand_in and edit.text != edit.of(text):
            edits.append(edit)
    return edits


def _spell(pieces: Sequence[int], tokeniser: TranslatorTokeniser) -> str:
    return "".join(tokeniser.spell(pieces)).strip()


def _guess(word: str, tokeniser: TranslatorTokeniser) -> str:
    """Fills in the capital that makes the most familiar word."""
    if OBJECT not in word:
        return word
    guesses = [word.replace(OBJECT, capital) for capital in tokeniser.missing_capitals]
    return min(guesses, key=lambda guess: len(tokeniser.encode(guess.lower()).ids))


def _replacing(run: Span, tokens: Sequence[Span], words: Sequence[str], text: str) -> Edit:
    """Puts `words` in place of a run of `tokens`, and keeps the unread symbols among those."""
    own = tokens[run.start : run.end]
    if not own:
        if run.start:
            end = tokens[run.start - 1].end
            return Edit(end, end, "".join(f" {word}" for word in words))
        return Edit(0, 0, "".join(f"{word} " for word in words))
    unread = [text[a.end : b.start].strip() for a, b in pairwise(own)]
    replacement = " ".join(filter(None, [*words, *unread]))
    start, end = own[0].start, own[-1].end
    if not replacement:
        start, end = (
            (start - 1, end)
            if text[:start].endswith(" ")
            else (start, end + text.startswith(" ", end))
        )
    return Edit(start, end, replacement)
