"""A memory holds one lesson for a source and its MT, so a new one displaces the one before."""

from apeqe_core.findings import Review
from apeqe_core.memory import Memory
from apeqe_core.memory.lessons import make_lesson
from apeqe_core.pairs import Pair


class LessonSlot:
    """Puts the displaced lesson back when its own is withdrawn. Its methods wait for the disk."""

    def __init__(self, mt: Pair) -> None:
        self._mt = mt
        self._is_filled = False
        self._displaced: str | None = None

    def fill(self, memory: Memory, target: str, offered: Review | None) -> None:
        if not self._is_filled:
            earlier = memory.lesson(self._mt)
            self._displaced = earlier.written.target if earlier else None
        memory.learn(self._mt, target, offered)
        self._is_filled = True

    def withdraw(self, memory: Memory) -> None:
        if self._displaced is not None:
            memory.learn(self._mt, self._displaced)
        elif self._is_filled:
            memory.forget([make_lesson(self._mt, self._mt.target, None)])
        self._is_filled, self._displaced = False, None
