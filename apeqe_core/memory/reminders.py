"""Remembered corrections as findings of a pair, laid around its tags and placeholders."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from apeqe_core.findings import Finding, Kind
from apeqe_core.memory.agreement import Fit
from apeqe_core.memory.offers import Sort, Weighed
from apeqe_core.memory.recall import Recollection, recall
from apeqe_core.memory.records import Records
from apeqe_core.memory.varieties import Varieties
from apeqe_core.memory.wording import Sentence
from apeqe_core.pairs import Pair
from apeqe_core.spans import Span
from apeqe_core.text.choices import ChoiceError
from apeqe_core.text.messages import Message, read_pair
from apeqe_core.text.rewording import original_edit


class Reminder(NamedTuple):
    finding: Finding
    """With one suggestion, which is preferred if nothing but its chance could speak against it."""
    times: int
    is_stale: bool
    """Whether it rests on one correction, made long ago."""
    fits: bool
    """If not, the finding is shown without its suggestion."""


def read_sentences(pair: Pair, records: Records) -> list[tuple[Message, Sentence]]:
    """Each of the pair's messages, in each language pair whose lessons bear on it."""
    known = records.serving(Varieties.of(pair))
    try:
        messages = read_pair(pair) if known else []
    except ChoiceError:
        return []
    return [
        (message, Sentence(message.source.text, message.target.text, languages))
        for message in messages
        for languages in known
    ]


def find_reminders(pair: Pair, records: Records) -> Iterator[Reminder]:
    sentences = read_sentences(pair, records)
    messages = list({id(message): message for message, _ in sentences}.values())
    for message, sentence in sentences:
        is_guess = sentence.languages.is_guess_for(Varieties.of(pair))
        for found in recall(sentence, records):
            if edit := original_edit(message.target, found.agreeing or found.edit):
                sort = Sort.ONCE if found.nature and found.times == 1 else Sort.PROVEN
                is_sure = sort is Sort.PROVEN and found.fit is Fit.SURE and not is_guess
                preferred = is_sure and not _is_shared(edit, messages)
                fix = Weighed(edit.start, edit.end, edit.text, preferred, sort=sort)
                finding = _finding(message, found, fix, is_guess)
                if found.fit is not Fit.SURE:
                    finding = replace(finding, draft=original_edit(message.target, found.edit))
                yield Reminder(finding, found.times, found.is_stale, found.fit is not Fit.UNFIT)


def _is_shared(edit: Span, messages: list[Message]) -> bool:
    """Whether several branches of a plural read these words, and may need them as they are."""
    readers = (
        any(span.start <= edit.start and edit.end <= span.end for span in message.branch.target)
        for message in messages
    )
    return sum(readers) > 1


def _finding(message: Message, found: Recollection, fix: Weighed, is_guess: bool) -> Finding:
    old = found.edit.of(message.target.text)
    start = found.edit.end - len(old.lstrip(" "))
    words = Span(start, start + len(old.strip(" ")))
    span = message.target.origin(words) if old.strip(" ") else Span(fix.start, fix.start)
    cues = (message.source.origin(found.cue),) if found.cue else ()
    text = _explanation(found, found.cue.of(message.source.text) if found.cue else None)
    if found.fit is Fit.UNFIT:
        text += f" You wrote “{found.edit.text}”, which needs other words around it here."
    if is_guess:
        text += " That text's region or script is not known."
    return Finding(span.start, span.end, Kind.MEMORY, found.chance, text, (fix,), cues)


def _explanation(found: Recollection, cue: str | None) -> str:
    if found.nature is None:
        return "You have corrected this very sentence before."
    times = {1: "once", 2: "twice"}.get(found.times, f"{found.times:,} times")
    where = f", where the source had “{cue}”" if cue else ""
    return f"You have corrected this {times} before{where}."
