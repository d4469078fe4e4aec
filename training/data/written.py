"""Sentences that a language model has written, each with one realistic error and its mending.

A line has the pair, the kind of error, the source, a translation with ⟦wrong|right⟧ words, and a
free translation that is correct. Where words are left out, the source has them in ⟦brackets⟧.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Edit, Span, narrowed
from training.data.examples import Change

WRITTEN_ERRORS = Path(__file__).with_name("written_errors.tsv")
_LINE = re.compile(
    r"(?P<source_lang>\w+)-(?P<target_lang>\w+)\t[^\t]*\t(?P<source>[^\t]+)\t"
    r"(?P<before>[^\t]*)⟦(?P<wrong>[^\t]*)\|(?P<right>[^\t]*)⟧(?P<after>[^\t]*)\t(?P<free>[^\t]+)"
)


@dataclass(frozen=True, slots=True)
class WrittenError:
    languages: tuple[str, str]
    change: Change
    free: Passage


def read_written_errors(path: Path = WRITTEN_ERRORS) -> Iterator[WrittenError]:
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if not (found := _LINE.fullmatch(line)):
            raise ApeqeError(
                f"{path}:{number}: expected five columns, the fourth with ⟦wrong|right⟧"
            )
        marked, before, right = found["source"], found["before"], found["right"]
        source = re.sub("[⟦⟧]", "", marked)
        missing = Span(marked.index("⟦"), marked.index("⟧") - 1) if marked != source else None
        correct = Passage(source, before + right + found["after"])
        edit = narrowed(Edit(len(before), len(before + right), found["wrong"]), correct.target)
        yield WrittenError(
            (found["source_lang"], found["target_lang"]),
            Change(correct, edit, counterpart=missing),
            Passage(source, found["free"]),
        )
