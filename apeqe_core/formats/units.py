"""What a format declares, and what its reader gives.

A reader cuts a file into units (a PO entry, a `<trans-unit>`, a row), each of which can be read
from its own text alone. So a broken unit costs only itself, and an edit is read back and verified
at the price of one unit. Offsets in an `Entry` count from the start of its unit.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from pathlib import PurePath
from typing import NamedTuple

from apeqe_core.formats.mapped import MappedText
from apeqe_core.formats.options import ReadOptions
from apeqe_core.pairs import Languages, LengthLimit, Pair, PluralForm, Timing
from apeqe_core.positions import Lines
from apeqe_core.spans import Edit, Span

SAMPLE_LENGTH = 2**20
"""How much of a text is looked at to tell its format."""


@dataclass(frozen=True, slots=True)
class Problem(Span):
    """A place that could not be read."""

    message: str

    def moved(self, shift: int) -> "Problem":
        return Problem(self.start + shift, self.end + shift, self.message)


class Malformed(Exception):
    """A unit cannot be read."""

    def __init__(self, start: int, end: int, message: str) -> None:
        super().__init__(message)
        self.problem = Problem(start, end, message)


class Progress(IntEnum):
    DRAFT = 0
    REJECTED = 1
    """By a reviewer, who wants it done again."""
    CONFIRMED = 2
    """By its translator, or by a tool that marks all it writes as done."""
    SIGNED_OFF = 3
    """By a reviewer."""


class SkipReason(StrEnum):
    UNTRANSLATABLE = "untranslatable"
    EMPTY = "empty"
    KEY = "key"
    LOCKED = "locked"
    SIGNED_OFF = "signed-off"
    MISSING = "missing"
    """Only the source file has its key."""
    STALE = "stale"
    """The source file no longer has its key."""


class Status(NamedTuple):
    progress: Progress
    marks: str
    """The file's own words for it."""
    write: Callable[[bool], list[Edit]]
    """The edits that confirm the entry, or that take that back."""


class Fault(NamedTuple):
    """Why the program that a file is made for would reject a target, or take it for a command."""

    kind: str
    message: str


class Writer(NamedTuple):
    """How text gets into a target."""

    escape: Callable[[str, bool], str]
    """Plain text as it is written, outside or inside CDATA."""
    finish: Callable[[list[Edit]], list[Edit]] = list
    """Adds what the edits need around them, such as quotes or the element of a missing target."""
    careful: Callable[[str, bool], str] | None = None
    """For where `escape` does not read back, as when a space comes to stand at an end."""
    rewrite: Callable[[str], str] | None = None
    """The last resort: the whole unit for a plain target, with its `OBJECT`s left in."""


@dataclass(slots=True)
class Entry:
    """One source with its target."""

    name: str
    """Follows its unit's label in the segment's id."""
    extent: Span
    source: MappedText
    target: MappedText
    languages: Languages
    writer: Writer
    status: Status | None = None
    locked: bool = False
    translatable: bool = True
    other_sources: tuple[str, ...] = ()
    flags: frozenset[str] = frozenset()
    key: tuple[str, ...] = ()
    """What the file knows it by, within its unit's scope. Without one, its source serves."""
    mark_edited: Callable[[], list[Edit]] = list
    """The edits by which the file's own tool would show that the target was changed by hand."""
    faults: Callable[[], list[Fault]] = list
    is_form: bool = False
    """Whether it is a plural form, which is finished only when the other forms have a text."""
    open_ended: bool = False
    """Whether an edit further down the file could change how it is read."""
    plural: PluralForm | None = None
    limit: LengthLimit | None = None
    timing: Timing | None = None
    skip_reason: SkipReason | None = None
    """One that only the reader can know."""
    note: str = ""
    """What the file tells the translator about it."""
    context: str = ""
    """Where it is used, if its id does not say: a `msgctxt`, a dialogue's name, a cue's times."""
    sense: str = ""
    """Sets it apart from entries with the same source, so that its translation may differ."""
    is_placed: bool = False
    """Whether its key or scope says where a program shows it, and does not merely count."""
    origin: str = ""
    """Where the file's tool got the target from, such as `85% match`. Empty if it was typed."""


UnitReader = Callable[[str], list[Entry]]
"""Raises `Malformed` unless the text is exactly one sound unit."""


class Unit(NamedTuple):
    start: int
    end: int
    label: str
    read: UnitReader
    scope: str = ""
    """The name of the part of the file that holds it, if keys are unique only within that."""


class Place(NamedTuple):
    """Where an offset lies, as a user would look for it."""

    line: int
    """From one. In a table of Office, the row."""
    words: str


Locator = Callable[[int], Place]


def line_locator(text: str, heading: str = "") -> Locator:
    lines = Lines(text)

    def locate(offset: int) -> Place:
        line = lines.position(offset).line + 1
        return Place(line, f"{heading}line {line}")

    return locate


def broken_unit(problem: Problem) -> Unit:
    """For a stretch that a reader found no sense in, so that it is reported in its turn."""

    def refuse(text: str) -> list[Entry]:
        raise Malformed(0, len(text), problem.message)

    return Unit(problem.start, problem.end, "", refuse)


class ParsedFile(NamedTuple):
    format: str
    """The name by which clients know the format, or its dialect."""
    units: Iterable[Unit]
    notes: tuple[str, ...] = ()
    first_fault: Problem | None = None
    """Found in the file as a whole; it may or may not lie in a unit."""
    guess: str | None = None
    """If nothing says which side is the source: what was assumed, and how to settle it."""
    language_slot: int | None = None
    """Where the file must name its target language before it may hold a target."""
    is_self_contained: Callable[[int, str], bool] | None = None
    """Whether a text, sound or not, would be cut as one unit at an offset, and affect no other."""
    has_ids: bool = False
    """Whether the units' labels are the file's own ids, and do not merely count them."""
    check_fix: Callable[[Pair, str], None] = lambda _pair, _target: None
    """Raises `EditError` if a fix may not give a pair this target."""
    complete: Callable[[str, str], str] = lambda _source, target: target
    """Adds to a finished target what the format demands of it."""
    refusal: str | None = None
    """Why the file must not be changed, if it says so."""
    locator: Callable[[str], Locator] = line_locator


class TextFile(NamedTuple):
    text: str
    name: str

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()


class Format(NamedTuple):
    titles: tuple[str, ...]
    """What messages call it."""
    suffixes: tuple[str, ...]
    recognises: Callable[[TextFile], bool]
    read: Callable[[TextFile, ReadOptions], ParsedFile]
    guess: Callable[[TextFile, ReadOptions], ParsedFile | None] | None = None
    """Is offered a file that no format recognises."""
    is_quoted_in: Callable[[TextFile], bool] = lambda _file: False
    """Whether some of its units stand in a text, which is then not plain."""
    is_xml: bool = False
