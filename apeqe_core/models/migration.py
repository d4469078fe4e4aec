"""Manifests of earlier formats, rewritten as they are read. No file is changed.

Formats 2, 3 and 6 only added keys, whose defaults say what the earlier ones meant. Format 4 has any
number of backbones, where format 3 had one and an architecture. Format 5 has a second kind of
estimator, and keeps all that belongs to the first under one key.
"""

from pathlib import Path
from typing import Any

from apeqe_core.errors import ModelError

FORMAT_VERSION = 6
ONLY_BACKBONE = "backbone"
"""The name of a bundle's only backbone, which archives have always carried in such a folder."""


def migrated(data: Any, folder: Path) -> Any:
    """The keys of today's format. Raises `ValueError` for a damaged manifest."""
    version = data.pop("format_version", None) if isinstance(data, dict) else None
    if type(version) is not int or version < 1:
        raise ValueError("it has no format version")
    if version > FORMAT_VERSION:
        raise ModelError(
            f"{folder} is a model of format {version}, and this apeqe reads formats up to "
            f"{FORMAT_VERSION}: upgrade apeqe"
        )
    try:
        data = _from_format_3(data) if version < 4 else data
        return _from_format_4(data) if version < 5 else data
    except KeyError as error:
        raise ValueError(f"{error.args[0]} is missing") from error
    except (TypeError, AttributeError) as error:
        raise ValueError(f"it is not of format {version}") from error


def _from_format_4(data: dict[str, Any]) -> dict[str, Any]:
    keys = ["word_thresholds", "gap_thresholds"]
    later = "pair_thresholds", "high_contrast", "blend", "short_words", "negation_odds"
    keys += [key for key in later if key in data]
    data["member_estimator"] = data.pop("estimator") | {key: data.pop(key) for key in keys}
    return data


def _from_format_3(data: dict[str, Any]) -> dict[str, Any]:
    data["backbones"] = {ONLY_BACKBONE: data.pop("backbone")}
    data["reranker"], data["unparsed_reranker"] = (
        data.pop("judge"),
        data.pop("unparsed_judge", None),
    )
    estimator, names = data["estimator"], [member["name"] for member in data["members"]]
    extractor = {key: estimator.pop(key) for key in ("state_layers", "attention_layer")}
    estimator["extractors"], read = [extractor], estimator.pop("members", None)
    extractor["backbone"] = ONLY_BACKBONE
    match data.pop("architecture", "post-editor"), names:
        case "post-editor", _:
            extractor["members"] = [name for name in names if read is None or name in read]
        case "tagger", [name]:
            # Its one member was the encoder's adapter, and its odds were never applied.
            extractor["adapter"], data["members"], data["negation_odds"] = name, [], None
        case _:
            raise ValueError("architecture must be post-editor, or tagger with one member")
    return data
