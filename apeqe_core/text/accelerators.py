"""Accelerator marks: the `&`, `_` or `~` before a menu item's hot key.

The same characters occur in `R&D` and `file_name`. A doubtful one counts as a mark only if the
other side of the pair has one too.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from apeqe_core.spans import Span
from apeqe_core.text.protected import Protected, Role

_CANDIDATE = re.compile(
    r"""
    (?P<appended>\ ?\((?P<appended_mark>[&_~])[^\W_]\))
  | (?<![\w&~])(?P<before>(?:[^\W_][\u0300-\u036f]*+)*+)(?P<mark>[&_~])(?P<after>[^\W_]++)(?![&_~=])
    """,
    re.VERBOSE,
)
_CLOSING_UNDERSCORE = re.compile(r"[^\W_]_(?!\w)")


class Likelihood(IntEnum):
    POSSIBLE = 1
    LIKELY = 2
    SURE = 3


@dataclass(frozen=True, slots=True)
class Candidate(Span):
    mark: str
    word: str
    likelihood: Likelihood


def find_candidates(text: str, stretches: Iterable[Span]) -> Iterator[Candidate]:
    if not any(mark in text for mark in "&_~"):
        return
    emphasis = _CLOSING_UNDERSCORE.search(text)
    for stretch in stretches:
        for match in _CANDIDATE.finditer(text, stretch.start, stretch.end):
            if match["appended"]:
                yield Candidate(*match.span(), match["appended_mark"], "", Likelihood.SURE)
            elif not (emphasis and match["mark"] == "_"):
                likelihood = _likelihood(match["before"], match["mark"], match["after"])
                yield Candidate(*match.span("mark"), match["mark"], match[0], likelihood)


def _likelihood(before: str, mark: str, after: str) -> Likelihood:
    key = after[0]
    if mark == "&":
        sure = not before or key.islower()
    elif before:
        sure = mark == "~" and key.islower()
    else:
        sure = key.isupper()
    if sure:
        return Likelihood.SURE
    if key.islower() and (len(before) <= 1 or before.istitle()):
        return Likelihood.LIKELY
    return Likelihood.POSSIBLE


def choose_accelerators(own: list[Candidate], other_side: list[Candidate]) -> list[Protected]:
    chosen = [one for one in own if one.likelihood is Likelihood.SURE]
    if not chosen:
        copied = {one.word for one in own} & {other.word for other in other_side}
        identifiers = {word for word in copied if not word[:2].istitle()}
        backing = {(o.mark, o.likelihood) for o in other_side if o.word not in identifiers}
        backed = [
            one
            for one in own
            for mark, likelihood in backing
            if mark == one.mark and max(likelihood, one.likelihood) >= Likelihood.LIKELY
            if one.word not in identifiers
        ]
        chosen = sorted(backed, key=lambda one: -one.likelihood)[:1]
    return [Protected(one.start, one.end, Role.ACCELERATOR) for one in chosen]
