"""Writes edits of a cell's text into its runs, as Word would.

Where changes are tracked, so are ours. Rejecting them all then still gives the text as it was, and
a reviewer's insertion that we delete stays in the file, as an insertion that was deleted.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count, groupby, pairwise
from typing import NamedTuple

from apeqe_core.formats.errors import EditError
from apeqe_core.formats.office.parts import attribute
from apeqe_core.formats.office.spelling import joins_previous, text_element
from apeqe_core.formats.office.word_cells import (
    ADDITIONS,
    MARKUP,
    Item,
    WordCell,
    is_revision,
    paragraph_mark,
    style_of,
)
from apeqe_core.formats.xml.tree import Node
from apeqe_core.spans import Edit

AUTHOR = "apeqe"
_REVISION_ID = re.compile(
    r"""(<(?:[\w.-]+:)?(?:ins|del|moveTo|rPrChange)\s(?:[^<>]*?\s)?(?:[\w.-]+:)?id=["'])(\w*)"""
)
_FIRST_ID, _IDS = 10**6, 10**9
"""Word counts its own from zero, so ours are drawn from far above."""


class _Piece(NamedTuple):
    xml: str
    is_new: bool = False
    """A new one must not lie within an insertion of somebody else's."""


def write_cell(cell: WordCell, always_tracks: bool, edits: list[Edit]) -> list[Edit]:
    """The edit of the row's XML for edits of the cell's text."""
    if not cell.items:
        raise EditError("the cell holds no paragraph; type a letter into it in Word first")
    tracks = always_tracks or any(map(is_revision, cell.node.descendants()))
    written = "".join(piece.xml for piece in _Rewriter(cell, edits, tracks).pieces(cell.node))
    return [Edit(cell.node.start, cell.node.end, _with_unique_ids(written, cell.xml))]


class _Rewriter:
    def __init__(self, cell: WordCell, edits: list[Edit], tracks: bool) -> None:
        self._cell, self._xml, self._prefix, self._tracks = cell, cell.xml, cell.prefix, tracks
        self._items = {item.node.start: item for item in cell.items}
        self._removed = {at for edit in edits for at in range(edit.start, edit.end)}
        self._tagged = {at for span in cell.tags for at in range(span.start, span.end)}
        self._added: dict[tuple[int, int], str] = defaultdict(str)
        """New runs, by the start of the item that takes them and by their place in the text."""
        self._joins_next = False
        """Whether the end of the last paragraph was left out."""
        for edit in sorted(edits, key=lambda each: (each.start, each.end)):
            if edit.text:
                self._add(edit)
        is_emptied = not (tracks or self._added) and len(self._removed) == len(cell.text)
        texts = (item.run for item in cell.items if item.run and item.start not in self._tagged)
        self._keeper = next(texts, None) if is_emptied else None
        """The run that stays without text, for what is typed next to have its format."""

    def _add(self, edit: Edit) -> None:
        cell = self._cell
        follows = joins_previous(cell.text, edit) and edit.start - 1 not in self._tagged
        # Word shows what was put in after what was taken out.
        host = cell.item_at(edit.end - (follows or edit.end > edit.start))
        if host.run is None:
            host = cell.item_at(edit.end)
        format = self._format_at(edit.start - follows)
        pieces = enumerate(edit.text.split(MARKUP))
        runs = "".join(piece if i % 2 else cell.new_run(piece, format) for i, piece in pieces)
        self._added[host.node.start, edit.end] += runs

    def _format_at(self, offset: int) -> str:
        """That of the nearest text that is no tag, or else of an empty run or the paragraph."""
        cell = self._cell
        for at in chain(range(offset, len(cell.text)), reversed(range(offset))):
            if at not in self._tagged and (run := cell.item_at(at).run):
                return cell.format_of(run)
        paragraph = cell.items[-1].node
        holders = (paragraph.find("r"), paragraph.find("pPr"))
        return cell.format_of(next((each for each in holders if each and not style_of(each)), None))

    def pieces(self, node: Node, is_ours: bool = False) -> list[_Piece]:
        """An element, written anew. `is_ours` says that it lies in an insertion by us."""
        if node.name == "r":
            return list(self._run(node, is_ours))
        if node.name == "p" and node.start in self._items:
            return [_Piece(self._paragraph(node))]
        if not node.children or node.name in ("pPr", "tcPr"):
            return [_Piece(node.span.of(self._xml))]
        is_addition = node.name in ADDITIONS
        is_ours = is_ours or (is_addition and attribute(node, "author") == AUTHOR)
        opening, closing = self._tags(node)
        inner = self._inner(node, is_ours)
        if not is_addition:
            return [_Piece(opening + "".join(piece.xml for piece in inner) + closing)]
        groups = groupby((p for p in inner if p.xml.strip()), key=lambda piece: piece.is_new)
        stretches = ((is_new, "".join(p.xml for p in group)) for is_new, group in groups)
        return [_Piece(xml if is_new else opening + xml + closing) for is_new, xml in stretches]

    def _inner(self, node: Node, is_ours: bool, skips_properties: bool = False) -> list[_Piece]:
        pieces, position = [], node.inner_start
        for child in node.children:
            pieces.append(_Piece(self._xml[position : child.start]))
            if not (skips_properties and child.name == "pPr"):
                pieces += self.pieces(child, is_ours)
            position = child.end
        return [*pieces, _Piece(self._xml[position : node.inner_end])]

    def _paragraph(self, node: Node) -> str:
        end = self._items[node.start]
        is_removed = end.start in self._removed
        is_joined, self._joins_next = self._joins_next, False
        body = "".join(piece.xml for piece in self._inner(node, False, skips_properties=True))
        body += self._new(end, end.start, is_ours=False)
        opening, closing = self._tags(node)
        properties = node.find("pPr")
        head = opening + (properties.span.of(self._xml) if properties else "")
        if is_removed and self._tracks:
            head = opening + self._with_removed_mark(node)
        elif is_removed:
            closing, self._joins_next = "", True
        if not (body or is_removed or is_joined):
            return node.span.of(self._xml) if node.self_closing else head + closing
        return ("" if is_joined else head) + body + closing

    def _with_removed_mark(self, paragraph: Node) -> str:
        """Its properties, which say that its end is deleted. The schema orders their elements."""
        w, removal = self._prefix, self._revision("del") + "/>"
        properties, mark = paragraph.find("pPr"), paragraph_mark(paragraph)
        formats = [child.span.of(self._xml) for child in mark.children] if mark else []
        formats.insert(bool(mark and mark.find("ins")), removal)
        others = [child for child in properties.children if child is not mark] if properties else []
        written = [child.span.of(self._xml) for child in others]
        later = sum(child.name in ("sectPr", "pPrChange") for child in others)
        written.insert(len(written) - later, f"<{w}rPr>{''.join(formats)}</{w}rPr>")
        return f"<{w}pPr>{''.join(written)}</{w}pPr>"

    def _run(self, run: Node, is_ours: bool) -> Iterator[_Piece]:
        parts = [part for c in run.children if c.name != "rPr" for part in self._parts(c, is_ours)]
        if all(fate == "same" for fate, _ in parts):
            yield _Piece(run.span.of(self._xml))
            return
        properties = run.find("rPr")
        opening, closing = self._tags(run)
        opening += properties.span.of(self._xml) if properties else ""
        if run is self._keeper:
            yield _Piece(opening + closing)
        shown = (part for part in parts if part[1])
        for fate, group in groupby(shown, key=lambda part: part[0].replace("same", "kept")):
            xml = "".join(each for _, each in group)
            if fate == "new":
                yield _Piece(xml, is_new=not is_ours)
            elif fate == "kept":
                yield _Piece(opening + xml + closing)
            else:
                yield _Piece(f"{self._revision('del')}>{opening}{xml}{closing}</{self._prefix}del>")

    def _parts(self, node: Node, is_ours: bool) -> Iterator[tuple[str, str]]:
        """What becomes of a run's child: it stays the same, or has kept, removed and new parts."""
        item = self._items.get(node.start)
        cuts = self._cuts(item) if item else []
        if item is None or not cuts:
            yield "same", node.span.of(self._xml)
            return
        for start, end in pairwise([item.start, *cuts, item.end]):
            text, is_kept = self._cell.text[start:end], start not in self._removed
            if text and (is_kept or (self._tracks and not is_ours)):
                part = text_element(self._prefix + ("t" if is_kept else "delText"), text)
                xml = part if node.name == "t" else node.span.of(self._xml)
                yield "kept" if is_kept else "removed", xml
            yield "new", self._new(item, end, is_ours)

    def _cuts(self, item: Item) -> list[int]:
        """The places in an item where text is added, or where a removal starts or ends."""
        removed = self._removed
        return [
            at
            for at in range(item.start, item.end + 1)
            if (item.node.start, at) in self._added
            or (at < item.end and (at in removed) != (at > item.start and at - 1 in removed))
        ]

    def _new(self, item: Item, at: int, is_ours: bool) -> str:
        runs = self._added.pop((item.node.start, at), "")
        if runs and self._tracks and not is_ours:
            runs = f"{self._revision('ins')}>{runs}</{self._prefix}ins>"
        return runs

    def _revision(self, name: str) -> str:
        """A start tag without its end, and with its id left open. Without a date, it repeats."""
        return f'<{self._prefix}{name} {self._prefix}id="" {self._prefix}author="{AUTHOR}"'

    def _tags(self, node: Node) -> tuple[str, str]:
        opening = self._xml[node.start : node.inner_start]
        if node.self_closing:
            return opening[:-2] + ">", f"</{self._prefix}{node.name}>"
        return opening, self._xml[node.inner_end : node.end]


def _with_unique_ids(xml: str, row: str) -> str:
    """Gives an id to each new revision, and to the second half of one that was split."""
    seen: set[str] = set()
    fresh = count(_FIRST_ID + zlib.crc32((row + xml).encode(errors="replace")) % _IDS)

    def numbered(found: re.Match[str]) -> str:
        chosen = found[2] if found[2] and found[2] not in seen else str(next(fresh))
        seen.add(chosen)
        return found[1] + chosen

    return _REVISION_ID.sub(numbered, xml)
