"""From files on disk to a glossary."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from apeqe_core.formats.encodings import decode
from apeqe_core.formats.errors import FormatError
from apeqe_core.formats.opening import read_bytes
from apeqe_core.formats.unpacking import Archive, is_archive
from apeqe_core.glossary.entries import Contents, GlossaryError
from apeqe_core.glossary.glossary import Glossary
from apeqe_core.glossary.table import read_table, read_workbook
from apeqe_core.glossary.tbx import read_tbx

_KEPT = 8
_loaded: dict[tuple[tuple[Path, bytes], ...], Glossary] = {}


def load_glossary(paths: Iterable[Path]) -> Glossary:
    """The terms of all these TBX, Excel, CSV or TSV files. Unchanged files are not parsed again."""
    files = {path: _read_bytes(path) for path in paths}
    key = tuple((path, hashlib.sha256(data).digest()) for path, data in files.items())
    glossary = _loaded.get(key)
    if glossary is None:
        glossary = Glossary(dict(part for file in files.items() for part in _parts(*file)))
        if len(_loaded) >= _KEPT:
            _loaded.clear()
        _loaded[key] = glossary
    return glossary


def _read_bytes(path: Path) -> bytes:
    try:
        return read_bytes(path)
    except FormatError as error:
        raise _failure(path, error) from None


def _parts(path: Path, data: bytes) -> list[tuple[str, Contents]]:
    """Each with its name."""
    parts = _sheets(path, data) if is_archive(data) else [_contents(path, data)]
    if not any(part.entries for part in parts):
        parts[0] = parts[0]._replace(notes=(*parts[0].notes, "holds no terms"))
    return [(f"{path} (part {n})" if n > 1 else str(path), part) for n, part in enumerate(parts, 1)]


def _sheets(path: Path, data: bytes) -> list[Contents]:
    try:
        return read_workbook(Archive(data).text)
    except (FormatError, GlossaryError) as error:
        raise _failure(path, error) from None


def _contents(path: Path, data: bytes) -> Contents:
    try:
        decoded = decode(data)
        head = decoded.text.lstrip()[:8].lower()
        is_xml = path.suffix.lower() in (".tbx", ".xml") or head.startswith(
            ("<?xml", "<!", "<martif", "<tbx")
        )
        contents = read_tbx(decoded.text) if is_xml else read_table(decoded.text)
    except (FormatError, GlossaryError) as error:
        # That flag is for the bilingual file alone.
        cause = str(error).replace("name the encoding with --encoding", "save it as UTF-8")
        raise _failure(path, cause.replace("name it with --encoding", "save it as UTF-8")) from None
    notes = list(contents.notes)
    if decoded.guessed:
        notes.append(f"was read as {decoded.encoding}; if that is wrong, save it as UTF-8")
    return contents._replace(notes=tuple(notes))


def _failure(path: Path, cause: object) -> GlossaryError:
    return GlossaryError(f"the glossary {path}: {cause}")
