"""Whether a correction can stand by itself in another sentence."""

import unicodedata

from apeqe_core.memory.corrections import Correction
from apeqe_core.memory.function_words import content_words, is_function_word
from apeqe_core.memory.records import Records
from apeqe_core.memory.support import Site
from apeqe_core.memory.wording import Sentence, Wording
from apeqe_core.spans import Edit, apply_edits

_PAIRED = ("Ps", "Pe", "Pi", "Pf")


def is_only_function_words(site: Site, correction: Correction) -> bool:
    """Whether nothing changes but articles, marks and the like, which follow their sentence."""
    target = site.sentence.target
    old, new = target.text_of(site.words), correction.new
    before, after = (content_words(text, target.language) for text in (old, new))
    return before == after and not (before and old.casefold() == new.casefold())


def unpairs(correction: Correction) -> bool:
    """Whether it adds or drops a bracket or a quotation mark, whose partner may stand anywhere."""
    old, new = (
        sum(c == '"' or unicodedata.category(c) in _PAIRED for c in text)
        for text in (correction.old, correction.new)
    )
    return (old - new) % 2 == 1


def is_made_already(site: Site, correction: Correction) -> bool:
    """As in `Acme Cloud`, for `Cloud` to `Acme Cloud`."""
    target = site.sentence.target
    new = Wording(correction.new, target.language).folded
    starts = range(max(0, site.words.end - len(new)), site.words.start + 1)
    is_longer = len(new) > correction.length
    return is_longer and any(target.folded[at : at + len(new)] == new for at in starts)


def is_attested(site: Site, edit: Edit, records: Records) -> bool:
    """Whether the translator has written a new ending or order among these same neighbours.

    One that changed along with its noun is not: the old noun never stood beside it.
    """
    sentence, (start, end) = site.sentence, (site.words.start, site.words.end)
    fixed = Sentence("", apply_edits(sentence.target.text, [edit]), sentence.languages)
    end += len(fixed.target) - len(sentence.target)
    following = fixed.target.words[end : end + 1]
    is_anchored = following and not is_function_word(following[0], fixed.target.language)
    key = fixed.phrases.get((start if is_anchored else start - 1, end + 1))
    return key is not None and any(met.in_final for met in records.contexts([key]).values())
