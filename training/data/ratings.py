"""Professionals' MQM ratings, and parallel text, from JSON Lines that may be gzipped."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from apeqe_core.errors import ApeqeError
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Span
from training.data.catalogues import passages_of

_OF_FORM = ("fluency", "style", "locale", "linguistic", "other", "source")


@dataclass(frozen=True, slots=True)
class Error(Span):
    is_major: bool
    category: str
    """In lower case."""
    is_in_source: bool

    @property
    def is_of_meaning(self) -> bool:
        return not self.category.startswith(_OF_FORM)


@dataclass(frozen=True, slots=True)
class Rated:
    passage: Passage
    document: str
    ratings: tuple[tuple[Error, ...], ...]
    """Each rater's errors."""


def read_rows(path: Path) -> list[dict[str, Any]]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            return [json.loads(line) for line in file]
    except (OSError, ValueError) as error:
        raise ApeqeError(f"cannot read {path}: {error}") from error


def read_ratings(path: Path) -> list[Rated]:
    """Each translation once. One with an error that has no place is left out."""
    rows: dict[Passage, list[dict[str, Any]]] = defaultdict(list)
    try:
        for row in read_rows(path):
            rows[Passage(row["source"], row["target"])].append(row)
        return [
            Rated(passage, own[0].get("doc") or passage.source, tuple(map(_errors, own)))
            for passage, own in rows.items()
            if not any(row.get("unlocated") for row in own)
        ]
    except (KeyError, TypeError) as error:
        raise ApeqeError(f"{path} holds no MQM ratings: {error}") from error


def _errors(row: dict[str, Any]) -> tuple[Error, ...]:
    return tuple(
        Error(
            error["start"],
            error["end"],
            error["severity"] != "minor",
            str(error.get("category")).lower(),
            error.get("side") == "source",
        )
        for error in row["errors"]
        if error["severity"] != "neutral"
    )


def sentences_of(rated: Rated, languages: tuple[str, str]) -> Iterator[Rated]:
    """Cut as in a check. One in which markup is hidden is left out, as its words have moved."""
    whole, done = rated.passage, [0, 0]
    for passage in passages_of(Pair(whole.source, whole.target, *languages)):
        starts = (
            whole.target.find(passage.target, done[0]),
            whole.source.find(passage.source, done[1]),
        )
        if min(starts) >= 0:
            done = [starts[0] + len(passage.target), starts[1] + len(passage.source)]
            places = [Span(*ends) for ends in zip(starts, done, strict=True)]
            ratings = tuple(tuple(_within(errors, places)) for errors in rated.ratings)
            yield Rated(passage, rated.document, ratings)


def _within(errors: Sequence[Error], places: Sequence[Span]) -> Iterator[Error]:
    """`places` are the sentence's in the target and in the source."""
    for error in errors:
        place = places[error.is_in_source]
        if place.overlaps(error) or (error.start == error.end and place.touches(error)):
            start, end = max(error.start, place.start), min(error.end, place.end)
            ends = start - place.start, end - place.start
            yield Error(*ends, error.is_major, error.category, error.is_in_source)
