"""The bundles on this machine, and which of them serves a language pair."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from apeqe_core.errors import ModelError
from apeqe_core.languages import likely_subtags, pair_name
from apeqe_core.models.backbones import backbone_folder, missing_bytes
from apeqe_core.models.estimators import ANY_LANGUAGE
from apeqe_core.models.manifest import MANIFEST_NAME, Manifest, read_manifest
from apeqe_core.paths import model_dir

SELF_TEST = "self-test"
"""Among the scores of a bundle that was made of a translator, the figures of its test."""

SHIPPED_BUNDLES = Path(__file__).parent.parent / "bundles"
_RESEARCH_BUNDLES = SHIPPED_BUNDLES.parent.parent / "research_bundles"
"""Only a checkout has these."""
_FETCHED_ON_FIRST_USE = ("en-de", "en-fr")


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest = field(compare=False)

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def is_for_any_pair(self) -> bool:
        return self.manifest.target_lang == ANY_LANGUAGE

    @property
    def backbone_folders(self) -> set[Path]:
        return set(map(backbone_folder, self.manifest.backbones.values()))

    @property
    def missing_bytes(self) -> int:
        """Of the backbones that are not installed."""
        return sum(map(missing_bytes, self.manifest.backbones.values()))

    def serves(self, source_lang: str | None, target_lang: str | None) -> bool:
        """Whether neither language, as far as it is known, rules this bundle out."""
        ours = (self.manifest.source_lang, self.manifest.target_lang)
        # A translator has passed its test in one script. Of other bundles that is not known.
        parts = 2 if SELF_TEST in self.manifest.scores else 1
        return all(
            not given
            or own in (ANY_LANGUAGE, given)
            or likely_subtags(given)[:parts] == likely_subtags(own)[:parts]
            for given, own in zip((source_lang, target_lang), ours, strict=True)
        )


def installed_bundles() -> Path:
    return model_dir() / "bundles"


def bundle_folders() -> dict[str, Path]:
    """By name, shipped ones first. An installed bundle hides a shipped one of its name."""
    return {folder.name: folder for folder in _all_folders()}


def open_bundle(model: str) -> Bundle:
    """The bundle of this name, or else in this folder."""
    known = bundle_folders()
    folder = known.get(model) or _bundle_at(model)
    if folder is None:
        raise ModelError(
            f"there is no model {model!r}: name one of those here ({', '.join(known) or 'none'}), "
            f"or a folder that holds a {MANIFEST_NAME}"
        )
    return Bundle(folder, read_manifest(folder))


def readable_bundles(include_hidden: bool = False) -> list[Bundle]:
    """All but the damaged ones, which must not keep the others from being used."""
    bundles = []
    for folder in _all_folders() if include_hidden else bundle_folders().values():
        try:
            bundles.append(Bundle(folder, read_manifest(folder)))
        except ModelError:
            continue
    return bundles


def find_bundle(
    source_lang: str | None, target_lang: str | None, model: str | None = None
) -> Bundle | None:
    """The bundle named by `model`, or else the pair's own. None if it is for other languages.

    Most shipped ones, and any for all pairs, wait until the user has installed their backbones.
    """
    candidates: Iterable[Bundle] = []
    if model:
        candidates = [open_bundle(model)]
    elif own := pair_name(source_lang, target_lang):
        named = [open_bundle(own)] if own in bundle_folders() else []
        candidates = filter(_is_wanted, chain(named, _stand_ins()))
    return next((bundle for bundle in candidates if bundle.serves(source_lang, target_lang)), None)


def _stand_ins() -> Iterator[Bundle]:
    """Those for one pair come first. A research model must always be named."""
    usable = (bundle for bundle in readable_bundles() if not bundle.manifest.is_research)
    yield from sorted(usable, key=lambda bundle: bundle.is_for_any_pair)


def _is_wanted(bundle: Bundle) -> bool:
    is_optional = bundle.is_for_any_pair or (
        bundle.folder.parent == SHIPPED_BUNDLES and bundle.name not in _FETCHED_ON_FIRST_USE
    )
    return not (is_optional and bundle.missing_bytes)


def _all_folders() -> list[Path]:
    return [
        manifest.parent
        for root in (SHIPPED_BUNDLES, _RESEARCH_BUNDLES, installed_bundles())
        for manifest in sorted(root.glob(f"[!.]*/{MANIFEST_NAME}"))
    ]


def _bundle_at(path: str) -> Path | None:
    try:
        folder = Path(path).expanduser().resolve()
        return folder if (folder / MANIFEST_NAME).is_file() else None
    except (OSError, ValueError, RuntimeError):
        return None
