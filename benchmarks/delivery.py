"""Times `apeqe check --no-model` against translate-toolkit's `pofilter`, on one PO file.

    python benchmarks/delivery.py FILE.jsonl.gz... [--segments 50000]

The files hold English and German rows with `source` and `reference`. They are repeated to the size
asked for, each time with another word in front, so that no two segments are alike. Times are CPU
seconds of whole processes, start-up included. It needs a system with `getrusage`.
"""

import argparse
import gzip
import json
import resource
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

HEADER = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n'
APEQE = "from editor_clients.terminal.cli import main; main()"
POFILTER = "from translate.filters.pofilter import main; main()"


def job(files: list[Path], size: int) -> str:
    rows = {
        row["source"]: row["reference"]
        for file in files
        for row in map(json.loads, gzip.decompress(file.read_bytes()).splitlines())
    }
    entries = [HEADER]
    for n, texts in enumerate(islice(cycle(rows.items()), size)):
        name = "X" + "".join(chr(ord("a") + int(digit)) for digit in str(n // len(rows)))
        source, target = (json.dumps(f"{name}: {text}", ensure_ascii=False) for text in texts)
        entries.append(f"msgid {source}\nmsgstr {target}\n")
    return "\n".join(entries)


def seconds(program: str, *arguments: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [sys.executable, "-c", program, *map(str, arguments)], capture_output=True
    )
    if done.returncode > 1 or b"Traceback" in done.stderr:
        sys.exit(done.stderr.decode())
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--segments", type=int, nargs="+", default=[50_000])
    arguments = parser.parse_args()
    for size in arguments.segments:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "de.po")).write_text(job(arguments.files, size), "utf-8")
            ours = seconds(APEQE, "check", path, "--no-model", "--no-memory")
            peer = seconds(
                POFILTER, "--progress=none", "--language=de", path, Path(folder, "out.po")
            )
        print(f"{size:,} segments: apeqe {ours:.1f} s, pofilter {peer:.1f} s: {ours / peer:.2f}")


if __name__ == "__main__":
    main()
