"""What the entry in the system's menu runs: `apeqe edit`, with nowhere to print and no Ctrl+C."""

import os
import sys
import webbrowser
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.paths import user_dir
from editor_clients.terminal.commands.edit import edit_job
from editor_clients.web.launch import Start

_IDLE_SECONDS = 600


def main(arguments: list[str]) -> None:
    """A file or folder that was dropped on the shortcut is opened."""
    if sys.stderr is None:  # As under pythonw. Libraries count on having both.
        sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    job = Path(arguments[0]) if arguments else None
    try:
        edit_job(Start(job, idle_seconds=_IDLE_SECONDS))
    except (ApeqeError, OSError) as error:
        note = user_dir() / "not-started.txt"
        note.write_text(f"apeqe could not start.\n\n{error}\n", "utf-8-sig", "replace")
        webbrowser.open(note.absolute().as_uri())
        sys.exit(2)


if __name__ == "__main__":
    main(sys.argv[1:])
