"""Which network reads a downloaded model's files. A new one is a module, and a line here."""

from apeqe_core.neural.backbones import xlmr
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.protocols import Encoder, Translator
from apeqe_core.neural.backbones.t5 import translator as t5
from apeqe_core.neural.backbones.t5.tokeniser import task_prefix

_TRANSLATORS = {t5.is_supported: t5.T5}
_ENCODERS = {xlmr.is_supported: xlmr.Xlmr}


def is_translator(checkpoint: Checkpoint) -> bool:
    return any(reads(checkpoint) for reads in _TRANSLATORS)


def load_translator(checkpoint: Checkpoint, source_lang: str, target_lang: str) -> Translator:
    for reads, load in _TRANSLATORS.items():
        if reads(checkpoint):
            return load(checkpoint, source_lang, target_lang)
    raise ValueError(f"{checkpoint.folder.name} is not a translator of a known architecture")


def load_encoder(checkpoint: Checkpoint) -> Encoder:
    for reads, load in _ENCODERS.items():
        if reads(checkpoint):
            return load(checkpoint)
    raise ValueError(f"{checkpoint.folder.name} is not an encoder of a known architecture")


def prompt_for(model_type: str, source_lang: str, target_lang: str) -> str:
    """What precedes the source, for a model that another library runs."""
    return f"{task_prefix(source_lang, target_lang)} " if "t5" in model_type else ""
