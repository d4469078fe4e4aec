"""Which network reads a downloaded model's files. A new one is a module, and a line here."""

from apeqe_core.neural.backbones import bert, marian
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.protocols import Encoder, Scorer, Translator
from apeqe_core.neural.backbones.seq2seq import Seq2SeqScorer
from apeqe_core.neural.backbones.t5 import translator as t5
from apeqe_core.neural.backbones.t5.scorer import T5Scorer
from apeqe_core.neural.backbones.t5.tokeniser import T5Tokeniser, task_prefix

_TRANSLATORS = {t5.is_supported: t5.T5}
_ENCODERS = {bert.is_supported: bert.Bert}


def is_translator(checkpoint: Checkpoint) -> bool:
    return any(reads(checkpoint) for reads in _TRANSLATORS)


def load_translator(checkpoint: Checkpoint, source_lang: str, target_lang: str) -> Translator:
    for reads, load in _TRANSLATORS.items():
        if reads(checkpoint):
            return load(checkpoint, source_lang, target_lang)
    raise ValueError(f"{checkpoint.folder.name} is not a translator of a known architecture")


def load_scorer(checkpoint: Checkpoint, input_lang: str, output_lang: str) -> Scorer:
    """What no network of our own reads is run by transformers."""
    if is_translator(checkpoint):
        return T5Scorer(load_translator(checkpoint, input_lang, output_lang))
    match checkpoint.config.get("model_type"):
        case "marian":
            return Seq2SeqScorer(checkpoint, *marian.load_tokenisers(checkpoint, output_lang))
        case "t5":
            tokeniser = T5Tokeniser(checkpoint.folder, input_lang, output_lang)
            return Seq2SeqScorer(checkpoint, tokeniser, tokeniser, tokeniser.prompt)
    raise ValueError(f"{checkpoint.folder.name} is not a translator of a known architecture")


def load_encoder(checkpoint: Checkpoint, depth: int | None = None) -> Encoder:
    for reads, load in _ENCODERS.items():
        if reads(checkpoint):
            return load(checkpoint, depth)
    raise ValueError(f"{checkpoint.folder.name} is not an encoder of a known architecture")


def prompt_for(model_type: str, source_lang: str, target_lang: str) -> str:
    """What precedes the source, for a model that another library runs."""
    return f"{task_prefix(source_lang, target_lang)} " if "t5" in model_type else ""
