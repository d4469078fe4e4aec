"""A tiny random T5, and a word-for-word translation task that it can learn in seconds."""

import io
import random

import sentencepiece
import torch
from transformers import T5Config, T5ForConditionalGeneration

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


def write_backbone(folder):
    """Writes the three files of a backbone, and returns transformers' model of it."""
    words = [*DICTIONARY, *DICTIONARY.values(), *MISTAKES.values(), "translate English to German:"]
    vocabulary = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(words * 10),
        model_writer=vocabulary,
        model_type="word",
        vocab_size=25,
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        user_defined_symbols=[],
        minloglevel=2,
    )
    torch.manual_seed(0)
    config = T5Config(
        vocab_size=32,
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


def write_triples(stem, count, seed):
    generator = random.Random(seed)
    sources = [generator.sample(list(DICTIONARY), generator.randint(2, 4)) for _ in range(count)]

    def machine(word):
        return MISTAKES[word] if word in MISTAKES and generator.random() < 0.6 else DICTIONARY[word]

    for part, render in {"src": str, "mt": machine, "pe": DICTIONARY.get}.items():
        lines = [" ".join(map(render, source)) + "\n" for source in sources]
        stem.with_suffix(f".{part}").write_text("".join(lines), encoding="utf-8")
