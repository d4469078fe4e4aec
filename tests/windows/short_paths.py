"""`apeqe` with Windows' usual limit on paths, which Wine and hosted runners do not have."""

import errno
import functools
import io
import os

from editor_clients.terminal.cli import main


def is_too_long(path):
    whole = os.path.abspath(path) if isinstance(path, str | os.PathLike) else ""  # noqa: PTH100
    return len(whole) >= 260 and not whole.startswith("\\\\?\\")


def limited(function, raises):
    @functools.wraps(function)
    def call(*arguments, **options):
        if not any(map(is_too_long, arguments[:2])):
            return function(*arguments, **options)
        if raises:
            raise FileNotFoundError(errno.ENOENT, "The path is too long", arguments[0])
        return False

    return call


if __name__ == "__main__":
    for name in ("stat", "lstat", "open", "scandir", "listdir", "replace", "unlink", "chmod"):
        setattr(os, name, limited(getattr(os, name), raises=True))
    for name in ("exists", "lexists", "isdir", "isfile"):
        setattr(os.path, name, limited(getattr(os.path, name), raises=False))
    io.open = limited(io.open, raises=True)
    main()
