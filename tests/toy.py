"""A tiny random T5, and a word-for-word translation task that it can learn in seconds."""

import io
import random

import sentencepiece
import torch
from transformers import (
    T5Config,
    T5ForConditionalGeneration,
    XLMRobertaConfig,
    XLMRobertaForMaskedLM,
)

from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.lora import new_adapter
from apeqe_core.neural.backbones.registry import load_translator
from apeqe_core.neural.backbones.t5.tokeniser import T5Tokeniser
from apeqe_core.reviewer import Passage

DICTIONARY = {
    "open": "öffnen",
    "save": "speichern",
    "file": "Datei",
    "drive": "Laufwerk",
    "folder": "Ordner",
    "new": "neu",
    "print": "drucken",
    "window": "Fenster",
}
MISTAKES = {"save": "sparen", "drive": "Fahrt"}
VOCABULARY = 64
END = T5Tokeniser.end
PASSAGES = [
    Passage("save file", "sparen Datei"),
    Passage("open new drive window", "öffnen neu Fahrt Fenster"),
    Passage("print", "drucken"),
]


def random_adapter(backbone, rank):
    adapter = new_adapter(backbone, rank)
    for up in adapter.up.values():
        up.normal_(std=0.03)
    return adapter


def load_t5(folder, device="cpu", dtype=torch.float32):
    return load_translator(Checkpoint(folder, torch.device(device), dtype), "en", "de")


def write_backbone(folder):
    """Writes the three files of a backbone, and returns transformers' model of it."""
    prompt = ["translate", "English", "to", "German:"]
    words = [*DICTIONARY, *DICTIONARY.values(), *MISTAKES.values(), *prompt]
    vocabulary = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*words, " ".join("".join(words))]),
        model_writer=vocabulary,
        model_type="char",
        vocab_size=VOCABULARY - 1,
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        user_defined_symbols=[f"▁{word}" for word in words],
        hard_vocab_limit=False,
        minloglevel=2,
    )
    torch.manual_seed(0)
    config = T5Config(
        vocab_size=VOCABULARY,
        d_model=32,
        d_kv=8,
        d_ff=64,
        num_heads=4,
        num_layers=2,
        dropout_rate=0.0,
        decoder_start_token_id=0,
    )
    model = T5ForConditionalGeneration(config).eval()
    model.save_pretrained(folder)
    (folder / "spiece.model").write_bytes(vocabulary.getvalue())
    return model


def write_encoder(folder):
    """The same for a tagger's backbone, whose vocabulary also has Chinese and Hindi."""
    words = [*DICTIONARY, *DICTIONARY.values(), *MISTAKES.values()]
    vocabulary = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*words, " ".join("".join(words)), "保存文件。 फ़ाइल सहेजें X"]),
        model_writer=vocabulary,
        model_type="char",
        vocab_size=2 * VOCABULARY - 2,
        character_coverage=1.0,
        user_defined_symbols=["保存", "文件", *(f"▁{word}" for word in words)],
        hard_vocab_limit=False,
        minloglevel=2,
    )
    torch.manual_seed(0)
    config = XLMRobertaConfig(
        vocab_size=2 * VOCABULARY,
        hidden_size=32,
        intermediate_size=64,
        num_attention_heads=4,
        num_hidden_layers=3,
        max_position_embeddings=66,
        type_vocab_size=1,
        initializer_range=0.2,
    )
    model = XLMRobertaForMaskedLM(config).eval()
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            if "LayerNorm" in name or name.endswith("bias"):
                parameter += torch.randn_like(parameter) / 5
    model.save_pretrained(folder)
    (folder / "sentencepiece.bpe.model").write_bytes(vocabulary.getvalue())
    return model


def write_triples(stem, count, seed):
    generator = random.Random(seed)
    sources = [sorted(generator.sample(list(DICTIONARY), 4)) for _ in range(count)]

    def machine(word):
        return MISTAKES[word] if word in MISTAKES and generator.random() < 0.6 else DICTIONARY[word]

    for part, render in {"src": str, "mt": machine, "pe": DICTIONARY.get}.items():
        lines = [" ".join(map(render, source)) + "\n" for source in sources]
        stem.with_suffix(f".{part}").write_text("".join(lines), encoding="utf-8")
