"""Starts Python programs as forks of a process that has done their imports.

The tests start hundreds of servers and commands, and each would import for a second. A fork is a
process like any other, with its own arguments, streams, environment, folder, signals and exit
status. A test of what is imported, or of what Python reads at its start, runs the program itself.
"""

import os
import socket
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

SERVER, SERVER_WITH_MODEL = "APEQE_FORK_SERVER", "APEQE_FORK_SERVER_WITH_MODEL"
"""The variables that hold the two servers' addresses. A proxy reads the first."""
CAN_FORK = sys.platform == "linux"
"""Windows cannot, and macOS's libraries do not outlast it. There each program starts anew."""
_HERE = Path(__file__).parent


def installed(name: str) -> str:
    """The script of one of the package's commands."""
    return str(Path(sysconfig.get_path("scripts"), name + sysconfig.get_config_var("EXE")))


def forked(script: str | Path) -> list[str]:
    """The command that does what `python SCRIPT` does."""
    if not CAN_FORK:
        return [sys.executable, str(script)]
    return [sys.executable, "-I", "-S", str(_HERE / "proxy.py"), str(script)]


@contextmanager
def fork_server(variable: str = SERVER) -> Iterator[None]:
    """Serves this process and those that it starts."""
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        address = os.environ[variable] = f"{folder}/socket"
        listener.bind(address)
        listener.listen()
        command = [sys.executable, "-m", "tests.forking.server", str(listener.fileno()), variable]
        with subprocess.Popen(
            command, cwd=_HERE.parents[1], stdin=subprocess.PIPE, pass_fds=[listener.fileno()]
        ):
            listener.close()
            yield
