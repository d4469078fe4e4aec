"""One processor's underlines against another's, on so few words that an emulator can do it.

python benchmarks/agreement.py --write FILE     # in float32
python benchmarks/agreement.py FILE             # in the processor's own type
"""

import argparse
import json
import sys
from pathlib import Path

from apeqe_core.models.catalogue import open_bundle
from apeqe_core.neural.loading import describe_device, load_reviewer
from apeqe_core.reviewer import Device, Passage, ReviewOptions

PASSAGES = [
    Passage("Close the lid.", "Öffnen Sie den Deckel."),
    Passage("The dog is asleep.", "Die Katze schläft."),
    Passage("The dog is asleep.", "Der Hund schläft."),
    Passage("He bought a red car.", "Er kaufte ein blaues Auto."),
]
TOLERANCE = 0.05


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    model = load_reviewer(open_bundle("en-de"), Device.CPU, reference=options.write)
    reviews = model.review(PASSAGES, ReviewOptions(suggest=False))
    answers = [(one.risk, [[f.start, f.end] for f in one.findings]) for one in reviews]
    if options.write:
        options.file.write_text(json.dumps(answers))
        return
    pairs = list(zip(answers, json.loads(options.file.read_text()), strict=True))
    apart = max(abs(found[0] - expected[0]) for found, expected in pairs)
    same = sum(found[1] == expected[1] for found, expected in pairs)
    print(describe_device(Device.CPU))
    print(f"The same underlines in {same} of {len(pairs)} segments; risks within {apart:.3f}")
    sys.exit(same < len(pairs) or not apart <= TOLERANCE)


if __name__ == "__main__":
    main()
