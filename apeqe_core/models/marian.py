"""A Marian model's files as OPUS-MT publishes them, and the languages that they name."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from apeqe_core.errors import ModelError
from apeqe_core.languages import language_name, likely_subtags, normalize_language, stated_subtags

CONFIG = "config.json"
TOKENISER_CONFIG = "tokenizer_config.json"
VOCABULARY = "vocab.json"
TARGET_VOCABULARY = "target_vocab.json"
SOURCE_PIECES, TARGET_PIECES = "source.spm", "target.spm"
WEIGHTS = ("model.safetensors", "pytorch_model.bin")
"""Either, and the first by preference. Many repositories have only the second."""
MAX_SMALL_FILE_BYTES = 50_000_000
"""For all files but the weights."""

_LANGUAGE_TOKEN = re.compile(r">>(\w+)<<")
_OWN_CODES = {"pob": "pt-BR", "jap": "ja", "zhs": "zh-Hans", "zht": "zh-Hant"}
"""Where OPUS departs from ISO 639."""


def is_marian(folder: Path) -> bool:
    try:
        return _read(folder / CONFIG).get("model_type") == "marian"
    except ModelError:
        return False


def vocabulary_files(folder: Path) -> tuple[str, str]:
    """The names of the input's vocabulary and the output's. Most models have one for both."""
    is_separate = _tokeniser_config(folder).get("separate_vocabs")
    return VOCABULARY, TARGET_VOCABULARY if is_separate else VOCABULARY


def tokeniser_files(folder: Path) -> list[str]:
    return [SOURCE_PIECES, TARGET_PIECES, *dict.fromkeys(vocabulary_files(folder))]


def read_vocabulary(path: Path) -> dict[str, int]:
    vocabulary = _read(path)
    if "<unk>" not in vocabulary or not all(type(n) is int and n >= 0 for n in vocabulary.values()):
        raise ModelError(f"{path.name} is not a Marian vocabulary")
    return vocabulary


def stated_languages(folder: Path) -> tuple[str | None, str | None]:
    """What it reads and writes. None for a group of languages, such as `ROMANCE` or `zlw`."""
    config = _tokeniser_config(folder)
    return _tag(config.get("source_lang")), _tag(config.get("target_lang"))


def language_token(vocabulary: Iterable[str], language: str) -> str | None:
    """What the input begins with, such as `>>cmn_Hans<<`, if the model writes several languages."""
    codes = [token[1] for piece in vocabulary if (token := _LANGUAGE_TOKEN.fullmatch(piece))]
    wanted, region = likely_subtags(language), stated_subtags(language).region
    fitting = {
        code: stated_subtags(tag)
        for code in codes
        if (tag := _tag(code)) and likely_subtags(tag)[:2] == wanted[:2]
    }
    if codes and not fitting:
        raise ModelError(
            f"it does not write {language_name(language)} ({language}), only: {', '.join(codes)}"
        )

    def rank(code: str) -> tuple[bool, bool, bool]:
        own = fitting[code]
        return own.region == region, not own.region, bool(own.script)

    return f">>{max(fitting, key=rank)}<<" if fitting else None


def _tag(code: object) -> str | None:
    return normalize_language(_OWN_CODES.get(code, code)) if isinstance(code, str) else None


def _tokeniser_config(folder: Path) -> dict[str, Any]:
    path = folder / TOKENISER_CONFIG
    return _read(path) if path.exists() else {}


def _read(path: Path) -> dict[str, Any]:
    try:
        if not path.is_file() or path.stat().st_size > MAX_SMALL_FILE_BYTES:
            raise ModelError(f"{path.name} is missing or too large")
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise ModelError(f"{path.name} is damaged: {error}") from error
    if not isinstance(data, dict):
        raise ModelError(f"{path.name} is damaged: it holds no JSON object")
    return data
