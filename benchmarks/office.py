"""Whether LibreOffice reads what we save, and how packages and Office files scale.

python benchmarks/office.py [--libreoffice] [--scale] FILE...
"""

import argparse
import gc
import shutil
import subprocess
import sys
import tempfile
import time
import tracemalloc
from itertools import cycle
from pathlib import Path
from xml.etree import ElementTree

from apeqe_core.formats import OpenedFile, open_file, save_file
from apeqe_core.spans import Edit

_FLAT = {".xlsx": "fods", ".docx": "fodt"}
_EDITS = 20
_SEGMENTS = 500
_MOST_GROWTH = 12


def edit(opened: OpenedFile, output: Path) -> list[str]:
    """Replaces the start of some targets, and returns what was typed."""
    segments = [each for each in opened.document.segments if not each.locked]
    fixes = {
        segment.id: [Edit(0, min(len(segment.pair.target), 3), f"={number}+<ä&😋>")]
        for number, segment in enumerate(segments[:: max(len(segments) // _EDITS, 1)])
    }
    save_file(opened, opened.document.with_fixes(fixes), output, backup=False)
    return [fix.text for (fix,) in fixes.values()]


def libreoffice_reads(paths: list[Path], folder: Path) -> bool:
    """It converts each edited file to flat OpenDocument, which must hold all that was typed."""
    typed = {folder / f"{n}-{path.name}": path for n, path in enumerate(paths)}
    wanted = {copy: edit(open_file(path), copy) for copy, path in typed.items()}
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    for suffix, flat in _FLAT.items():
        if copies := [copy for copy in typed if copy.suffix == suffix]:
            command = ["soffice", profile, "--headless", "--convert-to", flat, "--outdir"]
            subprocess.run([*command, folder, *copies], check=True, capture_output=True)
    is_sound = True
    for copy, texts in wanted.items():
        flat_file = copy.with_suffix(f".{_FLAT[copy.suffix]}")
        shown = "".join(ElementTree.parse(flat_file).getroot().itertext())
        found = sum(text in shown for text in texts)
        print(f"{typed[copy].name}: LibreOffice shows {found} of {len(texts)} edits")
        is_sound &= found == len(texts) > 0
    return is_sound


def enlarged(opened: OpenedFile, segments: int, path: Path) -> Path:
    """A copy in which the first units are repeated, until it has so many segments."""
    assert opened.archive
    document, text = opened.document, opened.text
    start = document.segments[0].unit_start
    units = cycle({each.unit_start: each for each in document.segments[:50]}.values())
    more, count = [], len(document.segments)
    while count < segments:
        unit = next(units)
        more.append(document.unit_text(unit))
        count += len(document.siblings(unit))
    path.write_bytes(opened.archive.packed(text[:start] + "".join(more) + text[start:]))
    return path


def cost(path: Path) -> tuple[float, int]:
    """The CPU time to open, edit and save a file, and the most memory that opening it takes."""
    gc.collect()
    start = time.process_time()
    edit(open_file(path), path.with_stem("edited"))
    seconds = time.process_time() - start
    tracemalloc.start()
    open_file(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def scales(path: Path, folder: Path) -> bool:
    opened = open_file(path)
    segments = max(_SEGMENTS, len(opened.document.segments))
    (small_time, small_memory), (large_time, large_memory) = (
        cost(enlarged(opened, size, folder / path.name)) for size in (segments, 10 * segments)
    )
    slower, larger = large_time / small_time, large_memory / small_memory
    print(
        f"{path.name}: {10 * segments:,} segments take {large_time:.1f} s and "
        f"{large_memory / 1e6:.0f} MB, {slower:.1f} and {larger:.1f} times what a tenth takes"
    )
    return max(slower, larger) <= _MOST_GROWTH


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--libreoffice", action="store_true")
    parser.add_argument("--scale", action="store_true")
    arguments = parser.parse_args()
    if not (arguments.libreoffice or arguments.scale):
        parser.error("choose --libreoffice, --scale or both")
    if arguments.libreoffice and not shutil.which("soffice"):
        parser.error("soffice is missing: install LibreOffice's Calc and Writer")
    with tempfile.TemporaryDirectory() as name:
        results = [scales(path, Path(name)) for path in arguments.files if arguments.scale]
        if arguments.libreoffice:
            office_files = [path for path in arguments.files if path.suffix in _FLAT]
            results.append(libreoffice_reads(office_files, Path(name)))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
