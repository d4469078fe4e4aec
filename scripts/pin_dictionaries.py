"""Writes the checksums of the dictionaries that users can download.

python scripts/pin_dictionaries.py FOLDER

FOLDER is LibreOffice's repository of dictionaries, at the release that
apeqe_core/dictionaries/downloads.py names.
"""

import json
import sys
from pathlib import Path

from apeqe_core.dictionaries.installed import language_of
from apeqe_core.models.checksums import sha256_of

PINNED = Path(__file__).parents[1] / "apeqe_core" / "dictionaries" / "pinned.json"
LEFT_OUT = ("bo", "ko", "lo", "th")
"""Hunspell 1.7.2 rejects every word of the Korean one. The others' scripts have no spaces."""


def main(root: Path) -> None:
    lines = []
    for affixes in sorted(root.rglob("*.aff")):
        language = language_of(affixes)
        if language and language.partition("-")[0] not in LEFT_OUT:
            paths = affixes, affixes.with_suffix(".dic")
            files = [[path.name, path.stat().st_size, sha256_of(path)] for path in paths]
            entry = [affixes.parent.relative_to(root).as_posix(), *files]
            lines.append(f'  "{language}": {json.dumps(entry)}')
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
