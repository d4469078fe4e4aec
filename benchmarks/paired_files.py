"""Times the reading of each kind of resource file and subtitle, and of ten times that file.

    python benchmarks/paired_files.py

Exits with 1 if the larger file takes over twelve times the time or the memory.
"""

import gc
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from itertools import count
from pathlib import Path

from apeqe_core.formats import open_file
from apeqe_core.formats.subtitles.cues import clock

TEXTS, TIMES, ROUNDS, MAX_GROWTH = 500, 10, 2, 12.0
WORDS = {"en": "Save file {} now.", "de": "Datei {} jetzt sichern."}
_UNIT = '{"stringUnit": {"state": "translated", "value": "%s"}}'

LAYOUTS: dict[str, tuple[str, Callable[[int, str], str], str]] = {
    "json": ("{", lambda n, text: f'"k{n}": "{text}",\n', "}"),
    "arb": ("{", lambda n, text: f'"k{n}": "{text}",\n', "}"),
    "xml": ("<resources>", lambda n, t: f'<string name="k{n}">{t}</string>\n', "</resources>"),
    "strings": ("", lambda n, text: f'"k{n}" = "{text}";\n', ""),
    "stringsdict": (
        "<plist><dict>",
        lambda n, t: (
            f"<key>k{n}</key><dict><key>n</key><dict><key>other</key><string>{t}</string>"
            "</dict></dict>\n"
        ),
        "</dict></plist>",
    ),
    "xcstrings": (
        '{"strings": {',
        lambda n, text: f'"Key {n}": {{"localizations": {{"de": {_UNIT % text}}}}},\n',
        "}}",
    ),
    "properties": ("", lambda n, text: f"k{n}={text}\n", ""),
    "yml": ("", lambda n, text: f"k{n}: {text}\n", ""),
    "ftl": ("", lambda n, text: f"k{n} = {text}\n", ""),
    "resx": ("<root>", lambda n, t: f'<data name="k{n}"><value>{t}</value></data>\n', "</root>"),
    "srt": ("", lambda n, t: f"{n}\n{clock(n * 2000)} --> {clock(n * 2000 + 1900)}\n{t}\n\n", ""),
}
_RUNS = count()


def write(folder: Path, suffix: str, texts: int) -> Path:
    """Under a new name each time, as a source that was read before is kept."""
    head, entry, tail = LAYOUTS[suffix]
    name = f"{next(_RUNS)}.{suffix}"
    for language, words in WORDS.items():
        (folder / language).mkdir(exist_ok=True)
        entries = "".join(entry(number, words.format(number)) for number in range(texts))
        (folder / language / name).write_text(head + entries + tail)
    return folder / "de" / name


def read(path: Path, texts: int) -> None:
    document = open_file(path).document
    if document.problems or sum(not each.skip_reason for each in document.segments) != texts:
        sys.exit(f"{path.suffix} was misread")


def seconds(folder: Path, suffix: str, texts: int) -> float:
    """Each size gets the same work in one stretch.

    A short run by itself would escape both the garbage collector and a busy machine's noise.
    """
    paths = [write(folder, suffix, texts) for _ in range(ROUNDS * TEXTS * TIMES // texts)]
    gc.collect()
    start = time.process_time()
    for path in paths:
        read(path, texts)
    return (time.process_time() - start) / len(paths)


def megabytes(path: Path) -> float:
    tracemalloc.start()
    open_file(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> int:
    sizes, worst = (TEXTS, TEXTS * TIMES), 0.0
    print(f"format       CPU s for {sizes[1]:,} texts  peak MB  growth of time  of memory")
    with tempfile.TemporaryDirectory() as name:
        for suffix in LAYOUTS:
            folder = Path(name)
            read(write(folder, suffix, 1), 1)  # Loads what the reader needs.
            times = [seconds(folder, suffix, n) for n in sizes]
            peaks = [megabytes(write(folder, suffix, n)) for n in sizes]
            growth = times[1] / times[0], peaks[1] / peaks[0]
            worst = max(worst, *growth)
            print(f"{suffix:11}{times[1]:23.2f}{peaks[1]:9.1f}{growth[0]:16.1f}{growth[1]:11.1f}")
    return int(worst > MAX_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
