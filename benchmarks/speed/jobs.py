"""The segments that are timed, and the files that hold them."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from xml.sax.saxutils import escape

from sacremoses import MosesDetokenizer

from apeqe_core.errors import ApeqeError

Segment = tuple[str, str]
"""A source and its translation."""

_HEAD = (
    '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
    '<file original="job" source-language="en" target-language="de" datatype="plaintext"><body>'
)


class Corpus:
    """MLQE-PE en-de, detokenised."""

    def __init__(self, data: Path, count: int) -> None:
        """`data` holds `mlqe-pe/en-de`, or is that folder."""
        nested = data / "mlqe-pe" / "en-de"
        self._folder = nested if nested.is_dir() else data
        self.segments = self._segments("dev", count)
        self.post_edits = self._side("dev.pe", "de", count)

    def others(self, count: int) -> list[Segment]:
        """Segments that are not among the timed ones."""
        return self._segments("train", count)

    def _segments(self, part: str, count: int) -> list[Segment]:
        sides = self._side(f"{part}.src", "en", count), self._side(f"{part}.mt", "de", count)
        return list(zip(*sides, strict=True))

    def _side(self, name: str, language: str, count: int) -> list[str]:
        try:
            lines = (self._folder / name).read_text("utf-8").split("\n")[:-1][:count]
        except OSError as error:
            raise ApeqeError(f"cannot read {error.filename}: {error.strerror}") from None
        moses = MosesDetokenizer(language)
        return [moses.detokenize(line.split(), unescape=False) for line in lines]


def first_edit(mt: str, post_edit: str) -> str:
    """The MT after the post-editor's first change, or without its last character."""
    old, new = mt.split(), post_edit.split()
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            return " ".join([*old[:start], *new[new_start:new_end], *old[end:]])
    return mt[:-1]


def keystrokes(target: str, typed: str) -> list[str]:
    """The target after each key of a word that is typed in its middle."""
    words = target.split()
    head, tail = words[: len(words) // 2], words[len(words) // 2 :]
    return [" ".join([*head, typed[: n + 1], *tail]) for n in range(len(typed))]


def unit_start(index: int, source: str) -> str:
    """All that precedes a target on its line, which is line `index + 1`."""
    return f'<trans-unit id="{index}"><source>{escape(source)}</source><target>'


def xliff(segments: Sequence[Segment]) -> str:
    units = (
        f"{unit_start(index, source)}{escape(target)}</target></trans-unit>"
        for index, (source, target) in enumerate(segments)
    )
    return "\n".join([_HEAD, *units, "</body></file></xliff>\n"])
