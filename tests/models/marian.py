"""A small Marian model from English to Dutch, laid out as OPUS-MT publishes its own."""

import io
import json
from functools import cache
from xml.sax.saxutils import escape

import torch
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from apeqe_core.models.samples import bundled_passages

LEARNED = sorted(bundled_passages("en", "nl"), key=lambda passage: len(passage.source))[:54]
TOKENS = [">>afr<<", ">>nld<<"]


def _pieces(lines):
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        model_type="bpe",
        vocab_size=700,
        hard_vocab_limit=False,
        character_coverage=1,
        minloglevel=2,
    )
    return model.getvalue()


def _numbered(pieces):
    pieces = [piece for piece in dict.fromkeys(pieces) if piece not in ("<s>", "</s>", "<unk>")]
    return {piece: n for n, piece in enumerate(["</s>", "<unk>", *pieces, "<pad>"])}


@cache
def marian_files(steps=0, separate=False):
    """By name. After some `steps` it knows `LEARNED` by heart."""
    from transformers import MarianConfig, MarianMTModel

    sides = [p.source for p in LEARNED], [p.target for p in LEARNED]
    models = [_pieces(lines) for lines in sides]
    cutters = [SentencePieceProcessor(model_proto=model) for model in models]
    known = [[own.id_to_piece(n) for n in range(len(own))][::-1] for own in cutters]
    reads = _numbered(known[0] + ([] if separate else known[1] + TOKENS))
    writes = _numbered(known[1]) if separate else reads
    pad = min(reads["<pad>"], writes["<pad>"])
    config = {
        "model_type": "marian",
        "architectures": ["MarianMTModel"],
        "activation_function": "swish",
        "d_model": 48,
        **{f"{side}_layers": 1 for side in ("encoder", "decoder")},
        **{f"{side}_attention_heads": 2 for side in ("encoder", "decoder")},
        **{f"{side}_ffn_dim": 64 for side in ("encoder", "decoder")},
        "dropout": 0.0,
        "max_position_embeddings": 128,
        "scale_embedding": True,
        "static_position_embeddings": True,
        "vocab_size": len(reads),
        "bos_token_id": 0,
        "eos_token_id": 0,
        "pad_token_id": pad,
        "decoder_start_token_id": pad,
        "bad_words_ids": [[pad]],
        "num_beams": 4,
    }
    if separate:
        config |= {"share_encoder_decoder_embeddings": False, "decoder_vocab_size": len(writes)}
    torch.manual_seed(0)
    network = MarianMTModel(MarianConfig(**config, init_std=0.1))

    def batch(cutter, vocabulary, lines, first, filler):
        rows = [[*first, *cutter.encode(line, out_type=str), "</s>"] for line in lines]
        rows = [torch.tensor([vocabulary[piece] for piece in row]) for row in rows]
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=filler)

    inputs = batch(cutters[0], reads, sides[0], [] if separate else [">>nld<<"], pad)
    labels = batch(cutters[1], writes, sides[1], [], -100)
    optimiser = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(steps):
        optimiser.zero_grad()
        network(inputs, attention_mask=inputs != pad, labels=labels).loss.backward()
        optimiser.step()
    weights = io.BytesIO()
    torch.save(network.state_dict(), weights)
    languages = {"source_lang": "eng", "target_lang": "nl" if separate else "gmw"}
    texts = {
        "config.json": config,
        "tokenizer_config.json": languages | ({"separate_vocabs": True} if separate else {}),
        "vocab.json": reads,
    } | ({"target_vocab.json": writes} if separate else {})
    return {name: json.dumps(data).encode() for name, data in texts.items()} | {
        "source.spm": models[0],
        "target.spm": models[1],
        "pytorch_model.bin": weights.getvalue(),
    }


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder


def write_memory(path, passages=LEARNED, languages=("en-GB", "nl-NL")):
    units = "".join(
        "<tu>"
        + "".join(
            f'<tuv xml:lang="{language}"><seg>{escape(text)}</seg></tuv>'
            for language, text in zip(languages, (p.source, p.target), strict=True)
        )
        + "</tu>\n"
        for p in passages
    )
    header = f'<header srclang="{languages[0]}"/>'
    path.write_text(f'<tmx version="1.4">{header}<body>\n{units}</body></tmx>', "utf-8")
    return path
