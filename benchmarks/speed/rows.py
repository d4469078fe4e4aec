"""The rows of the table. A trial that several of them need is run once."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from pathlib import Path
from statistics import median
from typing import NamedTuple

from apeqe_core.models import Bundle, backbone_folder
from apeqe_core.models.catalogue import open_bundle
from training.progress import fetch_backbones

from . import peers, trials
from .client import Client
from .jobs import Corpus

_RESEARCH_BUNDLE = Path(__file__).parents[2] / "research_bundles" / "en-de-wmt16"


class Row(NamedTuple):
    subject: str
    measured: str
    relative: str = ""
    must: str = ""
    aim: str = ""


@dataclass(frozen=True)
class Counts:
    segments: int = 200
    plain_segments: int = 3
    others: int = 2_000
    long_file: int = 20_000
    starts: int = 3
    growth_edits: int = 5_000


class Run:
    def __init__(
        self, corpus: Corpus, bundle: Bundle, counts: Counts, threads: int, stack: ExitStack
    ) -> None:
        self._corpus, self._counts, self._threads, self._stack = corpus, counts, threads, stack
        self._model = str(bundle.folder)
        self._backbone = _peer_backbone()
        self._segments = corpus.segments
        self._sources = [source for source, _ in corpus.segments]

    def peer(self) -> Iterator[Row]:
        yield Row("The peer: one t5-small, CTranslate2, int8, beam 4", _ms(self._peer.seconds))
        yield Row("The peer in batches", f"{self._peer.rate:.1f} segments/s")

    def transformers(self) -> Iterator[Row]:
        sources = self._sources[: self._counts.plain_segments]
        seconds = peers.time_transformers(self._backbone, sources, self._threads)
        subject = f"Five transformers models in turn, fp32, beam 4 ({len(sources)} segments)"
        yield self._against_peer(subject, [seconds])

    def typing(self) -> Iterator[Row]:
        found = self._typing
        yield self._against_peer("Underlines after an edit", found.edit, "0.75", "0.35")
        yield self._against_peer("Underlines for a new source", found.new_source, "1.5", "0.75")
        yield self._against_peer("Suggestions ready", found.suggestions, "2", "1")
        if found.searches:
            subject = f"The same, for the {len(found.searches)} edits that leave an underline"
            yield self._against_peer(subject, found.searches)
        yield Row("Resident memory", _megabytes(found.resident_bytes), "", "1.5 GB", "900 MB")

    def load(self) -> Iterator[Row]:
        idle, others = median(self._typing.edit), self._corpus.others(self._counts.others)
        found = sorted(trials.time_under_load(self._server, self._segments[::8], others))
        subject = f"Underlines while {len(others):,} others are scored, 95th percentile"
        if not found:
            yield Row(subject, "the others were done too soon")
            return
        slow = found[ceil(0.95 * len(found)) - 1]
        relative = f"{slow / idle:.2f} × the idle median"
        yield Row(f"{subject} of {len(found)}", _ms(slow), relative, "3", "2")

    def scale(self) -> Iterator[Row]:
        long, short = self._counts.long_file, max(self._counts.long_file // 10, 1)
        # Two words, so that the second file finds none of its edits answered already.
        in_short = trials.time_in_long_file(self._server, self._segments, short, 8, "immer")
        in_long = trials.time_in_long_file(self._server, self._segments, long, 8, "heute")
        subject = f"One edit in {long:,} segments / in {short:,}"
        measured = f"{_ms(in_long)} / {_ms(in_short)}"
        yield Row(subject, measured, f"{in_long / in_short:.2f} × the latter", "2", "1")

    def check(self) -> Iterator[Row]:
        bare = trials.time_check(self._model, self._segments, "--no-cache", "--no-suggestions")
        for how, seconds, *goals in (
            ("", self._check, "0.25", "0.5"),
            (" --no-suggestions", bare, "0.5", "1"),
        ):
            rate = len(self._segments) / seconds
            relative = f"{rate / self._peer.rate:.2f} × the peer's rate"
            yield Row(
                f"`apeqe check{how}`, with its start", f"{rate:.1f} segments/s", relative, *goals
            )

    def start(self) -> Iterator[Row]:
        runs = [trials.time_start(self._model, self._segments) for _ in range(self._counts.starts)]
        answered, first = map(median, zip(*runs, strict=True))
        yield Row("`initialize` answered", f"{answered:.2f} s", "", "1 s", "0.3 s")
        yield Row("First underlines", f"{first:.2f} s", "", "8 s", "3 s")

    def reopen(self) -> Iterator[Row]:
        first, again = (trials.time_opening(self._model, self._segments) for _ in range(2))
        yield _reopened("the server", first, again)
        again = trials.time_check(self._model, self._segments, "--cache")
        yield _reopened("`apeqe check`", self._check, again)

    def growth(self) -> Iterator[Row]:
        edits = self._counts.growth_edits
        early, late = trials.measure_growth(self._model, edits)
        subject = f"Resident memory after {edits // 10:,} edits / after {edits:,}"
        measured = f"{_megabytes(early)} / {_megabytes(late)}"
        yield Row(subject, measured, f"{(late - early) / 1e6:+.1f} MB", "no growth")

    @cached_property
    def _peer(self) -> peers.Peer:
        return peers.time_ctranslate2(self._backbone, self._sources, self._threads)

    @cached_property
    def _server(self) -> Client:
        client = self._stack.enter_context(trials.start_server(self._model))
        trials.warm_up(client)
        return client

    @cached_property
    def _typing(self) -> trials.Typing:
        return trials.time_typing(self._server, self._corpus)

    @cached_property
    def _check(self) -> float:
        return trials.time_check(self._model, self._segments, "--no-cache")

    def _against_peer(self, subject: str, times: list[float], must: str = "", aim: str = "") -> Row:
        seconds = median(times)
        relative = f"{seconds / self._peer.seconds:.2f} × the peer"
        return Row(subject, _ms(seconds), relative, must, aim)


GROUPS: dict[str, Callable[[Run], Iterator[Row]]] = {
    "peer": Run.peer,
    "transformers": Run.transformers,
    "typing": Run.typing,
    "load": Run.load,
    "scale": Run.scale,
    "check": Run.check,
    "start": Run.start,
    "reopen": Run.reopen,
    "growth": Run.growth,
}
"""In the order in which they run: `typing` needs a server that has seen none of its segments."""


def _peer_backbone() -> Path:
    """t5-small, which the research bundle pins."""
    spec = open_bundle(str(_RESEARCH_BUNDLE)).manifest.members_backbone
    fetch_backbones([spec])
    return backbone_folder(spec)


def _reopened(where: str, first: float, again: float) -> Row:
    measured, relative = f"{first:.1f} s / {again:.2f} s", f"{first / again:.1f} times faster"
    return Row(f"A job opened / reopened, {where}", measured, relative, "10", "at once")


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"
