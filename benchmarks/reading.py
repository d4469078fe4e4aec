"""Times the reading of a Trados job, of ten times that job, and of one edit in each.

    python benchmarks/reading.py JOB.sdlxliff

Exits with 1 if the job takes a second, or the larger one over twelve times its time or memory.
"""

import argparse
import gc
import statistics
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from apeqe_core.formats import open_file
from apeqe_core.spans import Edit, Span

TIMES = 10
MAX_SECONDS = 1.0
MAX_GROWTH = 12.0


def multiplied(job: bytes) -> bytes:
    """The job with all that is inside its root element repeated."""
    start, end = job.index(b">", job.index(b"<xliff")) + 1, job.rindex(b"</xliff>")
    return job[:start] + job[start:end] * TIMES + job[end:]


def read_seconds(path: Path) -> float:
    gc.collect()
    start = time.process_time()
    opened = open_file(path)
    seconds = time.process_time() - start
    if opened.document.problems:
        sys.exit(opened.document.describe(opened.document.problems[0]))
    return seconds


def peak_megabytes(path: Path) -> float:
    tracemalloc.start()
    open_file(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def edit_milliseconds(path: Path) -> tuple[int, float]:
    """The number of segments, and the median time to follow one typed character."""
    document = open_file(path).document
    checked = [index for index, each in enumerate(document.segments) if not each.skip_reason]
    times = []
    for index in checked[:: len(checked) // 100 + 1]:
        place = document.file_span(document.segments[index], Span(0, 0)).start
        start = time.process_time()
        document = document.edited([Edit(place, place, "a")])
        times.append(time.process_time() - start)
    return len(document.segments), statistics.median(times) * 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", type=Path)
    job = parser.parse_args().job
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, job.name)
        large.write_bytes(multiplied(job.read_bytes()))
        paths = job, large
        first = read_seconds(job)
        rounds = [[read_seconds(path) for path in paths] for _ in range(3)]
        seconds = [statistics.median(column) for column in zip(*rounds, strict=True)]
        memory = [peak_megabytes(path) for path in paths]
        print("file MB  segments  read, CPU s  peak MB  one edit, ms")
        for path, read, peak in zip(paths, seconds, memory, strict=True):
            count, edit = edit_milliseconds(path)
            size = path.stat().st_size / 1e6
            print(f"{size:7.1f}  {count:8,}  {read:11.2f}  {peak:7.1f}  {edit:12.2f}")
    growth = seconds[1] / seconds[0], memory[1] / memory[0]
    print(f"first read, with the language tables: {first:.2f} s")
    print(f"{TIMES} times the size: {growth[0]:.1f} times the time, {growth[1]:.1f} the memory")
    return int(first >= MAX_SECONDS or max(growth) > MAX_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
