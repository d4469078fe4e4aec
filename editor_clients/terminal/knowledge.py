"""The user's own part in a check: the glossary and the memory."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from apeqe_core.findings import Review
from apeqe_core.formats import OpenedFile, Segment
from apeqe_core.glossary import Glossary, GlossaryError, load_glossary
from apeqe_core.memory import Memory, StoreError, open_memory, places
from apeqe_core.pairs import Pair
from apeqe_core.settings import Settings
from editor_clients.terminal.console import Terminal


class Knowledge:
    """Opens each once. One that cannot be used is told as an error, and left out."""

    def __init__(self, terminal: Terminal) -> None:
        self.is_complete = True
        self._terminal = terminal
        self._glossaries: dict[tuple[Path, ...], Glossary | None] = {}
        self._memories: dict[str | None, Memory | None] = {}

    def glossary(self, settings: Settings) -> Glossary | None:
        paths = settings.glossary
        if paths not in self._glossaries:
            self._glossaries[paths] = None
            try:
                self._glossaries[paths] = load_glossary(paths) if paths else None
            except GlossaryError as error:
                self._failed(error)
        return self._glossaries[paths]

    def memory(self, settings: Settings) -> Memory | None:
        if settings.memory not in self._memories:
            self._memories[settings.memory] = None
            try:
                self._memories[settings.memory] = open_memory(settings)
            except StoreError as error:
                self._failed(error)
        return self._memories[settings.memory]

    def advised(
        self,
        opened: OpenedFile,
        segments: Sequence[Segment],
        reviews: Mapping[Pair, Review],
        settings: Settings,
    ) -> list[Review]:
        """The review of each segment, as the memory has it."""
        memory, glossary = self.memory(settings), self.glossary(settings)
        try:
            if memory and memory.revision():
                place = places(opened.path, opened.document)
                return [
                    memory.advise(s.pair, reviews[s.pair], place[s.id], glossary) for s in segments
                ]
        except StoreError as error:
            self._failed(error)
        return [reviews[segment.pair] for segment in segments]

    def _failed(self, error: Exception) -> None:
        self.is_complete = False
        self._terminal.error(str(error))
