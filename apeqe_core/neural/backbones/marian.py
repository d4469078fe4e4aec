"""Text to a Marian model's pieces, with each piece's place in the original text."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from apeqe_core.models import marian
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.sentence import STAND_IN, Pieces, Word
from apeqe_core.spans import OBJECT, Span

# As the estimator met them in training: a house style of quotes is no surprise.
_PLAIN = {OBJECT: STAND_IN} | dict.fromkeys("„“”«»", '"') | dict.fromkeys("‚‘’‹›", "'")


class MarianTokeniser:
    """For one side. SentencePiece cuts the text, and a vocabulary of its own numbers the pieces."""

    reads_all_scripts = True

    def __init__(self, pieces: Path, vocabulary: Mapping[str, int], most: int) -> None:
        self._processor = SentencePieceProcessor(model_proto=pieces.read_bytes())
        own = {self._processor.id_to_piece(n): n for n in range(self._processor.get_piece_size())}
        # Some, such as opus-mt-tc-big-en-ko, were trained on SentencePiece's own numbers for
        # each side, and are published with only the other side's vocabulary.
        is_covered = 2 * len(own.keys() & vocabulary.keys()) >= len(own)
        self._ids = vocabulary if is_covered else own
        self._unknown = self._ids["<unk>"]
        self.end = self._ids["</s>"]
        self._spellings = {
            number: piece.replace("▁", " ") for piece, number in self._ids.items() if piece in own
        } | dict.fromkeys((self._unknown, self.end), OBJECT)
        self._most = most
        self._read_as = dict(_PLAIN)

    def encode(self, text: str) -> Pieces:
        """Symbols that have no piece are read as spaces. What exceeds the model's reach is cut."""
        view = "".join(map(self._as_read, text))
        found = self._processor.encode(view, out_type="offset_mapping")
        ids = tuple(self._ids.get(piece, self._unknown) for piece in found["pieces"][: self._most])
        return Pieces(view, ids, tuple(Span(*span) for span in found["offsets"][: self._most]))

    def word(self, span: Span, pieces: Pieces) -> Word | None:
        if not (own := pieces.within(span)):
            return None
        # A word that has no piece with a leading space is announced by a lone space.
        is_announced = own.start > 0 and not pieces.spans[own.start - 1].of(pieces.view).strip()
        is_open = self._unknown not in pieces.ids[own.start : own.end]
        return Word(span.start, span.end, Span(own.start - is_announced, own.end), is_open)

    def spell(self, ids: Sequence[int]) -> list[str]:
        return [self._spellings.get(piece, OBJECT) for piece in ids]

    def can_read(self, word: str) -> bool:
        return all(map(self._has_piece, word))

    def _as_read(self, character: str) -> str:
        if character not in self._read_as:
            is_kept = character.isalnum() or self._has_piece(character)
            self._read_as[character] = character if is_kept else " "
        return self._read_as[character]

    def _has_piece(self, character: str) -> bool:
        if "\ud800" <= character <= "\udfff":
            return False
        return all(piece in self._ids for piece in self._processor.encode(character, out_type=str))


def load_tokenisers(
    checkpoint: Checkpoint, output_lang: str
) -> tuple[MarianTokeniser, MarianTokeniser, tuple[int, ...]]:
    """The input's, the output's, and the pieces that every input begins with."""
    folder = checkpoint.folder
    names = marian.vocabulary_files(folder)
    vocabularies = {name: marian.read_vocabulary(folder / name) for name in set(names)}
    reads, writes = (vocabularies[name] for name in names)
    token = marian.language_token(reads, output_lang)
    most = checkpoint.config.get("max_position_embeddings", 512) - 2  # the token and the end mark
    return (
        MarianTokeniser(folder / marian.SOURCE_PIECES, reads, most),
        MarianTokeniser(folder / marian.TARGET_PIECES, writes, most),
        (reads[token],) if token else (),
    )
