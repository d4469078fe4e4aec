"""`apeqe` with a scripted reviewer in the place of the neural one."""

import re

from apeqe_core.findings import Review
from apeqe_core.resources import ModelLibrary, Resources
from editor_clients.terminal import checking, cli
from tests.scripted import Scripted, doubt

CORRECTIONS = {"Sparen": "Speichern", "Fahrt": "R&D-Laufwerk", "Zitat": "„Zitat“"}


def judge(passage):
    matches = re.finditer("|".join(CORRECTIONS), passage.target)
    findings = tuple(doubt(*match.span(), CORRECTIONS[match[0]]) for match in matches)
    return Review(findings, len(findings) / len(passage.target.split()))


if __name__ == "__main__":
    checking.download_with_progress = lambda terminal, backbone: None
    library = ModelLibrary(load=lambda bundle, device: Scripted(judge))
    checking.Resources = lambda: Resources(library)
    cli.main()
