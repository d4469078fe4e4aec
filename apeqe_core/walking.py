"""The files in a folder that may be jobs: none that is hidden, left over or ignored by Git."""

import contextlib
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from apeqe_core.windows import extended

_NO_JOB = re.compile(r"\..*|.*\.bak\d*|apeqe\.toml|Thumbs\.db|desktop\.ini|~\$.*", re.DOTALL)
"""Hidden files, our own, and those that Windows and Office leave."""

_Ignores = list[tuple[Path, GitIgnoreSpec]]
"""Each with the folder that it speaks of, from the outside in."""


def walk(top: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    real_top = Path(os.path.realpath(top))
    inherited = {real_top: _above(real_top)}
    start = extended(top)
    for found, inner, names in os.walk(start, onerror=on_error):
        below = Path(found).relative_to(start)
        folder, here = top / below, real_top / below
        ignores = [*inherited.pop(here), *_in_folder(here)]
        inner[:] = [
            name
            for name in sorted(inner)
            if not (name[0] == "." or name == "node_modules" or _ignored(ignores, here / name, "/"))
        ]
        inherited |= {here / name: ignores for name in inner}
        for name in sorted(names):
            if not (_NO_JOB.fullmatch(name) or _ignored(ignores, here / name)):
                yield Path(folder, name)
        # A link to a folder is not followed, and so counts as a file that was not read.
        yield from filter(Path.is_symlink, (Path(folder, name) for name in inner))


def _above(folder: Path) -> _Ignores:
    """Up to the repository's root. An ignored folder that is named all the same has none."""
    chain = [folder, *folder.parents]
    roots = (index for index, each in enumerate(chain) if os.path.lexists(each / ".git"))
    ignores = [
        found for each in reversed(chain[1 : next(roots, 0) + 1]) for found in _in_folder(each)
    ]
    return [] if _ignored(ignores, folder, "/") else ignores


def _in_folder(folder: Path) -> _Ignores:
    found = []
    for file in filter(os.path.isfile, (folder / ".git/info/exclude", folder / ".gitignore")):
        with contextlib.suppress(OSError):
            lines = file.read_text("utf-8-sig", "replace").splitlines()
            found.append((folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines))))
    return found


def _is_pattern(line: str) -> bool:
    """Git passes over a line that is none."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _ignored(ignores: _Ignores, path: Path, ending: str = "") -> bool:
    verdicts = (
        spec.check_file(path.relative_to(folder).as_posix() + ending).include
        for folder, spec in reversed(ignores)
    )
    return next((verdict for verdict in verdicts if verdict is not None), False)
