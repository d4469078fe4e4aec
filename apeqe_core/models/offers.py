"""What a language pair without a model can have, at what size, and how good it is."""

from dataclasses import dataclass

from apeqe_core.errors import ModelError
from apeqe_core.models import opus
from apeqe_core.models.backbones import missing_bytes
from apeqe_core.models.catalogue import SELF_TEST, SHIPPED_BUNDLES, Bundle, readable_bundles
from apeqe_core.models.estimators import ENCODER
from apeqe_core.models.manifest import Manifest, read_manifest
from apeqe_core.models.samples import has_sample

_BASE, _BASE_BACKWARDS = "en-ro", "ro-en"
_RULES_ONLY = "only the rules run"


@dataclass(frozen=True)
class Offer:
    name: str
    """What `apeqe models install` takes."""
    size: str
    quality: str

    def __str__(self) -> str:
        return f"{self.name} ({'; '.join(filter(None, (self.size, self.quality)))})"


def base_bundle(is_backwards: bool = False) -> Bundle:
    """The shipped one whose networks and encoder serve every installed translator."""
    folder = SHIPPED_BUNDLES / (_BASE_BACKWARDS if is_backwards else _BASE)
    bundle = Bundle(folder, read_manifest(folder))
    if bundle.manifest.estimator is None:
        raise ModelError(f"{folder} is damaged: install apeqe anew")
    return bundle


def offers(source_lang: str, target_lang: str) -> list[Offer]:
    """Those that need nothing from the user, the best first."""
    fitting = [
        bundle
        for bundle in readable_bundles()
        if bundle.serves(source_lang, target_lang) and not bundle.manifest.is_research
    ]
    own = [_offer(bundle) for bundle in fitting if not bundle.is_for_any_pair]
    if own:
        return own
    name = opus.model_name(source_lang, target_lang)
    if opus.parse_pair(name) and has_sample(source_lang) and has_sample(target_lang):
        size = opus.USUAL_BYTES + missing_bytes(base_bundle().manifest.backbones[ENCODER])
        quality = "an OPUS-MT translator, whose quality is not known until installing tests it"
        own = [Offer(name, f"about {format_size(size)}", quality)]
    return own + [_offer(bundle) for bundle in fitting][:1]


def no_model_message(
    source_lang: str | None, target_lang: str | None, model: str | None = None
) -> str:
    """Why `find_bundle` found none, and what to do about it."""
    pair = f"{source_lang or '?'} to {target_lang or '?'}"
    if model:
        return f"the model {model} is not for {pair}: {_RULES_ONLY}"
    if not (source_lang and target_lang):
        unknown = "target" if source_lang else "source" if target_lang else "source or target"
        return f"no model was chosen, because no {unknown} language is named: {_RULES_ONLY}"
    message = f"there is no model for {pair} on this machine: {_RULES_ONLY}"
    if offered := offers(source_lang, target_lang):
        choices = " or ".join(map(str, offered))
        message += f". To check meaning too, run: apeqe models install {choices}"
    return message


def format_quality(manifest: Manifest) -> str:
    """Empty if nothing was measured."""
    for key, where in ((SELF_TEST, "in its self-test"), ("summary", "in tests")):
        scores = manifest.scores.get(key, {})
        if {"found", "false_alarms"} <= scores.keys():
            return (
                f"{where} it found {scores['found']:.0%} of the errors, "
                f"and flagged {scores['false_alarms']:.0%} of the correct translations"
            )
    return ""


def format_size(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(round(size / 1e6), 1)} MB"


def _offer(bundle: Bundle) -> Offer:
    return Offer(bundle.name, format_size(bundle.missing_bytes), format_quality(bundle.manifest))
