"""Lessons, corrections and verdicts as the JSON that the database holds."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from apeqe_core.memory.corrections import Correction
from apeqe_core.memory.database import Damaged
from apeqe_core.memory.keys import key_of
from apeqe_core.memory.lessons import Lesson, Triple
from apeqe_core.memory.varieties import Varieties
from apeqe_core.memory.verdicts import Verdict


def dumped(value: Sequence[object]) -> str:
    """A lone surrogate, which an editor may send and UTF-8 cannot hold, stays an escape."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode("utf-8", "backslashreplace").decode("utf-8")


def dump_lesson(lesson: Lesson) -> str:
    texts = [lesson.languages, lesson.written, lesson.messages]
    return dumped([*texts, lesson.verdicts, lesson.is_confirmed])


def load_lesson(text: str) -> Lesson:
    with _sound():
        languages, written, messages, verdicts, *is_confirmed = json.loads(text)
        return Lesson(
            Varieties(*languages),
            Triple(*written),
            tuple(Triple(*message) for message in messages),
            tuple(Verdict(*verdict) for verdict in verdicts),
            *is_confirmed,
        )


def load_verdicts(text: str) -> list[Verdict]:
    with _sound():
        return [Verdict(*verdict) for verdict in json.loads(text)]


@lru_cache(maxsize=2**12)
def load_correction(text: str) -> Correction:
    with _sound():
        return Correction(*json.loads(text))


def correction_key(languages: Varieties, correction: Correction) -> int:
    return key_of("correction", *languages, *correction)


@contextmanager
def _sound() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError) as error:
        raise Damaged from error
