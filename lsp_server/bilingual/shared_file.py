"""The one file on disk that a server was started with, shared by its clients."""

import hashlib
import os
from pathlib import Path

from apeqe_core.formats import Document, ReadOptions, open_file, save_file
from lsp_server.bilingual.writing import Writer


class SharedFile:
    def __init__(self, path: Path, options: ReadOptions, source: Path | None = None) -> None:
        """Raises `ApeqeError` if it cannot be read."""
        self.path = path
        self._opened = open_file(path, options, source)
        self._options = options
        self._source = source
        self._is_backed_up = False
        self.writer = Writer()
        self.id = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]
        """Stands for the path in addresses and file names, where that would give a client away."""

    def read(self) -> Document:
        """The same object for as long as the file does not change."""
        if self._opened.changed_on_disk():
            self._opened = open_file(self._opened.path, self._options, self._source)
        return self._opened.document

    def save(self, document: Document) -> Document:
        """The first save keeps a backup."""
        self._opened = save_file(self._opened, document, backup=not self._is_backed_up)
        self._is_backed_up = True
        return self._opened.document
