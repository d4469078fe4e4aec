"""The report that agencies exchange: a row for each finding. No text becomes a formula."""

import io
from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Any

from xlsxwriter import Workbook

from apeqe_core import __version__
from apeqe_core.errors import ApeqeError
from apeqe_core.job_files import REPORT_AUTHOR
from editor_clients.terminal.reports import pieces
from editor_clients.terminal.results import Entry, Run, entries, worst_first

_COLUMNS = {
    "File": 24,
    "Segment": 10,
    "ID": 12,
    "Language": 11,
    "Severity": 10,
    "Rule": 24,
    "Risk": 8,
    "Source": 48,
    "Translation": 48,
    "Finding": 44,
    "Suggestion": 48,
    "Comment": 30,
}
_MAX_ROWS = 2**20 - 1
_MAX_CELL = 16_000
"""Excel takes 32,767 UTF-16 units."""


def xlsx_report(run: Run) -> bytes:
    found = worst_first(entries(run.results))
    if len(found) > _MAX_ROWS:
        raise ApeqeError("there are more findings than a sheet has rows: use --format json")
    data = io.BytesIO()
    # In memory, or the text would pass through temporary files.
    with Workbook(data, {"in_memory": True}) as book:
        book.set_properties({"author": REPORT_AUTHOR, "title": "Translation check"})
        _write_findings(_Sheet(book, "Findings"), found)
        _write_summary(_Sheet(book, "Summary"), run, found)
    return data.getvalue()


class _Sheet:
    def __init__(self, book: Any, name: str) -> None:
        self.cells = book.add_worksheet(name)
        top = {"valign": "top", "text_wrap": True}
        self.text = book.add_format(top | {"num_format": "@"})
        self._heading = book.add_format({"bold": True, "bg_color": "#E0E3EA"})
        self._marked = book.add_format({"bold": True, "font_color": "#BB2330"})
        self._numbers = {int: book.add_format(top), float: book.add_format(top | {"num_format": 9})}
        self._rows = count()

    def add(self, *values: str | float | list[pieces.Piece], is_heading: bool = False) -> None:
        row = next(self._rows)
        for column, value in enumerate(values):
            if isinstance(value, list):
                self._write_marked(row, column, value)
            elif isinstance(value, str):
                style = self._heading if is_heading else self.text
                self._write_text(row, column, _fit(value), style)
            else:
                self.cells.write_number(row, column, value, self._numbers[type(value)])

    def _write_marked(self, row: int, column: int, line: list[pieces.Piece]) -> None:
        parts = [(piece.marked, _valid(piece.text)) for piece in line if piece.parts]
        whole = "".join(text for _, text in parts)
        if len({marked for marked, _ in parts}) < 2 or len(whole) > _MAX_CELL:
            self._write_text(row, column, _fit(whole), self.text)
            return
        runs = [each for marked, text in parts for each in [self._marked] * marked + [text]]
        self.cells.write_rich_string(row, column, *runs, self.text)

    def _write_text(self, row: int, column: int, text: str, style: Any) -> None:
        if text.startswith("<r>"):  # The library would take it for the XML of a marked text.
            self.cells.write_rich_string(row, column, text[0], text[1], text[2:], style)
        else:
            self.cells.write_string(row, column, text, style)


def _write_findings(sheet: _Sheet, found: Sequence[Entry]) -> None:
    sheet.add(*_COLUMNS, is_heading=True)
    for file, segment, finding, rule in found:
        pair = segment.pair
        sheet.add(
            file.path,
            segment.number,
            segment.id,
            pair.target_lang or "",
            rule.severity,
            rule.name,
            round(float(segment.review.risk), 4),
            pieces.source_pieces(pair, [finding]),
            pieces.target_pieces(pair, [finding]),
            finding.message,
            pieces.fixed_pieces(pair, finding.suggestions[:1]) if finding.suggestions else "",
        )
    for column, width in enumerate(_COLUMNS.values()):
        sheet.cells.set_column(column, column, width, sheet.text)
    sheet.cells.freeze_panes(1, 0)
    sheet.cells.autofilter(0, 0, len(found), len(_COLUMNS) - 1)


def _write_summary(sheet: _Sheet, run: Run, found: Sequence[Entry]) -> None:
    sheet.cells.set_column(0, 0, 70)
    sheet.cells.set_column(1, 4, 14)
    sheet.add("File", "Model", "Checked", "Flagged", "Skipped", is_heading=True)
    for file in run.results:
        counts = len(file.checked), len(file.flagged), len(file.skipped)
        sheet.add(file.path, file.model or "rules only", *counts)
    sheet.add()
    sheet.add("Rule", "Severity", "Findings", is_heading=True)
    for rule, number in Counter(entry.rule for entry in found).items():
        sheet.add(f"{rule.name}: {rule.finds}", rule.severity, number)
    sheet.add()
    sheet.add("Limits of this check", is_heading=True)
    for line in run.limits():
        sheet.add(line)
    sheet.add(f"Made by apeqe {__version__}. A segment without a finding may still be wrong.")


def _fit(text: str) -> str:
    return _valid(text if len(text) <= _MAX_CELL else text[:_MAX_CELL] + " […]")


def _valid(text: str) -> str:
    return text.encode("utf-8", "replace").decode()
