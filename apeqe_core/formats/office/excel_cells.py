"""The cells of a worksheet's row, and how one gets another text."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from apeqe_core.formats.errors import EditError
from apeqe_core.formats.mapped import MappedText, TextBuilder
from apeqe_core.formats.office.parts import elements, number, prefix_of
from apeqe_core.formats.office.spelling import element_text, joins_previous, text_element
from apeqe_core.formats.units import Malformed
from apeqe_core.formats.xml.tree import Node, parse_unit
from apeqe_core.spans import Edit

MAX_CELL_LENGTH = 32_767
"""Excel's, in UTF-16 units."""
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_CONTROL = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"
_NEEDS_ESCAPE = re.compile(f"_(?=x[0-9A-Fa-f]{{4}}(?:_|{_CONTROL}))|{_CONTROL}")
_RETURN = re.compile(r"\r\n?")
_REFERENCE = re.compile(r"([A-Z]{1,3})([0-9]{0,7})")


class Run(NamedTuple):
    text: str
    format: str = ""
    """Its `<rPr>`, as it is written."""


class Cell(NamedTuple):
    node: Node
    runs: Sequence[Run]
    is_text: bool
    """False for a number, a date, a truth value or an error. An empty cell can take text."""

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    @property
    def is_formula(self) -> bool:
        return self.node.find("f") is not None


class SharedStrings:
    """Each is parsed when a cell first asks for it."""

    def __init__(self, text: str) -> None:
        self._prefix = prefix_of(text)
        self._written = [node.span.of(text) for node in elements(text, "si")]
        self._runs: dict[int, list[Run]] = {}

    def size(self, index: int) -> int:
        return len(self._written[index]) if index < len(self._written) else 0

    def runs(self, index: int) -> list[Run] | None:
        if not 0 <= index < len(self._written):
            return None
        if index not in self._runs:
            xml = self._written[index]
            self._runs[index] = _runs(xml, parse_unit(xml, "si", self._prefix))
        return self._runs[index]


def place_of(reference: str) -> tuple[int, int] | None:
    """The column, from zero, and the row of `C5`."""
    if (found := _REFERENCE.fullmatch(reference.upper().replace("$", ""))) is None:
        return None
    letters = enumerate(reversed(found[1]))
    return sum((ord(letter) - 64) * 26**power for power, letter in letters) - 1, int(found[2] or 0)


def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def cell_nodes(row: Node) -> dict[int, Node]:
    """By column. A cell that names none follows the one before it."""
    nodes, column = {}, -1
    for node in row.find_all("c"):
        place = place_of(node.get("r"))
        column = place[0] if place else column + 1
        nodes[column] = node
    return nodes


def read_cell(xml: str, node: Node, strings: SharedStrings) -> Cell:
    kind, inline, stored = node.get("t"), node.find("is"), node.find("v")
    value = element_text(xml, stored) if stored else ""
    if inline:
        return Cell(node, _runs(xml, inline), is_text=True)
    if kind == "s" and value:
        if (runs := strings.runs(number(value, -1))) is None:
            raise Malformed(node.start, node.end, "a cell refers to a text that the file lacks")
        return Cell(node, runs, is_text=True)
    return Cell(node, [Run(_unescaped(value))], is_text=kind in ("str", "inlineStr") or not value)


def plain_text(cell: Cell | None) -> MappedText:
    text = cell.text if cell else ""
    builder, position = TextBuilder(text, 0), 0
    for found in _RETURN.finditer(text):
        builder.literal(position, found.start())
        builder.escape(*found.span(), "\n")
        position = found.end()
    builder.literal(position, len(text))
    return builder.build()


def _runs(xml: str, string: Node) -> list[Run]:
    """Without the reading aids of Japanese, which are no part of the text."""
    runs = []
    for child in string.children:
        if child.name == "t":
            runs.append(Run(_unescaped(element_text(xml, child))))
        elif child.name == "r" and (text := child.find("t")):
            properties = child.find("rPr")
            written = properties.span.of(xml) if properties else ""
            runs.append(Run(_unescaped(element_text(xml, text)), written))
    return runs


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def edited_string(runs: Sequence[Run], edits: list[Edit], prefix: str) -> str:
    """An `<is>`. Such a text belongs to one cell, and is never taken for a formula or a number."""
    runs = _edited_runs(runs or [Run("")], edits)
    text = "".join(run.text for run in runs)
    if len(text.encode("utf-16-le")) > 2 * MAX_CELL_LENGTH:
        raise EditError(f"a cell of Excel holds no more than {MAX_CELL_LENGTH:,} characters")
    element = partial(_text_element, prefix)
    written = element(text)
    if any(run.format for run in runs):
        written = "".join(
            f"<{prefix}r>{_prefixed(run.format, prefix)}{element(run.text)}</{prefix}r>"
            for run in runs
        )
    return f"<{prefix}is>{written}</{prefix}is>"


def _edited_runs(runs: Sequence[Run], edits: list[Edit]) -> list[Run]:
    text = "".join(run.text for run in runs)
    ends = list(accumulate(len(run.text) for run in runs))
    pieces: list[list[str]] = [[] for _ in runs]
    position = index = 0

    def run_at(offset: int) -> int:
        return min(bisect_right(ends, offset), len(runs) - 1)

    for edit in [*sorted(edits, key=lambda e: (e.start, e.end)), Edit(len(text), len(text), "")]:
        while position < edit.start:
            index = run_at(position)
            pieces[index].append(text[position : min(ends[index], edit.start)])
            position = min(ends[index], edit.start)
        index = max(run_at(edit.start - joins_previous(text, edit)), index)
        pieces[index].append(edit.text)
        position = edit.end
    edited = (run._replace(text="".join(each)) for run, each in zip(runs, pieces, strict=True))
    return [run for run in edited if run.text]


def _text_element(prefix: str, text: str) -> str:
    escaped = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    return text_element(f"{prefix}t", escaped)


def _prefixed(xml: str, prefix: str) -> str:
    """A format from the shared strings, in the words of a sheet that may use another prefix."""
    return re.sub(r"<(/?)(?:[\w.-]+:)?(?=\w)", rf"<\1{prefix}", xml)
