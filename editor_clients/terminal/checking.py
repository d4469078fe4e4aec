"""Checks opened files, each with the model of its language pair."""

from collections.abc import Sequence
from pathlib import Path

from rich.progress import MofNCompleteColumn

from apeqe_core.cache import ModelCache, Store
from apeqe_core.checker import check_pairs
from apeqe_core.errors import ModelError
from apeqe_core.findings import Review
from apeqe_core.formats import OpenedFile, Segment
from apeqe_core.heap import lasting_objects
from apeqe_core.models import Bundle, find_bundle, load_reviewer, no_model_message
from apeqe_core.models.parsers import missing_parser_message
from apeqe_core.pairs import Pair
from apeqe_core.positions import Lines
from apeqe_core.reviewer import Device, Reviewer
from apeqe_core.settings import Settings
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.knowledge import Knowledge
from editor_clients.terminal.progress import download_with_progress, progress_bar
from editor_clients.terminal.results import CheckedSegment, FileResult

_PAIRS_PER_STEP = 64


class FileChecker:
    """Loads each model once, unless the cache has all its answers.

    Where there is no model, or it fails, it says so and runs the rules.
    """

    def __init__(self, terminal: Terminal, with_models: bool = True) -> None:
        self._with_models = with_models
        self.knowledge = Knowledge(terminal)
        self._terminal = terminal
        self._store = Store()
        self._reviewers: dict[tuple[Bundle, Device], Reviewer | None] = {}

    def check(self, opened: OpenedFile, settings: Settings) -> FileResult:
        document = opened.document
        wanted: list[Segment] = []
        skipped: dict[str, str] = {}
        by_languages: dict[tuple[str | None, str | None], dict[Pair, None]] = {}
        for segment in document.segments:
            if segment.is_checked(settings.all):
                wanted.append(segment)
                pair = segment.pair
                by_languages.setdefault((pair.source_lang, pair.target_lang), {})[pair] = None
            else:
                skipped[segment.id] = str(segment.skip_reason)
        reviews: dict[Pair, Review] = {}
        models: dict[Pair, str | None] = {}
        for languages, pairs in by_languages.items():
            glossary = self.knowledge.glossary(settings)
            for warning in glossary.warnings(*languages) if glossary is not None else ():
                self._terminal.warn(warning)
            bundle = self._bundle(*languages, settings) if self._with_models else None
            found, name = self._review_with(bundle, list(pairs), opened.path, settings)
            reviews |= found
            models |= dict.fromkeys(found, name)
        advised = self.knowledge.advised(opened, wanted, reviews, settings)
        lines = Lines(document.text)
        checked = [
            CheckedSegment(
                s.id, lines.position(s.extent.start).line + 1, s.pair, review, models[s.pair]
            )
            for s, review in zip(wanted, advised, strict=True)
        ]
        languages = document.source_lang, document.target_lang
        return FileResult(
            str(opened.path), *languages, settings.sensitivity, settings.memory, checked, skipped
        )

    def _review_with(
        self, bundle: Bundle | None, pairs: Sequence[Pair], path: Path, settings: Settings
    ) -> tuple[dict[Pair, Review], str | None]:
        """The reviews, and the name of the model if it had a part in them."""
        cache, recalled = None, {}
        if bundle and settings.cache:
            cache = ModelCache(self._store, bundle, settings.device)
            recalled = self._recalled(cache, pairs, settings)
            if len(recalled) == len(pairs):
                return recalled, bundle.name
        if reviewer := self._loaded(bundle, settings.device) if bundle else None:
            rest, cached = pairs[len(recalled) :], cache.around(reviewer) if cache else reviewer
            try:
                return recalled | self._review(rest, cached, path, settings), reviewer.name
            except ModelError as error:
                self._terminal.error(f"{path}: {error}")
        return self._review(pairs, None, path, settings), None

    def _recalled(
        self, cache: ModelCache, pairs: Sequence[Pair], settings: Settings
    ) -> dict[Pair, Review]:
        """Up to the first pair for which the model must be loaded."""
        glossary, reviews = self.knowledge.glossary(settings), {}
        for pair in pairs:
            if (review := cache.recall(pair, settings.review_options, glossary)) is None:
                break
            reviews[pair] = review
        return reviews

    def _review(
        self, pairs: Sequence[Pair], reviewer: Reviewer | None, path: Path, settings: Settings
    ) -> dict[Pair, Review]:
        # Longest first: like lengths batch well, and the time left is not promised too short.
        pairs = sorted(pairs, key=lambda pair: -len(pair.target))
        reviews: dict[Pair, Review] = {}
        glossary = self.knowledge.glossary(settings)
        with progress_bar(self._terminal, path.name, MofNCompleteColumn()) as advance:
            for start in range(0, len(pairs), _PAIRS_PER_STEP):
                advance(start, len(pairs))
                step = pairs[start : start + _PAIRS_PER_STEP]
                found = check_pairs(step, reviewer, settings.review_options, glossary=glossary)
                reviews.update(zip(step, found, strict=True))
        return reviews

    def _bundle(
        self, source_lang: str | None, target_lang: str | None, settings: Settings
    ) -> Bundle | None:
        try:
            if bundle := find_bundle(source_lang, target_lang, settings.model):
                if message := missing_parser_message(bundle.manifest):
                    self._terminal.warn(message)
                return bundle
        except ModelError as error:
            self._terminal.error(str(error))
            return None
        message = no_model_message(source_lang, target_lang, settings.model)
        sides = {"--source-lang": source_lang, "--target-lang": target_lang}
        flags = " and ".join(flag for flag, language in sides.items() if not language)
        self._terminal.warn(f"{message} (use {flags})" if flags else message)
        return None

    def _loaded(self, bundle: Bundle, device: Device) -> Reviewer | None:
        key = bundle, device
        if key not in self._reviewers:
            self._reviewers[key] = None  # A model that fails is not tried for every file.
            try:
                download_with_progress(self._terminal, bundle)
                with progress_bar(self._terminal, f"Loading {bundle.name}"), lasting_objects():
                    self._reviewers[key] = load_reviewer(bundle, device)
            except ModelError as error:
                self._terminal.error(str(error))
        return self._reviewers[key]


def why_nothing_was_checked(result: FileResult) -> str:
    if not result.skipped:
        return f"{result.path}: nothing was checked: it has no segments"
    reasons = sorted(set(result.skipped.values()))
    optional = [reason for reason in reasons if reason in ("locked", "signed-off")]
    hint = f" (--all checks {' and '.join(optional)} ones)" if optional else ""
    return f"{result.path}: nothing was checked: every segment is {' or '.join(reasons)}{hint}"
