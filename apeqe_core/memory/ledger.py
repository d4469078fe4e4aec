"""Writes to a memory. Every count is a sum over its lessons and dismissals, in any order."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence

from apeqe_core.memory.lessons import Lesson, Tally, count, lesson_key
from apeqe_core.memory.rows import correction_key, dump_lesson, dumped, load_lesson, load_verdicts
from apeqe_core.memory.verdicts import Verdict

_TABLES = "languages lessons contexts corrections edits examples offers dismissals confirmations"


class Ledger:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def teach(self, lesson: Lesson, tally: Tally) -> None:
        self.unteach(lesson.key)
        insert = "INSERT INTO lessons (key, json) VALUES (?, ?)"
        number = self._db.execute(insert, (lesson.key, dump_lesson(lesson))).lastrowid
        assert number is not None
        self._book(lesson, tally, 1)
        self._db.executemany(
            "INSERT INTO examples VALUES (?, ?, ?, ?)", _examples(lesson, tally, number)
        )
        if lesson.is_confirmed:
            self._db.execute(
                "INSERT INTO confirmations VALUES (?, ?)", _confirmation(lesson, number)
            )

    def unteach(self, key: int) -> None:
        for number, text in self._take("lessons", key):
            lesson = load_lesson(text)
            tally = count(lesson)
            self._book(lesson, tally, -1)
            self._db.executemany(
                "DELETE FROM examples WHERE (correction, lesson, message, start) = (?, ?, ?, ?)",
                _examples(lesson, tally, number),
            )
            self._db.execute(
                "DELETE FROM confirmations WHERE (key, lesson) = (?, ?)",
                _confirmation(lesson, number),
            )

    def dismiss(self, key: int, refusals: Sequence[Verdict]) -> None:
        insert = "INSERT OR IGNORE INTO dismissals VALUES (?, ?)"
        if self._db.execute(insert, (key, dumped(refusals))).rowcount:
            self._book_verdicts(refusals, 1)

    def undismiss(self, key: int) -> None:
        for _, text in self._take("dismissals", key):
            self._book_verdicts(load_verdicts(text), -1)

    def undismiss_all(self) -> int:
        keys = self._db.execute("SELECT key FROM dismissals").fetchall()
        for (key,) in keys:
            self.undismiss(key)
        return len(keys)

    def clear(self) -> None:
        for table in _TABLES.split():
            self._db.execute(f"DELETE FROM {table}")

    def _take(self, table: str, key: int) -> list[tuple[int, str]]:
        """Deletes the row of a key, if there is one, and gives its number and its JSON."""
        rows = self._db.execute(f"SELECT rowid, json FROM {table} WHERE key = ?", (key,)).fetchall()
        self._db.execute(f"DELETE FROM {table} WHERE key = ?", (key,))
        return rows

    def _book(self, lesson: Lesson, tally: Tally, sign: int) -> None:
        languages = lesson.languages
        self._add("languages", "source, target", "lessons", [(*languages, sign)])
        self._add(
            "contexts",
            "key",
            "in_mt, in_final",
            [
                (key, sign * tally.in_mt.get(key, 0), sign * tally.in_final.get(key, 0))
                for key in sorted(tally.in_mt.keys() | tally.in_final.keys())
            ],
        )
        uses = Counter(correction for _, _, correction in tally.made)
        keys = {correction: correction_key(languages, correction) for correction in uses}
        self._add(
            "corrections",
            "key, json",
            "uses",
            [(keys[each], dumped(each), sign * times) for each, times in uses.items()],
        )
        self._add(
            "edits",
            "context, margin, correction",
            "made",
            [
                (context, margin, keys[correction], sign * times)
                for (context, margin, correction), times in tally.made.items()
            ],
        )
        self._book_verdicts(lesson.verdicts, sign)

    def _book_verdicts(self, verdicts: Iterable[Verdict], sign: int) -> None:
        rows = [(key, sign, sign * taken) for key, taken in verdicts]
        self._add("offers", "key", "offered, taken", rows)

    def _add(self, table: str, keys: str, counts: str, rows: Sequence[Sequence[int | str]]) -> None:
        """Adds to the counts of rows, and deletes those that then count nothing."""
        if not rows:
            return
        names, width = counts.split(", "), len(keys.split(", "))
        sums = ", ".join(f"{name} = {name} + excluded.{name}" for name in names)
        self._db.executemany(
            f"INSERT INTO {table} ({keys}, {counts}) VALUES ({_marks(width + len(names))}) "
            f"ON CONFLICT ({keys}) DO UPDATE SET {sums}",
            rows,
        )
        if sum(map(int, rows[0][width:])) < 0:
            empty = " AND ".join(f"{name} <= 0" for name in names)
            self._db.executemany(
                f"DELETE FROM {table} WHERE ({keys}) = ({_marks(width)}) AND {empty}",
                [row[:width] for row in rows],
            )


def _marks(number: int) -> str:
    return ", ".join("?" * number)


def _confirmation(lesson: Lesson, number: int) -> tuple[int, int]:
    """Under the key that its text would have as MT."""
    return lesson_key(lesson.languages, lesson.written.source, lesson.written.target), number


def _examples(lesson: Lesson, tally: Tally, number: int) -> list[tuple[int, int, int, int]]:
    return [
        (correction_key(lesson.languages, correction), number, message, start)
        for correction, message, start in tally.examples
    ]
