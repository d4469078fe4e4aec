"""The paper's table: members and ensembles post-edit whole corpora, and are scored side by side."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from apeqe_core.errors import ApeqeError
from apeqe_core.models import Bundle, backbone_folder
from apeqe_core.models.checksums import sha256_of
from apeqe_core.models.manifest import MemberInput
from apeqe_core.models.parsers import missing_parser_message
from apeqe_core.neural.ape.builder import load_members
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.lora import load_adapter
from apeqe_core.neural.backbones.registry import load_translator
from apeqe_core.neural.runtime.devices import choose_device, inference_dtype
from apeqe_core.reviewer import Device, Passage
from training.data.corpora import Triple, as_tokens
from training.evaluation.decoding import decode
from training.evaluation.measures import MEASURES, paired_interval, tags_of
from training.stages import run_stage

UNEDITED = "unedited"
_SHARD = 250


class Systems:
    """A bundle's members, each alone, and its ensembles."""

    def __init__(
        self, bundle: Bundle, device: Device, adapters: Mapping[str, Path], folder: Path
    ) -> None:
        """`adapters` take the place of members' own. Decoded text is kept in `folder`."""
        manifest, place = bundle.manifest, choose_device(device)
        if not manifest.members:
            raise ApeqeError(f"{bundle.name} writes no post-edit to compare")
        self.weights = {m.name: {m.name: 1.0} for m in manifest.members} | manifest.ensembles
        self._manifest, self._folder = manifest, folder
        files = Checkpoint(
            backbone_folder(manifest.members_backbone), place, inference_dtype(place)
        )
        translator = load_translator(files, manifest.source_lang, manifest.target_lang)
        self._builder, members = load_members(bundle, translator)
        own = {name: member.adapter for name, member in members.items()}
        for name, path in adapters.items():
            if name not in own:
                raise ApeqeError(f"{bundle.name} has no member {name}")
            try:
                own[name] = load_adapter(path, self._builder.backbone)
            except ValueError as error:
                raise ApeqeError(str(error)) from error
        self._members = self._builder.members(manifest.members, own)
        self._origin = manifest.files, {name: sha256_of(path) for name, path in adapters.items()}

    def require(self, name: str) -> None:
        if name not in self.weights:
            raise ApeqeError(f"there is no system {name}: name one of {', '.join(self.weights)}")
        inputs = {self._members[member].input for member in self.weights[name]}
        if MemberInput.SRC_MT_FACTOR in inputs and self._builder.syntax is None:
            raise ApeqeError(f"cannot run {name}: {missing_parser_message(self._manifest)}")

    def post_edit(self, name: str, passages: Sequence[Passage]) -> dict[Passage, str]:
        ensemble = self._builder.ensemble(self._members, self.weights[name])
        distinct = list(dict.fromkeys(passages))
        outputs: dict[Passage, str] = {}
        for start in range(0, len(distinct), _SHARD):
            shard = distinct[start : start + _SHARD]

            def make(stem: Path, path: Path, shard: Sequence[Passage] = shard) -> None:
                path.write_text(json.dumps([b[0].text for b in decode(ensemble, shard, stem.name)]))

            causes = self._origin, self.weights[name], shard
            path = run_stage(self._folder, f"{name}-{start}", causes, make, ".json")
            outputs.update(zip(shard, json.loads(path.read_text()), strict=True))
        return outputs


@dataclass(frozen=True)
class Table:
    """Systems' outputs for one corpus. The first system is what the others are set against."""

    triples: Sequence[Triple]
    outputs: Mapping[str, Sequence[str]]

    def rows(self) -> dict[str, dict[str, object]]:
        """Each score, and the 95% interval of its difference from the first system's."""
        has_post_edits = all(triple.pe for triple in self.triples)
        rows: dict[str, dict[str, object]] = {system: {} for system in self.outputs}
        for name, measure in MEASURES.items():
            if name in ("bleu", "ter") and not has_post_edits:
                continue
            counts = [np.array([measure.count(*p) for p in self._tokens(s)], float) for s in rows]
            for row, own in zip(rows.values(), counts, strict=True):
                row[name] = round(measure.score(own.sum(0)), 4)
                if own is not counts[0]:
                    row[f"{name} gain"] = [
                        round(x, 4) for x in paired_interval(measure, own, counts[0])
                    ]
        return rows

    def write(self, stem: Path) -> None:
        """In WMT's formats: `STEM.SYSTEM.pe`, and `.tags` with a tag for each word of the MT."""
        for system in self.outputs:
            pairs = list(self._tokens(system))
            tags = (" ".join("BAD" if bad else "OK" for bad in tags_of(*pair)) for pair in pairs)
            for suffix, lines in (("pe", (text for _, text in pairs)), ("tags", tags)):
                text = "".join(f"{line}\n" for line in lines)
                Path(f"{stem}.{system}.{suffix}").write_text(text, encoding="utf-8")

    def _tokens(self, system: str) -> Iterator[tuple[Triple, str]]:
        return map(as_tokens, self.triples, self.outputs[system])
