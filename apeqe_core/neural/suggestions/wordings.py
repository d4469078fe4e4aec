"""Which proposals are worth showing to someone who has asked for other words."""

from collections.abc import Iterator, Sequence

from apeqe_core.morphology.lexicon import lemma
from apeqe_core.neural.ape.candidates import answers
from apeqe_core.neural.sentence import Sentence
from apeqe_core.neural.suggestions.proposals import Proposal, forms_beyond, words_beyond
from apeqe_core.spans import Edit, Span

_MOST_LAG = 6.0
"""In nats, behind the best other wording."""


def other_wordings(
    proposed: Sequence[Proposal], place: Span, sentence: Sentence, language: str
) -> Iterator[Edit]:
    """Each with words of its own. Another form of the same ones would seldom suit the sentence."""

    def lemmas(text: str) -> frozenset[str]:
        return frozenset((lemma(word, language) or word).lower() for word in text.split())

    target, best = sentence.passage.target, None
    seen: list[frozenset[str]] = []
    for one in proposed:
        edit = one.edit
        new = lemmas(edit.text) - lemmas(edit.of(target))
        is_local = words_beyond(edit, place, sentence) == forms_beyond(edit, place, sentence)
        if answers(edit, place) and is_local and (new or one.merit > 0) and new not in seen:
            best = one.merit if best is None else best
            if one.merit >= min(best, 0) - _MOST_LAG:
                seen.append(new)
                yield edit
