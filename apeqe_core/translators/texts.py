"""The correct translations that a self-test runs on: the program's own, or the user's."""

import random
from collections.abc import Iterator
from pathlib import Path

from apeqe_core.errors import ModelError
from apeqe_core.formats import ReadOptions, open_file
from apeqe_core.languages import language_name, likely_subtags
from apeqe_core.models.samples import bundled_passages, has_sample
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import Passage
from apeqe_core.text.choices import ChoiceError
from apeqe_core.text.messages import read_pair
from apeqe_core.text.passages import find_excerpts

FEWEST, MOST = 50, 200
_ENOUGH_CHARACTERS = 24_000
"""Of both sides. So much takes under a minute on one core."""


def correct_passages(languages: tuple[str, str], memory: Path | None = None) -> list[Passage]:
    """From a translation memory or any other bilingual file, the same sample each time."""
    if memory is None:
        if lacking := [tag for tag in languages if not has_sample(tag)]:
            raise ModelError(
                f"apeqe has no test text in {language_name(lacking[0])} ({lacking[0]}): name a "
                f"translation memory of {FEWEST} or more correct segments with --tm FILE"
            )
        return bundled_passages(*languages)
    pairs = _read_pairs(memory, languages)
    random.Random(0).shuffle(pairs)
    found: dict[Passage, None] = {}
    for passage in (passage for pair in pairs for passage in _passages(pair)):
        found[passage] = None
        size = sum(len(one.source) + len(one.target) for one in found)
        if len(found) == MOST or (len(found) >= FEWEST and size >= _ENOUGH_CHARACTERS):
            break
    if len(found) < FEWEST:
        raise ModelError(
            f"{memory} has {len(found)} different translations from {languages[0]} to "
            f"{languages[1]}, and a test needs {FEWEST}"
        )
    return list(found)


def _read_pairs(path: Path, languages: tuple[str, str]) -> list[Pair]:
    # In a TMX the languages choose among its own. Another file's own must not be overridden.
    options = ReadOptions(*languages, fallback=path.suffix.lower() != ".tmx")
    document = open_file(path, options).document
    for problem in document.problems:
        raise ModelError(f"{path}: {document.describe(problem)}")
    wanted = [likely_subtags(tag)[:2] for tag in languages]
    return [
        segment.pair
        for segment in document.segments
        if segment.is_checked(include_all=True)
        and [tag and likely_subtags(tag)[:2] for tag in segment.pair.languages] == wanted
    ]


def _passages(pair: Pair) -> Iterator[Passage]:
    try:
        messages = read_pair(pair)
    except ChoiceError:
        return
    for message in messages:
        passages = (excerpt.passage for excerpt in find_excerpts(message))
        yield from (passage for passage in passages if passage.source != passage.target)
