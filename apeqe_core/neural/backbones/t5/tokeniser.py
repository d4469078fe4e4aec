"""Text to T5's pieces and back, with each piece's place in the original text."""

from collections.abc import Sequence
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from apeqe_core.languages import language_name
from apeqe_core.neural.sentence import STAND_IN, Pieces, Word
from apeqe_core.spans import OBJECT, Span

# The training data has straight quotes only, so typographic ones would look like errors.
_PLAIN = {OBJECT: STAND_IN} | dict.fromkeys("„“”«»", '"') | dict.fromkeys("‚‘’‹›", "'")


def task_prefix(source_lang: str, target_lang: str) -> str:
    return f"translate {language_name(source_lang)} to {language_name(target_lang)}:"


class T5Tokeniser:
    start = pad = 0
    end, unknown = 1, 2
    reads_all_scripts = False
    missing_capitals = "ÄÖÉÀÇ"

    def __init__(self, backbone_folder: Path, source_lang: str, target_lang: str) -> None:
        model = (backbone_folder / "spiece.model").read_bytes()
        self._processor = SentencePieceProcessor(model_proto=model)
        self._known: dict[str, bool] = {}
        self.prompt = self.encode(task_prefix(source_lang, target_lang)).ids
        # The first of the sentinels, which follow all pieces of text.
        self.separator: int = self._processor.get_piece_size()

    def encode(self, text: str) -> Pieces:
        """Symbols that have no piece, such as emoji and braces, are read as spaces."""
        view = "".join(self._as_read(character) for character in text)
        found = self._processor.encode(view, out_type="offset_mapping")
        return Pieces(view, tuple(found["ids"]), tuple(Span(*span) for span in found["offsets"]))

    def word(self, span: Span, pieces: Pieces) -> Word | None:
        if not (own := pieces.within(span)):
            return None
        # A word that has no piece with a leading space is announced by a lone space.
        is_announced = own.start > 0 and not pieces.spans[own.start - 1].of(pieces.view).strip()
        is_open = self.can_read(span.of(pieces.view))
        return Word(span.start, span.end, Span(own.start - is_announced, own.end), is_open)

    def spell(self, ids: Sequence[int]) -> list[str]:
        return [
            self._processor.id_to_piece(piece).replace("▁", " ")
            if self.unknown < piece < self.separator
            else OBJECT
            for piece in ids
        ]

    def can_read(self, word: str) -> bool:
        """A missing capital does not count: T5 learned `Öl` with the unknown piece in it."""
        return all(self._has_piece(character) for character in word.lower())

    def _as_read(self, character: str) -> str:
        if character in _PLAIN:
            return _PLAIN[character]
        return character if character.isalnum() or self._has_piece(character) else " "

    def _has_piece(self, character: str) -> bool:
        if character not in self._known:
            is_surrogate = "\ud800" <= character <= "\udfff"
            ids = [] if is_surrogate else self._processor.encode(character)
            self._known[character] = bool(ids) and self.unknown not in ids
        return self._known[character]
