"""A memory as a person reads it: its corrections, and the segments that mention something."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from apeqe_core.memory.comparing import find_runs, small_edits
from apeqe_core.memory.function_words import content_words
from apeqe_core.memory.lessons import Lesson
from apeqe_core.memory.varieties import Varieties
from apeqe_core.memory.wording import MAX_WORDS, Wording


class Habit(NamedTuple):
    languages: Varieties
    old: str
    new: str
    times: int


def habits(lessons: Iterable[Lesson]) -> list[Habit]:
    """The small corrections, the most frequent first. Of equals, the latest is first."""
    times: dict[tuple[Varieties, str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    for lesson in lessons:
        for message in lesson.messages:
            mt, final = (Wording(text, lesson.languages.target) for text in message[1:])
            if max(len(mt), len(final)) > MAX_WORDS:
                continue
            for change in small_edits(mt, final, find_runs(mt, final)):
                old, new = mt.text_of(change.old), final.text_of(change.new)
                language = lesson.languages.target
                if content_words(old, language) or content_words(new, language):
                    times[lesson.languages, old.casefold(), new.casefold()][old, new] += 1
    found = [
        Habit(languages, *forms.most_common(1)[0][0], forms.total())
        for (languages, _, _), forms in reversed(times.items())
    ]
    return sorted(found, key=lambda habit: -habit.times)


def mentioning(lessons: Iterable[Lesson], text: str) -> list[Lesson]:
    """Those whose source, MT or target holds the text, in any case."""
    wanted = _folded(text)
    return [
        lesson
        for lesson in lessons
        if any(wanted in _folded(part) for t in (lesson.written, *lesson.messages) for part in t)
    ]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
