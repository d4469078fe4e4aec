"""What is done to the server and the command line while the clock runs. Times are in seconds."""

import random
import subprocess
import sys
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from apeqe_core.errors import ApeqeError

from .client import Buffer, Client
from .jobs import Corpus, Segment, first_edit, keystrokes, xliff

_WARM_UP = ("The dog sleeps in the garden.", "Der Hund schläft im Fahrrad.")
_SHORT = ("Open the file.", "Öffnen Sie die Datei")
_KEY_SECONDS = 0.15
_LONGEST_PAUSE_SECONDS = 0.3


class Typing(NamedTuple):
    new_source: list[float]
    edit: list[float]
    suggestions: list[float]
    searches: list[float]
    """The `suggestions` of those edits that left an underline."""
    resident_bytes: int


def start_server(model: str, cache: bool = False) -> Client:
    settings = {"model": model, "device": "cpu", "cache": cache}
    return Client([_program("apeqe-lsp")], settings)


def time_start(model: str, segments: Sequence[Segment]) -> tuple[float, float]:
    """From the start of the process to `initialize` answered, and to the first underlines."""
    with start_server(model) as client:
        buffer = Buffer(client, "start", segments)
        first = buffer.changed + buffer.first_underlines()
        return client.initialized - client.started, first - client.started


def warm_up(client: Client) -> None:
    Buffer(client, "warm-up", [_WARM_UP]).suggestions()


def time_typing(client: Client, corpus: Corpus) -> Typing:
    """The MT is put into each empty segment, and then gets its post-editor's first change."""
    buffer = Buffer(client, "typing", [(source, "") for source, _ in corpus.segments])
    buffer.suggestions()
    found = Typing([], [], [], [], 0)
    for index, (_, mt) in enumerate(corpus.segments):
        buffer.set_target(index, mt)
        found.new_source.append(buffer.underlines())
        buffer.suggestions()
        buffer.set_target(index, first_edit(mt, corpus.post_edits[index]))
        found.edit.append(buffer.underlines())
        found.suggestions.append(buffer.suggestions())
        if buffer.is_doubted(index):
            found.searches.append(found.suggestions[-1])
    resident = resident_bytes(client)
    buffer.close()
    return found._replace(resident_bytes=resident)


def time_under_load(
    client: Client, segments: Sequence[Segment], others: Sequence[Segment]
) -> list[float]:
    """Underlines for four keys in each segment, each pressed amid the work on another file."""
    buffer = Buffer(client, "foreground", segments)
    buffer.suggestions()
    background = Buffer(client, "background", others)
    background.first_underlines()
    pauses, found = random.Random(0), []
    for index, (_, target) in enumerate(segments):
        for key, text in enumerate(keystrokes(target, "schon")):
            time.sleep(pauses.uniform(0, _LONGEST_PAUSE_SECONDS))
            buffer.set_target(index, text)
            seconds = buffer.underlines()
            # At the first key the model may have to read the source anew.
            if key and background.is_busy():
                found.append(seconds)
            buffer.suggestions()
    background.close()
    buffer.close()
    return found


def time_in_long_file(
    client: Client, segments: Sequence[Segment], length: int, places: int, word: str
) -> float:
    """The median for underlines, typing in the middle of a checked file that repeats `segments`."""
    buffer = Buffer(client, f"long-{word}", list(islice(cycle(segments), length)))
    buffer.suggestions()
    middle, found = length // 2 // len(segments) * len(segments), []
    for index in range(middle, min(middle + min(places, len(segments)), length)):
        for key, text in enumerate(keystrokes(buffer.segments[index][1], word)):
            buffer.set_target(index, text)
            seconds = buffer.underlines()
            found += [seconds] if key else []
            time.sleep(_KEY_SECONDS)
    buffer.close()
    return median(found)


def measure_growth(model: str, edits: int) -> tuple[int, int]:
    """Resident bytes after a tenth of the edits, and after all. No text comes twice."""
    with start_server(model) as client:
        warm_up(client)
        buffer = Buffer(client, "growth", [_SHORT])
        buffer.suggestions()
        early = 0
        for count in range(edits):
            word = "".join(chr(ord("a") + int(digit)) for digit in str(count))
            buffer.set_target(0, f"{_SHORT[1]} {word}.")
            buffer.underlines()
            if count == edits // 10:
                early = resident_bytes(client)
        return early, resident_bytes(client)


def time_opening(model: str, segments: Sequence[Segment]) -> float:
    """With the cache: from the start of the process until all suggestions are there."""
    with start_server(model, cache=True) as client:
        buffer = Buffer(client, "job", segments)
        return buffer.changed + buffer.suggestions() - client.started


def time_check(model: str, segments: Sequence[Segment], *flags: str) -> float:
    """The whole process."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "job.xlf"
        path.write_text(xliff(segments), "utf-8")
        options = ["--model", model, "--device", "cpu", *flags]
        start = time.perf_counter()
        done = subprocess.run(
            [_program("apeqe"), "check", str(path), "--format", "json", *options],
            capture_output=True,
            encoding="utf-8",
        )
        seconds = time.perf_counter() - start
    if done.returncode not in (0, 1):
        raise ApeqeError(f"apeqe check failed: {done.stderr.strip()}")
    return seconds


def resident_bytes(client: Client) -> int:
    return int(psutil.Process(client.process.pid).memory_info().rss)


def _program(name: str) -> str:
    return str(Path(sys.executable).with_name(name))
