"""Writes a changed document: verified first, then in one step, so that no file is half-written."""

import contextlib
import os
import shutil
import stat
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from apeqe_core.formats.document import Document
from apeqe_core.formats.encodings import check_encodable, decode
from apeqe_core.formats.errors import ChangedOnDiskError, EditError, FormatError, SaveError
from apeqe_core.formats.locks import check_not_open, explained
from apeqe_core.formats.opening import OpenedFile, digest_of
from apeqe_core.formats.temporaries import creating, discard, fresh_temporary
from apeqe_core.formats.unpacking import Archive
from apeqe_core.windows import check_replaceable, patiently, reachable


def save_file(
    opened: OpenedFile, document: Document, output: Path | None = None, backup: bool = True
) -> OpenedFile:
    """Saves an edited version of an opened file, in its encoding. If this raises, nothing changed.

    Returns the file that was written, which is the one to pass to the next save.
    """
    path = output or opened.path
    if problems := document.problems or opened.document.problems:
        broken = document if document.problems else opened.document
        raise SaveError(f"{broken.describe(problems[0])}; a malformed file is not written")
    if refusal := document.write_refusal or opened.document.write_refusal:
        raise SaveError(f"{path}: not written: {refusal}")
    try:
        data = _encoded(opened, document)
        kept = _write(opened, document, data, path, backup)
    except (EditError, FormatError) as error:
        raise SaveError(f"{path}: not written: {error}") from None
    except OSError as error:
        raise SaveError(f"{path}: not written: {explained(error)}") from None
    return replace(opened, path=path, document=document, digest=digest_of(data), backup=kept)


def _encoded(opened: OpenedFile, document: Document) -> bytes:
    if opened.archive:
        return opened.archive.packed(document.text)
    # A few charsets have two ways to write one character, and decoding forgets which was used.
    if digest_of(opened.bom + opened.text.encode(opened.encoding, "replace")) != opened.digest:
        raise EditError(f"unchanged text would get other bytes in {opened.encoding}; use UTF-8")
    check_encodable(document.text, opened.encoding)
    return opened.bom + document.text.encode(opened.encoding)


def _write(
    opened: OpenedFile, document: Document, data: bytes, path: Path, backup: bool
) -> Path | None:
    """Returns the path of the backup, if one was made."""
    # Through a symbolic link, so that the link stays one.
    resolved = Path(os.path.realpath(path))
    real, in_place = reachable(resolved), resolved == Path(os.path.realpath(opened.path))
    if in_place and digest_of(data) == opened.digest:
        _check_unchanged(opened)
        return None
    _check_writable(real)
    if opened.archive:
        check_not_open(real)
    _verify(data, opened, document)
    temporary = fresh_temporary(real)
    kept = _free_backup_name(real) if backup and real.exists() else None
    is_complete, attempts = False, count()

    def put_in_place() -> None:
        if in_place and next(attempts):  # Whoever held the file may have written it.
            _check_unchanged(opened)
        temporary.replace(real)

    try:
        with creating(temporary, data, like=real):
            if in_place:
                _check_unchanged(opened)
            if kept:
                _back_up(real, kept)
        is_complete = True
        _copy_permissions(real if real.exists() else reachable(opened.path), temporary)
        patiently(put_in_place)
    except BaseException as error:
        # A signal may come just after the replacement, which then needs its backup.
        was_replaced = is_complete and not temporary.exists()
        if kept and not was_replaced and not isinstance(error, FileExistsError):
            discard(kept)
        discard(temporary)
        raise
    return kept and resolved.with_name(kept.name)


def _check_unchanged(opened: OpenedFile) -> None:
    if opened.changed_on_disk():
        raise ChangedOnDiskError(
            f"{opened.path}: not written: it changed on disk after it was read"
        )


def _check_writable(path: Path) -> None:
    """Replacing a file needs no right to write it, so that right is checked here."""
    if not path.exists():
        return
    if not path.is_file():
        raise EditError("it is not a regular file")
    if not os.access(path, os.W_OK) or not path.stat().st_mode & 0o222:
        raise EditError("it is read-only")
    patiently(partial(check_replaceable, path))


def _verify(data: bytes, opened: OpenedFile, document: Document) -> None:
    """Reads the new bytes from scratch: they must give the intended segments and no others."""
    text = Archive(data).text if opened.archive else decode(data, opened.encoding).text
    found = document.with_text(text)
    intended = [(each.id, each.pair, each.confirmed) for each in document.segments]
    same = intended == [(each.id, each.pair, each.confirmed) for each in found.segments]
    if not same or found.text != document.text or found.problems:
        raise EditError("it would not read back as intended")


def _copy_permissions(model: Path, path: Path) -> None:
    if not model.exists():
        return
    status = model.stat()
    if hasattr(os, "chown"):
        # Only root may give a file away, but anyone may choose among their own groups.
        for owner in (-1, status.st_uid):
            with contextlib.suppress(OSError):
                os.chown(path, owner, status.st_gid)
    # Some file systems, such as those of memory sticks, have no permissions to set.
    with contextlib.suppress(OSError):
        shutil.copystat(model, path)
        os.utime(path)
        # A copy of a read-only file is made to be worked on.
        path.chmod(stat.S_IMODE(status.st_mode) | (0 if status.st_mode & 0o222 else stat.S_IWUSR))


def _free_backup_name(path: Path) -> Path:
    """The first of NAME.bak, NAME.bak2 and so on."""
    names = (path.with_name(f"{path.name}.bak{n if n > 1 else ''}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _back_up(path: Path, backup: Path) -> None:
    with creating(backup, path.read_bytes(), like=path):
        pass
    _copy_permissions(path, backup)
