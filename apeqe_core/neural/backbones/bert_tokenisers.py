"""The two ways in which multilingual encoders cut text into pieces."""

import re
from pathlib import Path

from sentencepiece import SentencePieceProcessor
from tokenizers import BertWordPieceTokenizer

from apeqe_core.neural.sentence import STAND_IN, Pieces, Word
from apeqe_core.spans import OBJECT, Span


class _Tokeniser:
    reads_all_scripts = True
    unknown: int

    def word(self, span: Span, pieces: Pieces) -> Word | None:
        if not (own := pieces.within(span)):
            return None
        return Word(span.start, span.end, own, self.unknown not in pieces.ids[own.start : own.end])


class SentencePieces(_Tokeniser):
    """XLM-R's, which MiniLM shares."""

    start, pad, end, unknown = range(4)

    def __init__(self, backbone_folder: Path) -> None:
        model = (backbone_folder / "sentencepiece.bpe.model").read_bytes()
        self._processor = SentencePieceProcessor(model_proto=model)
        self.size: int = self._processor.get_piece_size() + 1

    def whole_word(self, piece: int) -> str:
        text: str = self._processor.id_to_piece(piece - 1) if piece > self.unknown else ""
        return text[1:] if text.startswith("▁") and text[1:].isalpha() else ""

    def encode(self, text: str) -> Pieces:
        view = _view(text)
        found = self._processor.encode(view, out_type="offset_mapping")
        # The model's ids are one above SentencePiece's, whose 0 is the unknown piece.
        ids = tuple(piece + 1 if piece else self.unknown for piece in found["ids"])
        return Pieces(view, ids, tuple(Span(*span) for span in found["offsets"]))


class WordPieces(_Tokeniser):
    """A cased BERT's."""

    FILE = "vocab.txt"

    def __init__(self, backbone_folder: Path) -> None:
        self._pieces = BertWordPieceTokenizer(str(backbone_folder / self.FILE), lowercase=False)
        marks = map(self._pieces.token_to_id, ("[CLS]", "[PAD]", "[SEP]", "[UNK]"))
        self.start, self.pad, self.end, self.unknown = marks
        # A user's "[PAD]" is text.
        self._pieces._tokenizer.encode_special_tokens = True
        self.size: int = self._pieces.get_vocab_size()

    def whole_word(self, piece: int) -> str:
        text: str = self._pieces.id_to_token(piece) or ""
        return text if text.isalpha() else ""

    def encode(self, text: str) -> Pieces:
        view = _view(text)
        found = self._pieces.encode(view, add_special_tokens=False)
        return Pieces(view, tuple(found.ids), tuple(Span(*span) for span in found.offsets))


def _view(text: str) -> str:
    return re.sub("[\ud800-\udfff]", " ", text.replace(OBJECT, STAND_IN))
