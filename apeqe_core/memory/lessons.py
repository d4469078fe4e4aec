"""What one segment teaches, as counts that can be added to a memory and taken from it again.

Taking them away counts them anew, so a change to what is counted needs a new schema version.
"""

import dataclasses
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from apeqe_core.findings import Review
from apeqe_core.memory.comparing import find_runs, small_edits, whole_edits
from apeqe_core.memory.corrections import Correction, correction_of
from apeqe_core.memory.keys import key_of
from apeqe_core.memory.varieties import Varieties
from apeqe_core.memory.verdicts import Verdict, find_verdicts
from apeqe_core.memory.wording import Sentence
from apeqe_core.pairs import Pair
from apeqe_core.spans import OBJECT, Span
from apeqe_core.text.choices import ChoiceError
from apeqe_core.text.messages import read_pair

MARGINS = ((0, 0), (1, 0), (0, 1), (1, 1))
"""The contexts of an edit: how many words to its left and to its right belong to each."""


class Triple(NamedTuple):
    source: str
    mt: str
    target: str


@dataclass(frozen=True, slots=True)
class Lesson:
    languages: Varieties
    written: Triple
    """The segment as plain text."""
    messages: tuple[Triple, ...]
    """Its running text, once for each branch of a plural or select."""
    verdicts: tuple[Verdict, ...]
    is_confirmed: bool = False
    """Whether the translator stands by all of it, rather than having mended a part."""

    @property
    def key(self) -> int:
        return lesson_key(self.languages, self.written.source, self.written.mt)


def lesson_key(languages: Varieties, source: str, mt: str) -> int:
    return key_of("lesson", *languages, source, mt)


class Example(NamedTuple):
    """Where in a lesson a correction was made."""

    correction: Correction
    message: int
    start: int


@dataclass(slots=True)
class Tally:
    in_mt: Counter[int] = field(default_factory=Counter)
    in_final: Counter[int] = field(default_factory=Counter)
    """How often each context stood in the MT, and in the translator's own text."""
    made: Counter[tuple[int, int, Correction]] = field(default_factory=Counter)
    """By context, the words from its start to the edit, and the correction."""
    examples: set[Example] = field(default_factory=set)


def make_lesson(
    pair: Pair, target: str, offered: Review | None, is_confirmed: bool = True
) -> Lesson:
    verdicts = find_verdicts(pair, offered, target) if offered else ()
    written = Triple(pair.source, pair.target, target)
    return Lesson(Varieties.of(pair), written, _running_text(pair, target), verdicts, is_confirmed)


def _running_text(pair: Pair, target: str) -> tuple[Triple, ...]:
    fitting = (t for t in (pair.target_tags, pair.source_tags) if len(t) == target.count(OBJECT))
    final = dataclasses.replace(pair, target=target, target_tags=next(fitting, ()))
    try:
        before, after = read_pair(pair), read_pair(final)
    except ChoiceError:
        return ()
    if len(before) != len(after):
        return ()
    triples = (
        Triple(old.source.text, old.target.text, new.target.text)
        for old, new in zip(before, after, strict=True)
    )
    return tuple(dict.fromkeys(filter(all, triples)))


def contexts(sentence: Sentence, words: Span) -> Iterator[tuple[int, int]]:
    """The key and the left margin of each phrase that holds these words."""
    for left, right in MARGINS:
        if key := sentence.phrases.get((words.start - left, words.end + right)):
            yield key, left


def count(lesson: Lesson) -> Tally:
    tally = Tally()
    for index, message in enumerate(lesson.messages):
        mt = Sentence(message.source, message.mt, lesson.languages)
        final = Sentence(message.source, message.target, lesson.languages)
        if not (mt.is_too_long or final.is_too_long):
            tally.in_mt.update([mt.key, *_keys(mt)])
            tally.in_final.update([final.key, *_keys(final)])
            _count_edits(tally, index, mt, final)
    return tally


def _keys(sentence: Sentence) -> list[int]:
    cued = (key for keys in sentence.cued.values() for key in keys.values())
    return [*sentence.phrases.values(), *cued]


def _count_edits(tally: Tally, message: int, mt: Sentence, final: Sentence) -> None:
    runs = find_runs(mt.target, final.target)
    for change in whole_edits(mt.target, final.target, runs):
        correction = correction_of(mt.target, change.old, final.target, change.new)
        tally.made[mt.key, change.old.start, correction] += 1
    for change in small_edits(mt.target, final.target, runs):
        words = change.old
        correction = correction_of(mt.target, words, final.target, change.new)
        tally.examples.add(Example(correction, message, words.start))
        for key, margin in contexts(mt, words):
            tally.made[key, margin, correction] += 1
        for key in mt.cued.get(words.start, {}).values() if correction.length == 1 else ():
            tally.made[key, 0, correction] += 1
