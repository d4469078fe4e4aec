"""A file of a job, shared by the server's clients."""

import hashlib
import os
from pathlib import Path

from apeqe_core.formats import Document, OpenedFile, ReadOptions, open_file, save_file
from lsp_server.bilingual.writing import Writer


def file_id(path: Path) -> str:
    """Stands for the path in addresses and file names, where that would give a client away."""
    return hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]


class SharedFile:
    def __init__(
        self,
        path: Path,
        options: ReadOptions,
        source: Path | None = None,
        opened: OpenedFile | None = None,
    ) -> None:
        """Raises `ApeqeError` if it cannot be read. `opened` spares it the first reading."""
        self.path = path
        self._opened = opened or open_file(path, options, source)
        self._options = options
        self._source = source
        self._is_backed_up = False
        self.writer = Writer()
        self.id = file_id(path)

    def read(self) -> Document:
        """The same object for as long as the file does not change."""
        known = self._opened
        if known.changed_on_disk():
            latest = open_file(known.path, self._options, self._source)
            if self._opened is known:  # On another thread, it may have been saved meanwhile.
                self._opened = latest
        return self._opened.document

    def save(self, document: Document) -> Document:
        """The first save keeps a backup."""
        self._opened = save_file(self._opened, document, backup=not self._is_backed_up)
        self._is_backed_up = True
        return self._opened.document
