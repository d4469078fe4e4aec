"""One client's view of its documents, which it sees as one list of rows."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence

from apeqe_core.consistency import Member
from apeqe_core.errors import ApeqeError
from apeqe_core.formats import Segment
from apeqe_core.memory import Memory, StoreError
from apeqe_core.pairs import Pair
from lsp_server.bilingual.messages import (
    Checking,
    Content,
    Dismissal,
    Job,
    Outline,
    Row,
    State,
    Update,
)
from lsp_server.bilingual.part import Part
from lsp_server.checking.checklist import Checklist
from lsp_server.checking.project import Project
from lsp_server.checking.status import State as CheckState
from lsp_server.checking.status import Status
from lsp_server.features.session import Session
from lsp_server.transport.protocol import Connection

DOCUMENT = "apeqe/bilingual/document"
ROWS = "apeqe/bilingual/rows"

_NOTHING = Status(CheckState.READY, "There is no segment to check")


class View:
    """Its `ids` are those that the client knows: a part's prefix, and a segment's identity.

    The parts of one project share a checklist, and so are compared with each other.
    """

    def __init__(
        self, connection: Connection, session: Session, uri: str, prefix_length: int = 0
    ) -> None:
        self.parts: dict[str, Part] = {}
        """By prefix."""
        self.warning: str | None = None
        self._connection = connection
        self._session = session
        self._uri = uri
        self._prefix_length = prefix_length
        self._statuses: dict[Checklist, Status] = {}
        self._focused: Part | None = None

    @property
    def projects(self) -> list[Project]:
        return [checklist.project for checklist in self._statuses]

    @property
    def project(self) -> Project:
        """That of the open segment."""
        if part := self._focused or next(iter(self.parts.values()), None):
            return part.project
        raise ApeqeError("the job has no file that can be read")

    @property
    def status(self) -> Status:
        """Of several checklists, that of the one with the most to say."""
        statuses = self._statuses.values()
        busy = (each for each in statuses if each.state is CheckState.CHECKING)
        unready = (each for each in statuses if each.state is not CheckState.READY)
        return next(busy, None) or next(unready, None) or next(iter(statuses), _NOTHING)

    def find(self, segment_id: str) -> tuple[Part, Segment]:
        for part, identities in self._by_part([segment_id]).items():
            for segment in part.segments(identities):
                return part, segment
        raise ApeqeError("that segment is no longer in the file")

    def resolve(self, segment_id: str, keep: Content | None, seen: State) -> None:
        for part, (identity,) in self._by_part([segment_id]).items():
            self._show({part: self._resolve(part, identity, keep, seen)})

    def focus(self, segment_id: str) -> None:
        for part, identities in self._by_part([segment_id]).items():
            self._focused = part
            for segment in part.segments(identities):
                part.checklist.look_at(part.key(segment))

    def finish(self, segment_id: str) -> None:
        for part, identities in self._by_part([segment_id]).items():
            part.teacher.finish(part.versions(identities), confirmed=True)

    def set_dismissed(self, findings: Sequence[Dismissal], dismissed: bool) -> None:
        keys: dict[str, list[str]] = {}
        for finding in findings:
            keys.setdefault(finding.id, []).append(finding.key)
        touched = self._by_part(keys)
        for part, identities in touched.items():
            act = part.checklist.dismiss if dismissed else part.checklist.restore
            with part.project.at_once():
                for segment in part.segments(identities):
                    for key in keys[part.seat.prefix + segment.identity]:
                        act(part.key(segment), key)
        self._send_rows(touched)
        if not dismissed:
            self._session.tasks.spawn(self._show_restored(touched))

    def discard_orphans(self) -> None:
        for part in self.parts.values():
            part.drafts.orphans.clear()
        self._send_rows({})

    def recheck(self, touched: Mapping[Part, list[str]]) -> None:
        """Catches up with changed drafts."""
        outdated = set()
        for part, identities in touched.items():
            for segment in part.segments(identities):
                pair = part.checked_pair(segment)
                if (pair is None) != (part.check(segment) is None):
                    outdated.add(part.checklist)
                elif pair:
                    part.checklist.update(part.key(segment), pair)
        self._check_all(outdated)
        self._send_rows(touched)

    def send_documents(self, parts: Sequence[Part]) -> None:
        """Catches up with new documents, or with new settings."""
        self._check_all({part.checklist for part in parts})
        for part in parts:
            self._send_document(part)

    def close(self) -> None:
        for checklist in self._statuses:
            checklist.close()
        self.parts = {}

    def _new_checklist(self, project: Project) -> Checklist:
        checklist = self._session.checklist(
            project, lambda keys: self._send_results(checklist, keys)
        )
        self._statuses[checklist] = checklist.status()
        return checklist

    def _by_part(self, ids: Iterable[str]) -> dict[Part, list[str]]:
        """Without their prefixes."""
        found: dict[Part, list[str]] = {}
        for each in ids:
            if part := self.parts.get(each[: self._prefix_length]):
                found.setdefault(part, []).append(each[self._prefix_length :])
        return found

    def _resolve(self, part: Part, identity: str, keep: Content | None, seen: State) -> list[str]:
        return part.drafts.resolve(identity, keep, seen)

    def _show(self, touched: Mapping[Part, list[str]]) -> None:
        for part, identities in touched.items():
            part.tell_teacher(identities)
        self.recheck(touched)

    async def _show_restored(self, touched: Mapping[Part, list[str]]) -> None:
        """As soon as the memory has taken the dismissals back."""
        for part, identities in touched.items():
            if memory := part.project.memory:
                with contextlib.suppress(StoreError):  # Its project says so.
                    await memory.ask(Memory.revision)
            if part in self.parts.values():
                part.checklist.show_first(list(map(part.key, part.segments(identities))))

    def _outline(self) -> Outline:
        return next(iter(self.parts.values())).outline()

    def _lasting_trouble(self) -> str | None:
        return self.warning

    def _job_news(self) -> Job | None:
        return None

    def _check_all(self, checklists: Iterable[Checklist]) -> None:
        for checklist in checklists:
            pairs: dict[str, Pair] = {}
            places: dict[str, str] = {}
            members: dict[str, Member] = {}
            for part in (each for each in self.parts.values() if each.checklist is checklist):
                segments, prefix = part.drafts.document.segments, part.seat.prefix
                pairs |= {prefix + s.id: pair for s in segments if (pair := part.checked_pair(s))}
                places |= {prefix + label: place for label, place in part.places.items()}
                members |= part.members()
            checklist.replace(pairs, places, members)
            self._statuses[checklist] = checklist.status()

    def _send_document(self, part: Part) -> None:
        rows, is_whole = part.all_rows()
        self._notify(rows, [part], is_whole)

    def _send_rows(self, touched: Mapping[Part, list[str]]) -> None:
        rows = [r for part, ids in touched.items() for r in part.changed_rows(part.segments(ids))]
        self._notify(rows, touched)

    def _send_results(self, checklist: Checklist, keys: set[str]) -> None:
        # Summing up takes a pass over all segments, which the answer to a key does not wait for.
        self._statuses[checklist] = checklist.status()
        rows = [
            row
            for part, labels in self._by_part(keys).items()
            for row in part.changed_rows(filter(None, map(part.drafts.document.segment, labels)))
        ]
        self._notify(rows, ())

    def _notify(self, rows: list[Row], parts: Iterable[Part], is_whole: bool = False) -> None:
        status, projects = self.status, self.projects
        settings = self.project.settings if self.parts else None
        ignored = dict.fromkeys(name for each in projects for name in each.settings.ignore)
        sensitivity = settings.sensitivity if settings else "normal"
        update = Update(
            uri=self._uri,
            outline=self._outline(),
            files=[file for part in parts if (file := part.description(is_whole))],
            rows=rows,
            checking=Checking(status.state, status.message, sensitivity, list(ignored)),
            orphans=[part.named(c) for part in self.parts.values() for c in part.drafts.orphans],
            warning=self._lasting_trouble(),
            troubles=list(dict.fromkeys(line for each in projects for line in each.problems)),
            memory=settings.memory if settings else None,
            job=self._job_news(),
        )
        self._connection.protocol.notify(DOCUMENT if is_whole else ROWS, update)
