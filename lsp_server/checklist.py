"""Keeps the results for a list of segments up to date, the open one first. It knows no file."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from copy import copy
from itertools import islice
from typing import Protocol

from apeqe_core.errors import Stopped
from apeqe_core.findings import Review
from apeqe_core.pairs import Pair
from lsp_server.advisor import Advisor
from lsp_server.census import Census
from lsp_server.checks import Check, Question, Stage
from lsp_server.dismissals import Dismissal, finding_key
from lsp_server.engine import Engine
from lsp_server.models import ModelState
from lsp_server.project import Project
from lsp_server.rule_queue import RuleQueue
from lsp_server.schedule import Batch, Schedule
from lsp_server.status import Status, summarise
from lsp_server.tasks import Tasks, explain
from lsp_server.worker import Priority

_RECALLS_AT_A_TIME = 25
_BACKGROUND_REPORT_SECONDS = 0.5
_FINDINGS_PER_REPORT = 2_000
"""A report carries all findings, so with more than these it comes less often."""
_AT_HAND = (ModelState.LOADING, ModelState.READY)

Listener = Callable[[set[str]], None]
"""Gets the ids of the segments whose results changed; none if only the status did."""


class Owner(Protocol):
    """The session that a checklist works for."""

    engine: Engine
    checklists: set["Checklist"]

    def question(self, pair: Pair, project: Project) -> Question: ...

    def tell_failure(self, message: str) -> None: ...


class Checklist:
    def __init__(self, owner: Owner, project: Project, listener: Listener) -> None:
        self.project = project
        self.checks: dict[str, Check] = {}
        self.places: dict[str, str] = {}
        """By id, the name under which the memory knows each segment."""
        self.census = Census(self.checks)
        self._owner = owner
        self._listener = listener
        self._schedule = Schedule()
        self._tasks = Tasks()
        self._advisor = Advisor(self, self._tasks, self._was_shown)
        self._rules = RuleQueue(self, self._tasks, self._was_ruled)
        self._recalling: asyncio.Task[None] | None = None
        self._scoring: asyncio.Task[None] | None = None
        self._batch: Batch | None = None
        self._unreported: set[str] = set()
        self._report: asyncio.TimerHandle | None = None
        self._has_reported_results = False
        self._progressed = asyncio.Event()
        owner.checklists.add(self)
        project.on_advice.append(self._reconsider)

    @property
    def open_id(self) -> str | None:
        return self._schedule.open_id

    def replace(self, pairs: Mapping[str, Pair], places: Mapping[str, str]) -> None:
        """Sets all the segments to check, by id and in order. Unchanged ones keep their results."""
        before = {i: check for i, check in self.checks.items() if self.places[i] == places.get(i)}
        # In most formats an inserted entry renumbers the rest, so results are found by content.
        known = {(check.question, self.places[i]): check for i, check in self.checks.items()}
        self.checks, self.places = {}, dict(places)
        for i, pair in pairs.items():
            question, old = self._owner.question(pair, self.project), before.get(i)
            same = known.get((question, places[i]))
            self.checks[i] = copy(same) if same and same is not old else self._check(question, old)
        self.census = Census(self.checks)
        changed = [i for i, check in self.checks.items() if check is not before.get(i)]
        self._start_recalling()
        self._changed(changed)

    def update(self, segment_id: str, pair: Pair) -> None:
        question = self._owner.question(pair, self.project)
        self.checks[segment_id] = self._check(question, self.checks.get(segment_id))
        self._changed([segment_id])

    def refresh(self) -> None:
        """Catches up with new settings."""
        self.replace({i: check.pair for i, check in self.checks.items()}, self.places)

    def dismiss(self, segment_id: str, key: str) -> bool:
        """Hides a finding for good. False if it is not shown."""
        check = self.checks.get(segment_id)
        findings = check.shown.review.findings if check else ()
        found = check and next((f for f in findings if finding_key(check.pair, f) == key), None)
        if not check or not found:
            return False
        place, dismissals = self.places[segment_id], self.project.dismissals
        dismissals.add(Dismissal(check.pair, found, place))
        review = dismissals.taken_from(check.pair, check.shown.review, place)
        check.shown = check.shown._replace(review=review)
        self._was_shown({segment_id}, is_urgent=True)
        self.project.advice_changed()
        return True

    def dismissed(self, segment_id: str) -> list[Dismissal]:
        check = self.checks.get(segment_id)
        return self.project.dismissals.of(check.pair, self.places[segment_id]) if check else []

    def restore(self, segment_id: str, key: str | None = None) -> None:
        """Takes back one dismissal in a segment, or all."""
        for dismissal in self.dismissed(segment_id):
            if key in (None, finding_key(dismissal.pair, dismissal.finding)):
                self.project.dismissals.remove(dismissal)
        self.project.advice_changed()

    def resume(self) -> None:
        """Catches up with a model's new state."""
        self.census = Census(self.checks)
        self._reschedule()
        self._report_soon()

    def look_at(self, segment_id: str) -> None:
        """Makes it the open segment."""
        self._schedule.visit(segment_id)
        self._reschedule()

    async def finish_open_segment(self) -> None:
        """Returns once the model has no more to say about it, or cannot yet say anything."""
        while self._schedule.urgent(self.checks) or self._is_pending():
            self._progressed.clear()
            await self._progressed.wait()

    async def finish_advice(self) -> None:
        """Returns once what is known about the open segment is shown."""
        while self._is_pending():
            self._progressed.clear()
            await self._progressed.wait()

    def status(self) -> Status:
        return summarise(self.census, self.project.settings.memory)

    def close(self) -> None:
        self.checks = {}
        self.census = Census(self.checks)
        self._tasks.cancel()
        self._advisor.clear()
        self._rules.clear()
        if self._report:
            self._report.cancel()
        self._progressed.set()
        if self in self._owner.checklists:
            self._owner.checklists.remove(self)
            self.project.on_advice.remove(self._reconsider)

    def _check(self, question: Question, before: Check | None) -> Check:
        if before and before.question == question:
            return before
        check = before.succeeded_by(question) if before else Check(question, Review())
        if answer := self._owner.engine.recall(question):
            check.review, check.stage = answer
        return check

    def _changed(self, ids: list[str]) -> None:
        self._unreported.update(ids)
        self.census.note(ids)
        self._submit([i for i in ids if self.checks[i].stage > Stage.WAITING])
        self._rules.submit(ids)
        self._reschedule()
        self._report_soon()

    def _was_ruled(self, ids: Collection[str], is_last: bool) -> None:
        self._submit(ids)
        self._progressed.set()
        self._report_in_time(is_urgent=is_last or self.open_id in ids)

    def _is_pending(self) -> bool:
        """Whether the open segment waits for the rules or the memory."""
        return self._rules.is_pending(self.open_id) or self._advisor.is_pending(self.open_id)

    def _start_recalling(self) -> None:
        if self._recalling:
            self._recalling.cancel()
        if self.project.settings.cache:
            self._recalling = self._tasks.spawn(self._recall())
            self._owner.engine.models.load_after(self._recalling)

    async def _recall(self) -> None:
        """Shows what the cache on disk knows, up to a stretch of which it knows nothing.

        What it has beyond that is found when the model is asked.
        """
        checks = self.checks
        unseen = (
            (i, checks[i])
            for i in self._schedule.order(self.census)
            if checks[i].stage < Stage.UNDERLINES and checks[i].question.model.state in _AT_HAND
        )
        while some := dict(islice(unseen, _RECALLS_AT_A_TIME)):
            answers = await self._owner.engine.recall_from_disk([c.question for c in some.values()])
            if not answers:
                break
            known = [i for i, check in some.items() if check.question in answers]
            for i in known:
                some[i].take(answers[some[i].question])
            self._submit(known)
            self._progressed.set()
            self._report_in_time()
        self._report_soon()

    def _submit(self, ids: Collection[str]) -> None:
        """Takes note of checks that have new results."""
        self._unreported |= self._advisor.submit(ids)
        self.census.note(ids)

    def _reconsider(self) -> None:
        self._advisor.reconsider(self._schedule.order(self.census))
        self._report_soon()

    def _was_shown(self, ids: set[str], is_urgent: bool) -> None:
        self._progressed.set()
        if ids:
            self._unreported |= ids
            self.census.note(ids)
            is_last = self._advisor.is_idle and not self._batch
            self._report_in_time(is_urgent or is_last)

    def _reschedule(self) -> None:
        """Lets the batch under way go on, unless it is outdated or holds up the open segment."""
        if self._scoring and self._batch and self._is_wanted(self._batch):
            return
        if self._scoring:
            self._scoring.cancel()
        self._batch = None
        self._scoring = self._tasks.spawn(self._score())

    def _is_wanted(self, batch: Batch) -> bool:
        if urgent := self._schedule.urgent(self.checks):
            return batch == urgent
        return any(self.checks.get(i) is check for i, check in batch.checks.items())

    async def _score(self) -> None:
        self._batch = self._next_batch()
        while batch := self._batch:
            await self._run(batch)
            self._batch = self._next_batch()
            can_wait = self._batch and batch.priority is Priority.BACKGROUND
            self._report_in_time(is_urgent=not can_wait)
            self._progressed.set()
        self._progressed.set()

    def _next_batch(self) -> Batch | None:
        return self._schedule.next(self.census, self._owner.engine.is_user_at_work)

    async def _run(self, batch: Batch) -> None:
        questions = [check.question for check in batch.checks.values()]
        engine, uses_disk = self._owner.engine, self.project.settings.cache
        try:
            answers = await engine.answer(questions, batch.stage, batch.priority, uses_disk)
        except Stopped:
            return
        except Exception as error:
            failure = f"The model could not check some segments: {explain(error)}"
            for check in batch.checks.values():
                check.failure = failure
            self._owner.tell_failure(failure)
        else:
            for check in batch.checks.values():
                check.take(answers[check.question])
        self._submit(batch.checks)

    def _report_in_time(self, is_urgent: bool = False) -> None:
        """Results of the background are gathered for a while, but for a file's first."""
        if is_urgent or (not self._has_reported_results and self.census.checked):
            self._report_soon()
        else:
            weight = max(self.census.findings / _FINDINGS_PER_REPORT, 1)
            self._report_soon(_BACKGROUND_REPORT_SECONDS * weight)

    def _report_soon(self, seconds: float = 0) -> None:
        loop = asyncio.get_running_loop()
        if self._report and self._report.when() <= loop.time() + seconds:
            return
        if self._report:
            self._report.cancel()
        self._report = loop.call_later(seconds, self._report_now)

    def _report_now(self) -> None:
        changed = {i for i in self._unreported if i in self.checks}
        self._report, self._unreported = None, set()
        self._has_reported_results = self.census.checked > 0
        self._listener(changed)
