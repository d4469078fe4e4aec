"""Keeps the results for a list of segments up to date, the open one first. It knows no file.

A change goes one way: through the queues of the rules, the job and the model to the advisor, and
from there to the reporter. No step knows those before it.
"""

from collections.abc import Mapping
from copy import copy
from typing import Protocol

from apeqe_core.consistency import Member
from apeqe_core.findings import Review
from apeqe_core.glossary import Glossary
from apeqe_core.pairs import Languages, Pair
from apeqe_core.reviewer import ReviewOptions
from apeqe_core.rules.options import RuleOptions
from lsp_server.checking.advisor import Advisor
from lsp_server.checking.checks import Check, Request, Stage
from lsp_server.checking.counts import Counts
from lsp_server.checking.dismissals import Dismissal, finding_key
from lsp_server.checking.engine import Engine
from lsp_server.checking.job_queue import JobQueue
from lsp_server.checking.model_queue import ModelQueue
from lsp_server.checking.models import ModelSlot
from lsp_server.checking.project import Project
from lsp_server.checking.reporter import Listener, Reporter
from lsp_server.checking.results import Results
from lsp_server.checking.rule_queue import RuleQueue
from lsp_server.checking.spelling_queue import SpellingQueue
from lsp_server.checking.status import Status, summarise


class Owner(Protocol):
    """The session that a checklist works for."""

    engine: Engine
    checklists: set["Checklist"]

    def slot(self, languages: Languages, project: Project) -> ModelSlot: ...

    def tell_failure(self, message: str) -> None: ...


class Checklist:
    def __init__(self, owner: Owner, project: Project, listener: Listener) -> None:
        self.project = project
        self._owner = owner
        self._results = results = Results(project)
        self._reporter = Reporter(results, listener)
        self._advisor = Advisor(results, self._reporter, owner.engine)
        self._rules = RuleQueue(results, self._advisor)
        self._spelling = SpellingQueue(results, self._advisor)
        self._job = JobQueue(results, self._advisor)
        self._model = ModelQueue(results, owner.engine, self._advisor, owner.tell_failure)
        owner.checklists.add(self)
        project.on_advice.append(self._advisor.reconsider)

    @property
    def checks(self) -> Mapping[str, Check]:
        return self._results.checks

    @property
    def counts(self) -> Counts:
        return self._results.counts

    @property
    def open_id(self) -> str | None:
        return self._results.schedule.open_id

    def replace(
        self,
        pairs: Mapping[str, Pair],
        places: Mapping[str, str],
        members: Mapping[str, Member] | None = None,
    ) -> None:
        """Sets all the segments to check, by id and in order. Unchanged ones keep their results.

        `members` are those to compare with each other, if they are not the same as before.
        """
        old_places = self._results.places
        before = {i: check for i, check in self.checks.items() if old_places[i] == places.get(i)}
        # In most formats an inserted entry renumbers the rest, so results are found by place.
        by_place = {old_places[i]: check for i, check in self.checks.items()}
        bases = {
            each: self._basis(each) for each in dict.fromkeys(p.languages for p in pairs.values())
        }
        checks = {}
        for i, pair in pairs.items():
            request, old = Request(pair, *bases[pair.languages]), before.get(i)
            moved = None if old else by_place.get(places[i])
            checks[i] = (
                copy(moved) if moved and moved.request == request else self._check(request, old)
            )
        self._results.places = dict(places)
        self._results.reset(checks)
        self._job.replace(members)
        self._model.recall()
        self._changed([i for i, check in checks.items() if check is not before.get(i)])

    def update(self, segment_id: str, pair: Pair) -> None:
        request = Request(pair, *self._basis(pair.languages))
        self._results.checks[segment_id] = self._check(request, self.checks.get(segment_id))
        self._job.update(segment_id, pair)
        self._changed([segment_id])

    def refresh(self) -> None:
        """Catches up with new settings."""
        self.replace({i: check.pair for i, check in self.checks.items()}, self._results.places)

    def dismiss(self, segment_id: str, key: str) -> bool:
        """Hides a finding for good. False if it is gone, or dismissed already."""
        check = self.checks.get(segment_id)
        # One that was restored a moment ago may not be shown again yet.
        findings = (*check.shown.review.findings, *check.review.findings) if check else ()
        found = check and next((f for f in findings if finding_key(check.pair, f) == key), None)
        dismissed = (finding_key(each.pair, each.finding) for each in self.dismissed(segment_id))
        if not check or not found or key in dismissed:
            return False
        place, dismissals = self._results.places[segment_id], self.project.dismissals
        dismissals.add(Dismissal(check.pair, found, place))
        review = dismissals.taken_from(check.pair, check.shown.review, place)
        check.shown = check.shown._replace(review=review)
        self.counts.note([segment_id])
        self._reporter.add([segment_id])
        self.project.advice_changed()
        return True

    def dismissed(self, segment_id: str) -> list[Dismissal]:
        check, places = self.checks.get(segment_id), self._results.places
        return self.project.dismissals.of(check.pair, places[segment_id]) if check else []

    def restore(self, segment_id: str, key: str | None = None) -> None:
        """Takes back one dismissal in a segment, or all."""
        for dismissal in self.dismissed(segment_id):
            if key in (None, finding_key(dismissal.pair, dismissal.finding)):
                self.project.dismissals.remove(dismissal)
        self.project.advice_changed()

    def show_first(self, ids: list[str]) -> None:
        """Ahead of the pass over all segments that follows any change of the memory."""
        self._advisor.submit(ids, is_urgent=True)

    def resume(self) -> None:
        """Catches up with a model's new state."""
        self._results.reset(self._results.checks)
        self._model.reschedule()
        self._reporter.report()

    def look_at(self, segment_id: str) -> None:
        """Makes it the open segment."""
        self._results.schedule.visit(segment_id)
        if (check := self.checks.get(segment_id)) and check.shown.review.has_drafts:
            self._advisor.submit([segment_id], is_urgent=True)
        self._spelling.resume()
        self._model.reschedule()

    async def finish_open_segment(self) -> None:
        """Returns once the model has no more to say about it, or cannot yet say anything."""
        schedule = self._results.schedule
        await self._results.wait_while(lambda: schedule.urgent(self.checks) or self._is_pending())

    async def finish_advice(self) -> None:
        """Returns once what is known about the open segment is shown."""
        await self._results.wait_while(self._is_pending)

    def status(self) -> Status:
        return summarise(self.counts, self.project.settings.memory, self._results.job.is_settled)

    def close(self) -> None:
        self._results.reset({})
        self._results.tasks.cancel()
        self._results.progressed.set()
        self._advisor.clear()
        self._rules.clear()
        self._reporter.cancel()
        if self in self._owner.checklists:
            self._owner.checklists.remove(self)
            self.project.on_advice.remove(self._advisor.reconsider)

    def _basis(
        self, languages: Languages
    ) -> tuple[ModelSlot, ReviewOptions, Glossary, RuleOptions]:
        self.project.meet(languages)
        checker, slot = self.project.checker, self._owner.slot(languages, self.project)
        return slot, checker.settings.review_options, checker.glossary, checker.rules

    def _check(self, request: Request, before: Check | None) -> Check:
        if before and before.request == request:
            return before
        check = before.succeeded_by(request) if before else Check(request, Review())
        if answer := self._owner.engine.recall(request):
            check.review, check.stage = answer
        return check

    def _changed(self, ids: list[str]) -> None:
        self._reporter.add(ids)
        self.counts.note(ids)
        self._advisor.submit([i for i in ids if self.checks[i].stage > Stage.WAITING], True)
        self._rules.submit(ids)
        self._spelling.resume()
        self._model.reschedule()

    def _is_pending(self) -> bool:
        """Whether the open segment waits for the rules, spelling suggestions or the memory."""
        queues = self._rules, self._advisor
        return self._spelling.is_pending or any(each.is_pending(self.open_id) for each in queues)
