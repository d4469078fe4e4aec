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
            self._displaced = self._earlier_correction(memory)
        memory.learn(self._mt, target, offered)
        self._is_filled = True

    def withdraw(self, memory: Memory) -> None:
        if self._displaced is not None:
            memory.learn(self._mt, self._displaced)
        elif self._is_filled:
            memory.forget([make_lesson(self._mt, self._mt.target, None)])
        self._is_filled, self._displaced = False, None

    def _earlier_correction(self, memory: Memory) -> str | None:
        # Listing the lessons is slow, and a correction of this very MT would be offered for it.
        if not memory.advise(self._mt, Review()).findings:
            return None
        key = make_lesson(self._mt, self._mt.target, None).key
        return next((each.written.target for each in memory.lessons() if each.key == key), None)
