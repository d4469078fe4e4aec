"""Times apeqe on the CPU, at an LSP client and on the command line, and prints a Markdown table.

    python -m benchmarks.speed --data FOLDER [--rows NAME...] [--segments N]

It needs the `bench` extra and an installed model. Nothing else should run meanwhile.
"""

import argparse
import compileall
import os
import platform
import re
import sys
import time
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import asdict
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from apeqe_core.errors import ApeqeError
from apeqe_core.models.catalogue import Bundle, open_bundle
from apeqe_core.models.management import require_files

from .jobs import Corpus
from .rows import GROUPS, Counts, Run

_COUNTS = {
    "segments": "segments that are timed",
    "plain_segments": "segments for the five transformers models",
    "others": "segments scored in the background",
    "long_file": "segments of the longer file; the shorter has a tenth",
    "starts": "starts of the server",
    "growth_edits": "edits in the growth row",
}


def main() -> None:
    arguments = _arguments()
    counts = Counts(**{name: getattr(arguments, name) for name in _COUNTS})
    bundle, corpus = open_bundle(arguments.model), Corpus(arguments.data, counts.segments)
    require_files(bundle)
    _compile_as_pip_would()
    started = time.perf_counter()
    with ExitStack() as stack:
        os.environ["APEQE_USER_DIR"] = stack.enter_context(TemporaryDirectory())
        os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(arguments.threads)
        os.environ["HF_HUB_OFFLINE"] = "1"
        run = Run(corpus, bundle, counts, arguments.threads, stack)
        print(_setting(bundle, len(corpus.segments), arguments.threads), end="\n\n")
        _print_row(["", "Measured", "Relative", "Must", "Aim"])
        _print_row(["---"] * 5)
        for name, rows in GROUPS.items():
            for row in rows(run) if name in arguments.rows else ():
                _print_row(row)
    print(f"\nThe run took {time.perf_counter() - started:.0f} s.")


def _compile_as_pip_would() -> None:
    """A checkout may have no bytecode, and every start would then be timed with the compiler."""
    for package in ("apeqe_core", "lsp_server", "editor_clients.terminal"):
        compileall.compile_dir(import_module(package).__path__[0], quiet=2)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.speed",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--data", type=Path, required=True, metavar="FOLDER", help="holds mlqe-pe/en-de"
    )
    parser.add_argument("--model", default="en-de", metavar="NAME|PATH")
    parser.add_argument(
        "--rows",
        nargs="+",
        choices=GROUPS,
        default=[name for name in GROUPS if name != "growth"],
        metavar="NAME",
        help=f"some of {', '.join(GROUPS)} (default: all but growth)",
    )
    cores = psutil.cpu_count(logical=False) or 1
    parser.add_argument("--threads", type=_positive, default=cores, metavar="N")
    for name, default in asdict(Counts()).items():
        flag, text = f"--{name.replace('_', '-')}", f"{_COUNTS[name]} (default: {default})"
        parser.add_argument(flag, type=_positive, default=default, metavar="N", help=text)
    return parser.parse_args()


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number from 1")
    return int(text)


def _setting(bundle: Bundle, segments: int, threads: int) -> str:
    memory = psutil.virtual_memory().total / 2**30
    libraries = ", ".join(f"{n} {version(n)}" for n in ("torch", "ctranslate2", "transformers"))
    return (
        f"{_processor()}, {threads} threads, {memory:.0f} GiB, {platform.system()}; "
        f"Python {platform.python_version()}, {libraries}.\n"
        f"Model {bundle.name} ({len(bundle.manifest.members)} members), on {segments} segments of "
        "MLQE-PE en-de dev. Times are medians, unless a row says otherwise."
    )


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor() or platform.machine()


def _print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    try:
        main()
    except ApeqeError as error:
        sys.exit(f"error: {error}")
