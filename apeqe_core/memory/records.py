"""Reads a memory. What a segment needs is looked up by key, however much has been learnt."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from apeqe_core.memory.corrections import Correction
from apeqe_core.memory.database import Damaged, version_of
from apeqe_core.memory.lessons import Lesson, lesson_key
from apeqe_core.memory.rows import correction_key, load_correction, load_lesson
from apeqe_core.memory.varieties import Varieties
from apeqe_core.memory.wording import Sentence

_PRECEDENTS = 3
_RARE = 6
"""An edit that is made in fewer than one in so many of a context's cases is not looked at."""

_EDITS = f"""
SELECT context, margin, made, json FROM (
    SELECT edits.* FROM json_each(:fresh) CROSS JOIN edits ON context = value
    UNION ALL
    SELECT edits.* FROM json_each(:common) CROSS JOIN contexts ON contexts.key = value
    CROSS JOIN edits INDEXED BY repeated_edits
    ON context = value AND made > 1 AND made >= (in_mt + {_RARE - 1}) / {_RARE}
) CROSS JOIN corrections ON corrections.key = correction
"""


class Met(NamedTuple):
    in_mt: int
    in_final: int


class Made(NamedTuple):
    context: int
    margin: int
    times: int
    correction: Correction


class Precedent(NamedTuple):
    """Where a correction was made."""

    sentence: Sentence
    """With the MT."""
    start: int
    """The index of its first word there."""
    final: str


class Record(NamedTuple):
    offered: int
    taken: int


class Records:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def revision(self) -> int:
        row = self._db.execute("SELECT revision FROM state").fetchone()
        if row is None:
            raise Damaged
        return int(row[0])

    def languages(self) -> dict[Varieties, int]:
        """With the number of lessons in each pair."""
        rows = self._db.execute("SELECT source, target, lessons FROM languages")
        return {Varieties(source, target): lessons for source, target, lessons in rows}

    def serving(self, text: Varieties) -> list[Varieties]:
        """The language pairs whose lessons bear on a text."""
        return [each for each in self.languages() if each.serve(text)]

    def contexts(self, keys: Iterable[int]) -> dict[int, Met]:
        rows = self._among("SELECT key, in_mt, in_final FROM contexts", keys)
        return {key: Met(in_mt, in_final) for key, in_mt, in_final in rows}

    def edits(self, contexts: dict[int, Met]) -> list[Made]:
        keys = {
            "fresh": json.dumps([key for key, met in contexts.items() if 0 < met.in_mt <= _RARE]),
            "common": json.dumps([key for key, met in contexts.items() if met.in_mt > _RARE]),
        }
        return [
            Made(context, margin, made, load_correction(text))
            for context, margin, made, text in self._db.execute(_EDITS, keys)
        ]

    def precedents(self, languages: Varieties, correction: Correction) -> list[Precedent]:
        """The latest few."""
        rows = self._db.execute(
            "SELECT json, message, start FROM examples CROSS JOIN lessons ON id = lesson "
            "WHERE correction = ? ORDER BY lesson DESC LIMIT ?",
            (correction_key(languages, correction), _PRECEDENTS),
        )
        found = ((load_lesson(text).messages[message], start) for text, message, start in rows)
        return [
            Precedent(Sentence(each.source, each.mt, languages), start, each.target)
            for each, start in found
        ]

    def corrections_to(self, word: str) -> list[Correction]:
        """In any language. It takes a pass over all corrections, and may give some without it."""
        rows = self._db.execute(
            "SELECT DISTINCT json FROM corrections WHERE instr(json, ?) OR instr(json, ?)",
            (word[1:] or word, word.lower()),
        )
        return [load_correction(text) for (text,) in rows]

    def is_confirmed(self, languages: Varieties, source: str, target: str) -> bool:
        """Whether the translator confirmed this very text, and has not corrected it since."""
        if version_of(self._db) < 2:
            return False
        query = (
            "SELECT 1 FROM confirmations WHERE key = :key "
            "AND lesson >= coalesce((SELECT id FROM lessons WHERE key = :key), 0)"
        )
        key = lesson_key(languages, source, target)
        return self._db.execute(query, {"key": key}).fetchone() is not None

    def age(self, languages: Varieties, correction: Correction) -> int:
        """About how many segments have been learnt since it was last made."""
        (age,) = self._db.execute(
            "SELECT (SELECT max(id) FROM lessons) - max(lesson) FROM examples WHERE correction = ?",
            (correction_key(languages, correction),),
        ).fetchone()
        return int(age or 0)

    def offers(self, keys: Iterable[int]) -> dict[int, Record]:
        rows = self._among("SELECT key, offered, taken FROM offers", keys)
        return {key: Record(offered, taken) for key, offered, taken in rows}

    def dismissed(self, keys: Iterable[int]) -> set[int]:
        return {key for (key,) in self._among("SELECT key FROM dismissals", keys)}

    def count_dismissals(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM dismissals").fetchone()[0])

    def lesson(self, key: int) -> Lesson | None:
        row = self._db.execute("SELECT json FROM lessons WHERE key = ?", (key,)).fetchone()
        return load_lesson(row[0]) if row else None

    def lessons(self) -> Iterator[Lesson]:
        """The oldest first."""
        rows = self._db.execute("SELECT json FROM lessons ORDER BY id")
        return (load_lesson(text) for (text,) in rows)

    def _among(self, select: str, keys: Iterable[int]) -> sqlite3.Cursor:
        query = f"{select} WHERE key IN (SELECT value FROM json_each(?))"
        return self._db.execute(query, (json.dumps(list(keys)),))
