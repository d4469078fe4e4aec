"""What goes over the wire. editor_clients/web/src/protocol.ts describes it for clients."""

from collections.abc import Iterable

import attrs
from lsprotocol import types as lsp

from apeqe_core.pairs import InlineTag
from apeqe_core.spans import OBJECT


@attrs.frozen
class Tag:
    key: str
    label: str


@attrs.frozen
class Text:
    text: str
    tags: list[Tag]

    def __attrs_post_init__(self) -> None:
        if self.text.count(OBJECT) != len(self.tags):
            raise ValueError("a text needs one tag for each U+FFFC")

    @classmethod
    def of(cls, text: str, tags: Iterable[InlineTag]) -> "Text":
        return cls(text, [Tag(tag.key, tag.label) for tag in tags])


@attrs.frozen
class Content:
    target: Text
    confirmed: bool


@attrs.frozen
class State(Content):
    status: str
    marks: str


@attrs.frozen
class Change(Content):
    id: str
    source: str
    base: State
    clock: dict[str, int]
    neighbours: list[str] = attrs.Factory(list)
    """Digests of the sources around it, which tell repeated segments apart."""
    overrules: bool = False
    """Whether the user chose it over a sign-off, which then does not pass to its text."""


@attrs.frozen
class ChangeV1(Content):
    """As the first version of the journal and of the browser's storage holds it."""

    id: str
    source: str
    base: str


@attrs.frozen
class Range:
    start: int
    end: int


@attrs.frozen
class Suggestion(Range):
    replacement: Text
    preferred: bool
    safe: bool


@attrs.frozen
class Finding(Range):
    key: str
    kind: str
    rule: str
    severity: str
    confidence: float
    message: str
    suggestions: list[Suggestion]
    source_spans: list[Range]


@attrs.frozen
class Limit:
    size: int
    in_bytes: bool


@attrs.frozen
class Plural:
    category: str
    counts: list[int]


@attrs.frozen
class Row(State):
    id: str
    label: str
    context: str
    note: str
    limit: Limit | None
    target_lang: str | None
    source: Text
    editable: bool
    locked: bool
    confirmable: bool
    skipped: str | None
    stage: str
    score: float
    risk: float
    findings: list[Finding]
    saved: State | None
    draft: Change | None
    rivals: list[Change]
    conflict: bool
    problem: str | None
    plural: Plural | None
    origin: str
    member: str = ""
    tool_number: str = ""


@attrs.frozen
class Checking:
    state: str
    message: str
    sensitivity: str
    ignored: list[str]


@attrs.frozen
class Outline:
    name: str
    format: str
    source_lang: str | None
    target_lang: str | None
    problem: str | None
    refusal: str | None
    notes: list[str]


@attrs.frozen
class File:
    id: str
    name: str
    order: int
    outline: Outline


@attrs.frozen
class Unread:
    name: str
    reason: str


@attrs.frozen
class Job:
    is_folder: bool
    is_watched: bool
    pending: int
    unread: list[Unread]
    saves: int


@attrs.frozen
class Update:
    uri: str
    outline: Outline
    files: list[File]
    rows: list[Row]
    checking: Checking
    orphans: list[Change]
    warning: str | None
    troubles: list[str]
    memory: str | None
    job: Job | None


@attrs.frozen
class Rule:
    title: str
    explanation: str


@attrs.frozen
class Term:
    words: str
    approved: list[str]
    forbidden: list[str]


@attrs.frozen
class Match:
    source: Text
    target: Text
    file: str
    likeness: float


@attrs.frozen
class Context:
    terms: list[Term]
    matches: list[Match]
    has_glossary: bool
    has_reference: bool


@attrs.frozen
class Lesson:
    key: str
    source: str
    mt: str
    target: str


@attrs.frozen
class Lessons:
    lessons: list[Lesson]
    total: int
    dismissals: int


@attrs.frozen
class Edits:
    version: int
    edits: list[lsp.TextEdit]


@attrs.frozen
class ViewParams:
    uri: str


@attrs.frozen
class ChangeParams(ViewParams):
    changes: list[Change]


@attrs.frozen
class RecoverParams(ChangeParams):
    changes_v1: list[ChangeV1] = attrs.Factory(list)
    whole: bool = False


@attrs.frozen
class SegmentParams(ViewParams):
    id: str


@attrs.frozen
class ResolveParams(SegmentParams):
    seen: State
    keep: Content | None = None


@attrs.frozen
class Dismissal:
    id: str
    key: str


@attrs.frozen
class DismissParams(ViewParams):
    findings: list[Dismissal]
    dismissed: bool


@attrs.frozen
class ConcordanceParams(SegmentParams):
    words: str


@attrs.frozen
class RewordParams(SegmentParams):
    span: Range | None = None


@attrs.frozen
class TermParams(SegmentParams):
    source: str
    target: str
    forbidden: str


@attrs.frozen
class LessonsParams(ViewParams):
    search: str


@attrs.frozen
class ForgetParams(ViewParams):
    key: str
    forgotten: bool


@attrs.frozen
class SensitivityParams(ViewParams):
    sensitivity: str


@attrs.frozen
class RuleParams(ViewParams):
    rule: str
    on: bool


@attrs.frozen
class WordParams(ViewParams):
    word: str
