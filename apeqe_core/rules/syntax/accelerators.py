"""A label keeps its one access key."""

from collections.abc import Iterator, Sequence
from functools import partial

from apeqe_core.findings import Finding, Kind
from apeqe_core.pairs import Pair
from apeqe_core.rules.rule import Family, Item, Rule, Severity, end_of
from apeqe_core.spans import Span
from apeqe_core.text.accelerators import Candidate, Likelihood, find_candidates
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message
from apeqe_core.text.protected import Role

_rule = partial(Rule, kind=Kind.PLACEHOLDER, severity=Severity.WARNING, confidence=0.7, risk=0.15)
_MISSING = _rule(
    "accelerator-missing",
    finds="A label without its source's access key, as in `&Open` or `E_xit`",
    message="The source marks an access key with {wanted}, and the translation does not.",
)
_ADDED = _rule(
    "accelerator-added",
    finds="A second access key, or one that the source lacks",
    message="The source has {found}.",
)

_LONGEST_LABEL = 100


def _check(pair: Pair, message: Message, _others: Sequence[MaskedText]) -> Iterator[Finding]:
    both = pair.source + pair.target
    if len(pair.source) > _LONGEST_LABEL or not ("&" in both or "_" in both or "~" in both):
        return
    originals, own = _candidates(message.source), _candidates(message.target)
    wanted = [each for each in originals if _is_key(each, pair.source, pair.target)]
    found = [each for each in own if each.likelihood is Likelihood.SURE]
    if len(wanted) == 1 and wanted[0].mark not in pair.target.replace("&&", "").replace("& ", ""):
        key = wanted[0]
        yield _MISSING.finding(end_of(message), Item(key.start, key.end, f"“{key.mark}”"))
    elif len(found) > len(originals) and not (found[-1].word and found[-1].word in pair.source):
        complaint = "only one access key" if originals else "no access key"
        if len(originals) <= 1 and (originals or found[-1].mark not in pair.source):
            yield _ADDED.finding(Item(found[-1].start, found[-1].end, complaint))


def _candidates(masked: MaskedText) -> list[Candidate]:
    taken = [item for item in masked.protected if item.role is not Role.ACCELERATOR]
    starts, ends = [0, *(i.end for i in taken)], [*(i.start for i in taken), len(masked.original)]
    return list(find_candidates(masked.original, map(Span, starts, ends)))


def _is_key(candidate: Candidate, source: str, target: str) -> bool:
    """A doubtful mark counts in a label that starts with a capital, unless its word is a name."""
    if candidate.likelihood is Likelihood.SURE:
        return not (
            candidate.mark != "&" and candidate.word[1:].isupper() and len(candidate.word) > 3
        )
    is_label = source[:1].isupper() and source.count(candidate.mark) == 1
    is_name = candidate.word in target or (candidate.word.islower() and candidate.word[0] != "_")
    return candidate.likelihood is Likelihood.LIKELY and is_label and not is_name


FAMILY = Family((_MISSING, _ADDED), _check)
