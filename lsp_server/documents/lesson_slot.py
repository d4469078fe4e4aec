"""A memory holds one lesson for a source and its MT, so a new one displaces the one before."""

from apeqe_core.findings import Review
from apeqe_core.memory import Memory
from apeqe_core.memory.lessons import Lesson, make_lesson
from apeqe_core.pairs import Pair


class LessonSlot:
    """Puts the displaced lesson back when its own is withdrawn. Its methods wait for the disk."""

    def __init__(self, mt: Pair) -> None:
        self._mt = mt
        self._is_filled = False
        self._displaced: Lesson | None = None

    def fill(self, memory: Memory, target: str, offered: Review | None, is_confirmed: bool) -> None:
        if not self._is_filled:
            self._displaced = memory.lesson(self._mt)
        memory.learn(self._mt, target, offered, is_confirmed)
        self._is_filled = True

    def withdraw(self, memory: Memory) -> None:
        if earlier := self._displaced:
            memory.learn(self._mt, earlier.written.target, None, earlier.is_confirmed)
        elif self._is_filled:
            memory.forget([make_lesson(self._mt, self._mt.target, None)])
        self._is_filled, self._displaced = False, None
