"""A project's or a client's memory."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from apeqe_core.findings import Finding, Review
from apeqe_core.glossary import Glossary
from apeqe_core.memory.advice import advise
from apeqe_core.memory.database import Database
from apeqe_core.memory.dismissals import dismissal_key
from apeqe_core.memory.ledger import Ledger
from apeqe_core.memory.lessons import Lesson, count, make_lesson
from apeqe_core.memory.records import Records
from apeqe_core.memory.varieties import Varieties
from apeqe_core.memory.verdicts import refusals
from apeqe_core.pairs import Pair
from apeqe_core.paths import memory_file
from apeqe_core.settings import Settings

_LESSONS_PER_WRITE = 200
"""Few enough that another process need not wait long for its turn."""


def open_memory(settings: Settings) -> "Memory | None":
    """None if it is switched off. Creates nothing. Raises `StoreError` if it is unusable."""
    if settings.memory is None:
        return None
    memory = Memory(memory_file(settings.memory))
    memory.revision()
    return memory


def memory_names() -> list[str]:
    pattern = memory_file("*")
    return sorted(path.stem for path in pattern.parent.glob(pattern.name))


class Memory:
    """For any number of threads and processes. Every method may raise `StoreError`.

    A `place` comes from `places`. Writing waits for the disk and for other writers.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.stem
        self._database = Database(path)

    def revision(self) -> int:
        """Differs after any process has written. It does not grow."""
        with self._database.reading() as connection:
            return Records(connection).revision() if connection else 0

    def advise(
        self, pair: Pair, review: Review, place: str = "", glossary: Glossary | None = None
    ) -> Review:
        """The review with remembered corrections, its offers ranked anew, and nothing dismissed.

        With the `glossary` that the review was made with, no forbidden term is offered.
        """
        with self._database.reading() as connection:
            if connection is None:
                return review
            return advise(pair, review, place, glossary, Records(connection))

    def learn(
        self,
        pair: Pair,
        target: str,
        offered_review: Review | None = None,
        is_confirmed: bool = True,
    ) -> None:
        """`pair` holds the MT, and `offered_review` is what the translator was shown for it.

        It replaces what the same source and MT taught before. Unless it `is_confirmed`, the words
        that were left as they were may still be doubted.
        """
        self._teach([make_lesson(pair, target, offered_review, is_confirmed)])

    def learn_all(
        self,
        post_edits: Sequence[tuple[Pair, str]],
        advance: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        """As `learn` for each, with fewer waits for the disk."""
        for start in range(0, len(post_edits), _LESSONS_PER_WRITE):
            advance(start, len(post_edits))
            batch = post_edits[start : start + _LESSONS_PER_WRITE]
            self._teach([make_lesson(pair, target, None) for pair, target in batch])

    def dismiss(self, pair: Pair, finding: Finding, place: str = "") -> None:
        with self._database.writing() as connection:
            Ledger(connection).dismiss(dismissal_key(pair, finding, place), refusals(pair, finding))

    def undismiss(self, pair: Pair, finding: Finding, place: str = "") -> None:
        with self._database.writing() as connection:
            Ledger(connection).undismiss(dismissal_key(pair, finding, place))

    def lesson(self, pair: Pair) -> Lesson | None:
        """What was last learnt from this source and MT."""
        key = make_lesson(pair, pair.target, None).key
        with self._database.reading() as connection:
            return Records(connection).lesson(key) if connection else None

    def lessons(self) -> list[Lesson]:
        """The oldest first."""
        with self._database.reading() as connection:
            return list(Records(connection).lessons()) if connection else []

    def size(self) -> tuple[dict[Varieties, int], int]:
        """The number of segments in each language pair, and of dismissals."""
        with self._database.reading() as connection:
            if connection is None:
                return {}, 0
            return Records(connection).languages(), Records(connection).count_dismissals()

    def forget(self, lessons: Iterable[Lesson]) -> None:
        """Takes back all that these segments taught."""
        with self._database.writing() as connection:
            for lesson in lessons:
                Ledger(connection).unteach(lesson.key)

    def restore(self, lessons: Iterable[Lesson]) -> None:
        """Takes back `forget`."""
        self._teach(list(lessons))

    def forget_dismissals(self) -> int:
        with self._database.writing() as connection:
            return Ledger(connection).undismiss_all()

    def forget_all(self) -> None:
        with self._database.writing() as connection:
            Ledger(connection).clear()

    def compact(self) -> None:
        """Writes the file anew, so that no trace of what was forgotten stays in it."""
        self._database.compact()

    def close(self) -> None:
        """Lets go of the file. It is opened again if it is needed."""
        self._database.close()

    def _teach(self, lessons: list[Lesson]) -> None:
        tallies = [count(lesson) for lesson in lessons]
        with self._database.writing() as connection:
            ledger = Ledger(connection)
            for lesson, tally in zip(lessons, tallies, strict=True):
                ledger.teach(lesson, tally)
