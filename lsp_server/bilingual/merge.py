"""The three-way merge of one segment's text and status: base, mine and theirs."""

from collections.abc import Iterable
from enum import Enum, auto

from apeqe_core.formats import Progress, Segment
from lsp_server.bilingual.messages import Change, Content, State, Text

UNKNOWN = "unknown"
"""The status of a base that the file is not known to have held."""


class Outcome(Enum):
    MINE = auto()
    THEIRS = auto()
    CONFLICT = auto()


def state_of(segment: Segment) -> State:
    target = Text.of(segment.pair.target, segment.pair.target_tags)
    status = (segment.progress or Progress.DRAFT).name.lower().replace("_", "-")
    return State(target, bool(segment.confirmed), status, segment.marks)


def same_text(first: Content, second: Content) -> bool:
    keys = [[tag.key for tag in each.target.tags] for each in (first, second)]
    return first.target.text == second.target.text and keys[0] == keys[1]


def same_content(first: Content, second: Content) -> bool:
    return first.confirmed == second.confirmed and same_text(first, second)


def merge(base: State, mine: Content, theirs: State) -> Outcome:
    """A status is said of a text, so one side's status never passes to the other side's text."""
    status_stands = (theirs.status, theirs.marks) == (base.status, base.marks)
    if status_stands and same_text(theirs, base):
        return Outcome.MINE
    if same_content(mine, theirs) or same_content(mine, base):
        return Outcome.THEIRS
    if same_text(mine, theirs):
        if mine.confirmed == base.confirmed:
            return Outcome.THEIRS
        if status_stands:
            return Outcome.MINE
    return Outcome.CONFLICT


def descends(later: Change, earlier: Change) -> bool:
    """Whether the author of one change had the other before them, by their version vectors."""
    return all(later.clock.get(author, 0) >= count for author, count in earlier.clock.items())


def joined(changes: Iterable[Change]) -> dict[str, int]:
    """The version vector of a change that descends from all of these."""
    return dict(sorted(entry for change in changes for entry in change.clock.items()))
