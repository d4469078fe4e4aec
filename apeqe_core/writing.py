"""Writes a file of apeqe's own, such as a report, whole or not at all."""

import os
import secrets
import shutil
from functools import partial
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.formats.locks import explained
from apeqe_core.windows import copy_access_list, patiently, reachable


def write_whole(path: Path, data: bytes) -> None:
    real = reachable(Path(os.path.realpath(path)))
    temporary = real.with_name(f".apeqe-{secrets.token_hex(6)}.tmp")
    try:
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            path.write_bytes(data)
            return
        if real.exists() and not os.access(real, os.W_OK):
            raise ApeqeError(f"{path}: not written: it is read-only")
        try:
            temporary.write_bytes(data)
            if real.exists():
                shutil.copymode(real, temporary)
                copy_access_list(real, temporary)
            patiently(partial(temporary.replace, real))
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise ApeqeError(f"{path}: not written: {explained(error)}") from None
