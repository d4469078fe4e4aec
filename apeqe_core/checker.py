"""The one door: settings in; then pairs or files in, reviews out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self, cast

from apeqe_core import alternatives
from apeqe_core.cache import NeedsModel
from apeqe_core.consistency import Job, Reference, members_of, with_job
from apeqe_core.errors import ApeqeError, ModelError
from apeqe_core.findings import MODEL_KINDS, Finding, Kind, Review
from apeqe_core.formats import FormatError, OpenedFile, ReadOptions, Segment, SkipReason, open_file
from apeqe_core.glossary import Glossary, GlossaryError, load_glossary
from apeqe_core.memory import StoreError, places
from apeqe_core.models import no_model_message
from apeqe_core.models.libraries import missing_torch_message
from apeqe_core.models.parsers import missing_parser_message
from apeqe_core.neural.loading import describe_device
from apeqe_core.observer import Observer
from apeqe_core.pairs import Languages, Pair
from apeqe_core.pipeline import check_pairs
from apeqe_core.project import project_settings
from apeqe_core.resources import Model, Resources
from apeqe_core.reviewer import Device, ReviewOptions, Rewriter, ShouldStop, TermWriter, never
from apeqe_core.risk import with_findings
from apeqe_core.rules.copying.untranslated import EMPTY
from apeqe_core.rules.options import RuleOptions
from apeqe_core.rules.registry import RULES, limitations, rule_of
from apeqe_core.rules.selection import enabled_rules
from apeqe_core.rules.spelling.suggestions import SpellingSuggestions
from apeqe_core.settings import Settings
from apeqe_core.spans import Edit, Span, apply_edits
from apeqe_core.word_lists import read_words

_PAIRS_PER_STEP = 64

JobFindings = Mapping[tuple[str, str], Sequence[Finding]]
"""By path and segment id."""


def reading_options(settings: Settings, encoding: str | None = None) -> ReadOptions:
    languages = settings.source_lang, settings.target_lang
    return ReadOptions(
        *languages, encoding=encoding, sources=settings.sources, columns=settings.columns
    )


def device_in_words() -> str:
    """Where `auto` runs models, and why. Imports torch. Raises `ModelError`."""
    return describe_device(Device.AUTO)


class Checked(NamedTuple):
    review: Review
    model: str | None
    """None if no model saw the text."""


class Checker:
    """Synchronous. `check_file` and `check` do all; a server takes the steps below them singly."""

    def __init__(
        self,
        settings: Settings,
        resources: Resources | None = None,
        observer: Observer | None = None,
    ) -> None:
        self.settings = settings
        self.glossary = Glossary()
        self.is_complete = True
        """False once the glossary, a word list or the memory has had to be left out."""
        self._resources = resources or Resources()
        self._observer = observer or Observer()
        try:
            self.glossary = load_glossary(settings.glossary)
        except GlossaryError as error:
            self._leave_out(error)
        enabled = enabled_rules(settings.select, settings.ignore)
        self.rules = RuleOptions(
            enabled,
            self._words(),
            frozenset(settings.do_not_translate),
            settings.patterns,
            settings.reading_speed,
            settings.line_length,
            settings.line_count,
            dictionaries=settings.dictionary,
            expects_spelling="spelling" in settings.select or bool(settings.dictionary),
        )
        self.spelling = SpellingSuggestions(self.rules, is_wanted=not settings.no_suggestions)
        kinds = {RULES[name].kind for name in enabled}
        self.uses_model = not settings.no_model and bool(kinds & MODEL_KINDS)
        self.model_obstacle = missing_torch_message() if self.uses_model else None
        """Why this installation can run no model, though one is wanted."""
        self.compares = Kind.CONSISTENCY in kinds
        self._references: dict[Languages, Reference] = {}

    @classmethod
    def for_path(cls, path: Path | str, **settings: object) -> Self:
        """With the project's settings and the job's memory, under any that are given."""
        return cls(project_settings(Path(path), settings))

    def check_file(
        self, file: OpenedFile | Path | str, with_model: bool = True, job: JobFindings | None = None
    ) -> list[tuple[Segment, Checked]]:
        """The segments that the settings ask for. The path of a malformed file is refused.

        `job` is from `compare`. Without it, the file is a job by itself.
        """
        opened = file if isinstance(file, OpenedFile) else self._open(Path(file))
        segments = [each for each in opened.document.segments if each.is_checked(self.settings.all)]
        name = str(opened.path)
        found = self._unadvised([each.pair for each in segments], name, with_model, never)
        if segments and (empty := dict(self._untranslated(opened))):
            by_id = empty | {each.id: one for each, one in zip(segments, found, strict=True)}
            segments = [each for each in opened.document.segments if each.id in by_id]
            found = [by_id[each.id] for each in segments]
        job = self.compare([opened]) if job is None else job
        for index, segment in enumerate(segments if job else ()):
            if more := job.get((name, segment.id)):
                review, model = found[index]
                found[index] = Checked(self.joined(review, more), model)
        if self._has_advice():
            names = places(opened.path, opened.document)
            pairs = [segment.pair for segment in segments]
            found = self._advised(pairs, found, [names[segment.id] for segment in segments])
        return list(zip(segments, found, strict=True))

    def compare(self, files: Sequence[OpenedFile]) -> JobFindings:
        """What is inconsistent within the files of one job, or with the translation memories."""
        job = Job[tuple[str, str]](self.rules.enabled, self._explained_reference)
        for opened in files if self.compares else ():
            name = str(opened.path)
            for member in members_of(opened.document.segments, self.settings.all, name).values():
                job.put((name, member.id), member)
        job.settle()
        return job.findings

    def reference(self, languages: Languages) -> Reference:
        """The translation memories, which are read at the first call for a language pair."""
        if languages not in self._references:
            self._references[languages] = Reference(self.settings.tm, languages)
        return self._references[languages]

    def joined(self, review: Review, of_job: Sequence[Finding]) -> Review:
        """The glossary outranks the job's habits."""
        settled = [*review.approved, *(f for f in review.findings if f.kind is Kind.TERM)]
        kept = [f for f in of_job if not any(span.covers(f) for span in settled)]
        return self._as_chosen(with_findings(review, with_job(review.findings, kept)))

    def check(self, pairs: Sequence[Pair], should_stop: ShouldStop = never) -> list[Checked]:
        """Each pair by itself. Raises `Stopped` within one decoder step of `should_stop`."""
        found = self._unadvised(pairs, "", True, should_stop)
        return self._advised(pairs, found, [""] * len(pairs)) if self._has_advice() else found

    def warnings(self, languages: Languages) -> list[str]:
        """What the user should be told once about checking this language pair."""
        return self.glossary.warnings(*languages) + limitations(languages, self.rules)

    def find_model(self, languages: Languages) -> Model | None:
        """It may not be loaded yet. Raises `ModelError` if the one that is named is unusable."""
        bundle = self._resources.library.find(*languages, self.settings.model)
        return self._resources.model(bundle, self.settings.device) if bundle else None

    def recall(self, pair: Pair, model: Model, suggest: bool = True) -> Review | None:
        """What `review` would give, if the cache on disk has all the model's answers."""
        options = self._options(suggest)
        try:
            reviews = check_pairs(
                [pair], model.cache.alone(), options, never, self.glossary, self.rules
            )
        except NeedsModel:
            return None
        return self._as_chosen(reviews[0])

    def review(
        self,
        pairs: Sequence[Pair],
        model: Model | None = None,
        suggest: bool = True,
        should_stop: ShouldStop = never,
    ) -> list[Review]:
        """By the rules, the glossary, and the model if it is loaded. The memory has no part."""
        reviewer = model.reviewer if model else None
        if model and reviewer and self.settings.cache:
            reviewer = model.cache.around(reviewer)
        options = self._options(suggest)
        reviews = check_pairs(pairs, reviewer, options, should_stop, self.glossary, self.rules)
        return list(map(self._as_chosen, reviews))

    def wordings(
        self, pair: Pair, span: Span, model: Model, should_stop: ShouldStop = never
    ) -> list[Edit]:
        """Other ways to write any words of the target, the best first. It loads the model."""
        rewriter = self._rewriter(model)
        found = alternatives.wordings(pair, span, rewriter, should_stop) if rewriter else []
        return self._within_glossary(pair, found)

    def post_edit(self, pair: Pair, model: Model, should_stop: ShouldStop = never) -> list[Edit]:
        """All that the model would change in the target, however unsure it is."""
        rewriter = self._rewriter(model)
        found = alternatives.post_edit(pair, rewriter, should_stop) if rewriter else []
        return self._within_glossary(pair, found)

    def advise(self, pair: Pair, review: Review, place: str = "") -> Review:
        """Lays the memory over a review, which runs no model. Raises `StoreError`."""
        memory = self._resources.memory(self.settings.memory)
        if memory is None:
            return review
        advised = memory.advise(pair, review, place, self.glossary)
        kept = (f for f in advised.findings if rule_of(f).name in self.rules.enabled)
        return self._as_chosen(with_findings(advised, kept))

    def inflect(
        self, pair: Pair, review: Review, model: Model, should_stop: ShouldStop = never
    ) -> Review:
        """Has the model fit the words around the memory's fixes, where no grammar could."""
        if not (review.has_drafts and self._load(model) and isinstance(model.reviewer, TermWriter)):
            return review
        return alternatives.with_drafts_inflected(pair, review, model.reviewer, should_stop)

    def _rewriter(self, model: Model) -> Rewriter | None:
        is_able = self._load(model) and isinstance(model.reviewer, Rewriter)
        return cast(Rewriter, model.reviewer) if is_able else None

    def _within_glossary(self, pair: Pair, edits: Sequence[Edit]) -> list[Edit]:
        """Less those that would undo an approved term, or write a forbidden one."""

        def faults(target: str) -> int:
            [review] = self.review([replace(pair, target=target)], suggest=False)
            return sum(finding.kind is Kind.TERM for finding in review.findings)

        if not (edits and self.glossary):
            return list(edits)
        most = faults(pair.target)
        return [edit for edit in edits if faults(apply_edits(pair.target, [edit])) <= most]

    def _untranslated(self, opened: OpenedFile) -> Iterator[tuple[str, Checked]]:
        """The empty targets that should have a text. No other rule has anything to say there."""
        rules = RuleOptions(self.rules.enabled & {EMPTY.name})
        for segment in opened.document.segments if rules.enabled else ():
            if segment.skip_reason is SkipReason.EMPTY and not segment.locked:
                (review,) = check_pairs([segment.pair], None, rules=rules)
                if review.findings:
                    yield segment.id, Checked(review, None)

    def _options(self, suggest: bool) -> ReviewOptions:
        suggest = suggest and not self.settings.no_suggestions
        return replace(self.settings.review_options, suggest=suggest)

    def _as_chosen(self, review: Review) -> Review:
        if not self.settings.no_suggestions:
            return review
        findings = tuple(
            replace(finding, suggestions=(), draft=None) for finding in review.findings
        )
        return replace(review, findings=findings, rewriting=None)

    def _explained_reference(self, languages: Languages) -> Reference:
        reference = self.reference(languages)
        for message in reference.errors:
            self._leave_out(ApeqeError(message))
        for message in reference.warnings:
            self._observer.warn(message)
        return reference

    def _words(self) -> frozenset[str]:
        texts = [*self.settings.words, *self.settings.do_not_translate, *self.glossary.texts()]
        for path in self.settings.word_list:
            try:
                texts += read_words(path)
            except ApeqeError as error:
                self._leave_out(error)
        return frozenset(word for text in texts for word in text.split())

    def _open(self, path: Path) -> OpenedFile:
        opened = open_file(path, reading_options(self.settings))
        for problem in opened.document.problems:
            raise FormatError(opened.document.describe(problem))
        for note in opened.document.notes:
            self._observer.warn(f"{path}: {note}")
        return opened

    def _unadvised(
        self, pairs: Sequence[Pair], name: str, with_model: bool, should_stop: ShouldStop
    ) -> list[Checked]:
        by_languages: dict[Languages, list[Pair]] = {}
        for pair in dict.fromkeys(pairs):
            by_languages.setdefault(pair.languages, []).append(pair)
        found: dict[Pair, Checked] = {}
        for languages, group in by_languages.items():
            for warning in self.warnings(languages):
                self._observer.warn(warning)
            model = self._explained_model(languages) if with_model and self.uses_model else None
            by_model = model and self._with_model(group, model, name, should_stop)
            found |= by_model or self._in_steps(group, None, name, should_stop)
        misspelt = [pair for pair in pairs if _has_misspelling(found[pair].review)]
        self.spelling.search_first(misspelt)
        for pair in misspelt:
            review, seen_by = found[pair]
            found[pair] = Checked(self.spelling.added_to(pair, review), seen_by)
        return [found[pair] for pair in pairs]

    def _explained_model(self, languages: Languages) -> Model | None:
        if self.model_obstacle:
            self._observer.warn(f"only the rules run: {self.model_obstacle}")
            return None
        try:
            model = self.find_model(languages)
        except ModelError as error:
            self._observer.fail(error)
            return None
        if model is None:
            self._observer.lack_model(no_model_message(*languages, self.settings.model), languages)
        elif message := missing_parser_message(model.bundle.manifest):
            self._observer.warn(message)
        return model

    def _with_model(
        self, pairs: Sequence[Pair], model: Model, name: str, should_stop: ShouldStop
    ) -> dict[Pair, Checked] | None:
        """Loads it only at the first pair that the cache lacks. None if it fails."""
        found = {}
        for pair in pairs if self.settings.cache else ():
            if (review := self.recall(pair, model)) is None:
                break
            found[pair] = Checked(review, model.bundle.name)
        if len(found) == len(pairs):
            return found
        if not self._load(model):
            return None
        try:
            return found | self._in_steps(pairs[len(found) :], model, name, should_stop)
        except ModelError as error:
            self._observer.fail(ModelError(f"{name}: {error}") if name else error)
            return None

    def _load(self, model: Model) -> bool:
        if not (model.reviewer or model.has_failed):
            try:
                with self._observer.loading(model.bundle):
                    model.load()
            except ModelError as error:
                self._observer.fail(error)
                model.has_failed = True
        return model.reviewer is not None

    def _in_steps(
        self, pairs: Sequence[Pair], model: Model | None, name: str, should_stop: ShouldStop
    ) -> dict[Pair, Checked]:
        # Longest first: like lengths batch well, and the time left is not promised too short.
        pairs = sorted(pairs, key=lambda pair: -len(pair.target))
        seen_by = model.reviewer.name if model and model.reviewer else None
        found: dict[Pair, Checked] = {}
        with self._observer.checking(name) as advance:
            for start in range(0, len(pairs), _PAIRS_PER_STEP):
                advance(start, len(pairs))
                step = pairs[start : start + _PAIRS_PER_STEP]
                reviews = zip(step, self.review(step, model, should_stop=should_stop), strict=True)
                found |= {pair: Checked(review, seen_by) for pair, review in reviews}
        return found

    def _has_advice(self) -> bool:
        try:
            memory = self._resources.memory(self.settings.memory)
            return bool(memory and memory.revision())
        except StoreError as error:
            self._leave_out(error)
            return False

    def _advised(
        self, pairs: Sequence[Pair], found: list[Checked], names: Sequence[str]
    ) -> list[Checked]:
        try:
            return list(map(self._with_advice, pairs, found, names))
        except StoreError as error:
            self._leave_out(error)
            return found

    def _with_advice(self, pair: Pair, checked: Checked, place: str) -> Checked:
        review = self.advise(pair, checked.review, place)
        if review.has_drafts and checked.model and (model := self.find_model(pair.languages)):
            review = self.inflect(pair, review, model)
        return Checked(review, checked.model)

    def _leave_out(self, error: ApeqeError) -> None:
        self.is_complete = False
        self._observer.fail(error)


def _has_misspelling(review: Review) -> bool:
    return any(finding.kind is Kind.SPELLING for finding in review.findings)
