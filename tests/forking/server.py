"""Forks for each proxy that connects, until its standard input is closed."""

import ast
import contextlib
import functools
import gc
import importlib
import marshal
import os
import pkgutil
import runpy
import select
import signal
import socket
import sys
from typing import NamedTuple

from tests.forking import SERVER_WITH_MODEL

# Not huggingface_hub, which reads its variables as it is imported.
PACKAGES = ("lsp_server", "editor_clients")
LIBRARIES = ("charset_normalizer", "cryptography.hazmat.primitives.ciphers.aead", "jinja2")


class Fork(NamedTuple):
    pid: int
    proxy: socket.socket
    lifeline: socket.socket
    """The fork holds its other end, so it can be read once that has ended."""

    def tell(self, number: int) -> None:
        with contextlib.suppress(OSError):
            self.proxy.sendall(marshal.dumps(number))

    def end(self) -> None:
        self.tell(os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1]))
        self.close()

    def close(self) -> None:
        self.proxy.close()
        self.lifeline.close()


def preload(with_model: bool) -> None:
    gc.disable()
    if with_model:
        load_shipped_model()
    for name in PACKAGES:
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            importlib.import_module(module.name)
    for name in LIBRARIES:
        importlib.import_module(name)
    load_tables()
    gc.freeze()
    gc.enable()


def load_shipped_model() -> None:
    # Neither OpenMP's threads nor CUDA outlast a fork.
    os.environ.update(OMP_NUM_THREADS="1", CUDA_VISIBLE_DEVICES="")
    from cachetools import cached

    from apeqe_core.models import find_bundle
    from apeqe_core.neural import loading
    from apeqe_core.reviewer import Device, Passage, ReviewOptions

    once = cached({}, key=lambda bundle, device: (bundle.folder, device))
    loading.load_reviewer = once(loading.load_reviewer)
    model = loading.load_reviewer(find_bundle("en", "de"), Device.AUTO)
    # Its parts for suggestions are loaded at their first use.
    model.review([Passage("Print the document.", "Drucken Sie das Fahrrad.")], ReviewOptions())


def load_tables() -> None:
    """What a program reads once, at its first need. German's word forms take over a second."""
    from lsprotocol.converters import get_converter

    from apeqe_core.languages import normalize_language
    from apeqe_core.morphology.lexicon import has_list

    get_converter()
    for name in ("English (UK)", "German", "Dutch"):
        has_list(normalize_language(name)[:2])


def serve(listener: socket.socket) -> tuple[bytes, list[int]]:
    """Returns only in a fork, with what its proxy has sent."""
    forks: dict[int, Fork] = {}
    while True:
        ends = [end for fork in forks.values() for end in (fork.proxy, fork.lifeline)]
        ready = select.select([sys.stdin, listener, *ends], [], [])[0]
        # These come first, so a program that was killed is gone when the next one starts.
        for fork in list(forks.values()):
            is_abandoned = fork.proxy in ready or sys.stdin in ready
            if is_abandoned:
                os.kill(fork.pid, signal.SIGKILL)
            if is_abandoned or fork.lifeline in ready:
                forks.pop(fork.pid).end()
        if sys.stdin in ready:
            os._exit(0)
        if listener not in ready:
            continue
        proxy = listener.accept()[0]
        files = socket.recv_fds(proxy, 1, 4)[1]
        with proxy.makefile("rb") as incoming:
            request = incoming.readline()
        lifeline, held = socket.socketpair()
        if not (pid := os.fork()):
            for inherited in (listener, proxy, lifeline, *forks.values()):
                inherited.close()
            held.detach()
            return request, files
        forks[pid] = Fork(pid, proxy, lifeline)
        forks[pid].tell(pid)
        for file in (held.detach(), *files):
            os.close(file)


def become(request: bytes, files: list[int]) -> None:
    sys.argv, environment = ast.literal_eval(request.decode())
    os.environ.clear()
    os.environ.update(environment)
    *streams, folder = files
    os.fchdir(folder)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    for file in files:
        os.close(file)
    encoding = os.environ.get("PYTHONIOENCODING")
    stream = functools.partial(open, encoding=encoding, newline="\n", closefd=False)
    sys.stdin = sys.__stdin__ = stream(0)
    sys.stdout = sys.__stdout__ = stream(1, "w")
    sys.stderr = sys.__stderr__ = stream(2, "w", buffering=1, errors="backslashreplace")
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    listener = socket.socket(fileno=int(sys.argv[1]))
    if listener in select.select([sys.stdin, listener], [], [])[0]:
        preload(with_model=sys.argv[2] == SERVER_WITH_MODEL)
    become(*serve(listener))
