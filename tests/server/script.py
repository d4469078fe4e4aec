"""A model whose findings are known and whose timing a test controls, through files in a folder.

Run as a program, with that folder and then the usual options, it is `apeqe-lsp` with this model.
"""

import json
import logging
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from apeqe_core.errors import ModelError, Stopped
from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.reviewer import Sensitivity, never
from tests.forking import forked

FIXES = {
    "Haus": ["Heim", "Gebäude"],
    "Sparen": ["Speichern"],
    "Fahrt": ["R&D-Laufwerk"],
    "Zitat": ["„Wort“"],
}
FIXES_AT_HIGH = {**FIXES, "Vielleicht": []}
CRASH = "Absturz"


@dataclass
class Script:
    folder: Path

    def set(self, *flags: str) -> None:
        for flag in flags:
            (self.folder / flag).touch()

    def clear(self, flag: str) -> None:
        (self.folder / flag).unlink()

    def is_set(self, flag: str) -> bool:
        return (self.folder / flag).exists()

    def events(self, *kinds: str) -> list[list[str]]:
        """What has happened, as the kind of event followed by the targets that it was about."""
        log = self.folder / "events"
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        return [event for line in lines if (event := json.loads(line))[0] in kinds]

    def scored(self) -> list[str]:
        return [target for _, *targets in self.events("underline") for target in targets]

    def wait_for(self, kind: str, count: int = 1) -> list[str]:
        deadline = time.monotonic() + 180
        while len(events := self.events(kind)) < count:
            assert time.monotonic() < deadline, f"no {kind} event"
            time.sleep(0.02)
        return events[count - 1][1:]

    def record(self, *event: str) -> None:
        with (self.folder / "events").open("a") as log:
            log.write(json.dumps(event) + "\n")

    def hold(self, flag: str, targets=(), should_stop=never) -> None:
        """Stays in this step for as long as the flag is set."""
        if self.is_set(flag):
            self.record("held", *targets)
        while self.is_set(flag):
            if should_stop():
                self.record("stopped", *targets)
                raise Stopped
            time.sleep(0.01)


class ScriptedModel:
    name = "scripted"

    def __init__(self, script: Script) -> None:
        self.script = script

    def find(self, source_lang, target_lang, model):
        if not (target_lang or "").startswith("de") and not self.script.is_set("installed"):
            return None
        manifest = SimpleNamespace(backbone=None, parser=None, scores={})
        return SimpleNamespace(name=self.name, folder=self.script.folder, manifest=manifest)

    def missing_bytes(self, backbone):
        return 242_000_000 if self.script.is_set("missing") else 0

    def download(self, backbone, progress):
        self.script.record("download")
        progress(1, 2)
        self.script.hold("hold-download")
        if self.script.is_set("fail-download"):
            raise ModelError("the proxy wants a password")
        self.script.clear("missing")

    def install(self, name, progress):
        self.script.record("install", name)
        if self.script.is_set("fail-download"):
            raise ModelError("the proxy wants a password")
        progress(1, 2)
        self.script.set("installed")

    def load(self, bundle, device):
        print("a library's chatter on stdout", flush=True)
        self.script.record("load")
        self.script.hold("hold-load")
        if self.script.is_set("fail-load"):
            raise ModelError("the weights are damaged")
        return self

    def review(self, passages, options, should_stop=never):
        targets = [passage.target for passage in passages]
        step = "suggest" if options.suggest else "underline"
        self.script.hold(f"hold-{step}", targets, should_stop)
        for word in {word for target in targets for word in re.findall(r"\w+", target)}:
            self.script.hold(f"hold-{word}", targets, should_stop)
            if word == CRASH:
                raise RuntimeError(f"cannot handle {targets}")
        if self.script.is_set("fail-gpu"):
            logging.getLogger("apeqe").warning("The GPU has failed.")
        self.script.record(step, *targets)
        return [_review(target, options) for target in targets]


def _review(target: str, options) -> Review:
    fixes = FIXES_AT_HIGH if options.sensitivity is Sensitivity.HIGH else FIXES
    findings = []
    for word in re.finditer("|".join(fixes), target):
        texts = fixes[word[0]] if options.suggest else []
        suggestions = [Suggestion(*word.span(), text, n == 0) for n, text in enumerate(texts)]
        message = f"“{word[0]}” looks wrong"
        findings.append(Finding(*word.span(), Kind.WORD, 0.9, message, tuple(suggestions)))
    return Review(tuple(findings), 0.25 if findings else 0.0)


def command(folder: Path) -> list[str]:
    return [*forked(__file__), str(folder)]


if __name__ == "__main__":
    from apeqe_core.resources import ModelLibrary
    from lsp_server.cli import main

    model = ScriptedModel(Script(Path(sys.argv[1])))
    library = ModelLibrary(
        model.find, model.missing_bytes, model.download, model.load, model.install
    )
    main(sys.argv[2:], obj=library)
