"""Puts a bundle's members together: each one's adapter, and the source of its factors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.manifest import AlignmentSpec, MemberInput, MemberSpec
from apeqe_core.models.parsers import parser_folders
from apeqe_core.neural.ape.aligner import Aligner
from apeqe_core.neural.ape.ensemble import Ensemble, Member
from apeqe_core.neural.ape.factors import Factoriser
from apeqe_core.neural.ape.syntax import Syntax, parser_at
from apeqe_core.neural.backbones.lora import Adapter, adapter_file, load_adapter
from apeqe_core.neural.backbones.protocols import Translator
from apeqe_core.neural.decoding.shortlist import SHORTLIST_FILE, Shortlist, load_shortlist


@dataclass(frozen=True)
class EnsembleBuilder:
    """Holds what all members share."""

    backbone: Translator
    shortlist: Shortlist | None = None
    alignment: AlignmentSpec | None = None
    syntax: Syntax | None = None

    def members(
        self, specs: Sequence[MemberSpec], adapters: Mapping[str, Adapter]
    ) -> dict[str, Member]:
        """Those that have an adapter, by name."""
        known = [spec for spec in specs if spec.name in adapters]
        guide = next((adapters[s.name] for s in known if s.input is MemberInput.SRC), None)
        return {
            s.name: Member(s.input, adapters[s.name], s.weight, self._factoriser(s.input, guide))
            for s in known
        }

    def ensemble(self, members: Mapping[str, Member], weights: Mapping[str, float]) -> Ensemble:
        weighted = [replace(members[name], weight=weight) for name, weight in weights.items()]
        return Ensemble(self.backbone, weighted, self.shortlist)

    def _factoriser(self, kind: MemberInput, guide: Adapter | None) -> Factoriser | None:
        if kind is not MemberInput.MT_ALIGNED:
            return self.syntax if kind is MemberInput.SRC_MT_FACTOR else None
        if guide is None or self.alignment is None:
            raise ValueError("an MT-aligned member needs an SRC member, and an alignment")
        return Aligner(self.backbone, guide, self.alignment)


def load_members(bundle: Bundle, backbone: Translator) -> tuple[EnsembleBuilder, dict[str, Member]]:
    manifest, shortlist, syntax = bundle.manifest, None, None
    if any(file.name == SHORTLIST_FILE for file in manifest.files):
        shortlist = load_shortlist(bundle.folder / SHORTLIST_FILE, backbone.output_layer)
    if manifest.parser and (folders := parser_folders(manifest.parser)):
        parsers = [parser_at(folder) for folder in folders]
        syntax = Syntax(parsers, manifest.parser.labels, backbone.tokeniser)
    builder = EnsembleBuilder(backbone, shortlist, manifest.alignment, syntax)
    adapters = {
        member.name: load_adapter(bundle.folder / adapter_file(member.name), backbone)
        for member in manifest.members
    }
    return builder, builder.members(manifest.members, adapters)
