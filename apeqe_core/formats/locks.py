"""Files that another program has open, and would overwrite when it saves."""

import os
from pathlib import Path

from apeqe_core.formats.errors import EditError

_SHARING_VIOLATION = 32


def check_not_open(path: Path) -> None:
    """Office and LibreOffice keep a hidden file beside each that they have open."""
    # Word writes its mark over the first letters of a long name.
    cut = min(max(len(path.stem) - 6, 0), 2) if path.suffix.lower().startswith(".doc") else 0
    for name in (f"~${path.name}", f"~${path.name[cut:]}", f".~lock.{path.name}#"):
        if os.path.lexists(path.with_name(name)):
            raise EditError(
                "it is open in Office; close it there and save again "
                f"(if it is closed, delete the hidden file {name})"
            )


def explained(error: OSError) -> str:
    """Windows may deny access to a file that is in use in the words that it has for rights."""
    if getattr(error, "winerror", None) == _SHARING_VIOLATION:
        return "it is open in another program; close it there and try again"
    may_be_in_use = isinstance(error, PermissionError) and os.name == "nt"
    advice = "; if it is open in another program, close it there" if may_be_in_use else ""
    return f"{str(error.strerror or error).rstrip('.')}{advice}"
