"""`auto` takes an accelerator only once a model has given the CPU's answers on it, and sooner."""

import logging
import time
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import torch

from apeqe_core.findings import Review
from apeqe_core.neural.runtime.devices import (
    accelerator,
    choose_device,
    describe_failure,
    device_name,
    inference_dtype,
    integer_verdict,
    is_out_of_memory,
    release,
)
from apeqe_core.neural.runtime.verdicts import Verdict, recall, remember
from apeqe_core.reviewer import Device, Passage, Reviewer, ReviewOptions

_WARM_UP = (
    Passage("Close the lid.", "Öffnen Sie den Deckel."),
    Passage("The drive is full.", "Die Fahrt ist voll."),
    Passage("She paid the bill at the end of the week.", "Sie bezahlte den Schnabel am Ende."),
)
_TIMED = (
    Passage("Save the file.", "Sparen Sie die Datei."),
    Passage("The dog is asleep.", "Die Katze schläft."),
    Passage("The train leaves at noon.", "Der Zug fährt am Mittag ab."),
    Passage("He bought a red car in the city last year.", "Er kaufte ein blaues Auto in Berlin."),
)
"""For a model of any pair: its arithmetic is compared, and not its judgement."""
_TOLERANCE = 0.1
"""Of a score or a risk. The CPU's integers and a GPU's floats round differently."""
_MOST_UNFINISHED = 2
"""A driver can take the whole process down. But so can a user, so one loss is forgiven."""

_log = logging.getLogger("apeqe")


class Load(Protocol):
    def __call__(self, device: Device, reference: bool = False) -> Reviewer: ...


class _Run(NamedTuple):
    reviews: list[Review]
    seconds: float


def proven_device(name: str, load: Load) -> Device:
    """Where the model of this name is to run. Raises what loading it on the CPU raises."""
    if (device := accelerator()) is None:
        return Device.CPU
    hardware = device_name(device)
    verdict = recall(hardware).get(name)
    if verdict is None or 0 < verdict.unfinished < _MOST_UNFINISHED:
        expected = _run(load(Device.CPU))
        losses = verdict.unfinished if verdict else 0
        remember(hardware, name, Verdict(False, "its test never ended", losses + 1))
        lasting = None
        try:
            verdict = lasting = _judge(_run(load(device)), expected, load)
        except Exception as error:
            verdict = Verdict(False, describe_failure(error))
            _log.warning(
                "The GPU failed its test (%s), so %s runs on the CPU.", verdict.reason, name
            )
            # Another program may hold the memory only for now.
            lasting = None if is_out_of_memory(error.__cause__ or error) else verdict
        finally:
            remember(hardware, name, lasting)
        release(device)
    return device if verdict.has_passed else Device.CPU


def explain_choice(wanted: Device) -> str:
    dtype = str(inference_dtype(torch.device("cpu"))).removeprefix("torch.")
    cpu = f"{device_name(Device.CPU)} in {dtype}, as {integer_verdict().reason}"
    if wanted is not Device.AUTO:
        choose_device(wanted)
        return f"{cpu if wanted is Device.CPU else device_name(wanted)}; the settings ask for it"
    if (device := accelerator()) is None:
        return f"{cpu}; PyTorch sees no GPU"
    hardware = device_name(device)
    results = "; ".join(
        f"{'used' if verdict.has_passed else 'not used'} for {name}: {verdict.reason}"
        for name, verdict in recall(hardware).items()
    )
    return f"{hardware}, {results or 'to be tested when a model is loaded'}; or else {cpu}"


def _run(model: Reviewer) -> _Run:
    """Some alone, as in an editor, and some in a batch."""

    def review(passages: Sequence[Passage]) -> list[Review]:
        options = ReviewOptions()
        return model.review(passages[:1], options) + model.review(passages[1:], options)

    first, start = review(_WARM_UP), time.perf_counter()
    return _Run(first + review(_TIMED), time.perf_counter() - start)


def _judge(found: _Run, expected: _Run, load: Load) -> Verdict:
    """Where the two differ, it may be the CPU's integers that are off. Its floats then decide."""
    if not (
        _agree(found.reviews, expected.reviews)
        or _agree(found.reviews, _run(load(Device.CPU, reference=True)).reviews)
    ):
        return Verdict(False, "its answers differ from the CPU's")
    speed = expected.seconds / found.seconds
    return Verdict(speed > 1, f"it is {speed:.1f} times as fast as the CPU")


def _agree(found: Sequence[Review], expected: Sequence[Review]) -> bool:
    """A finding or a suggestion that lies on a threshold may fall either way."""
    if not all(
        abs(one.score - other.score) <= _TOLERANCE and abs(one.risk - other.risk) <= _TOLERANCE
        for one, other in zip(found, expected, strict=True)
    ):
        return False
    return all(
        len(one ^ other) <= max(2, len(one | other) // 2)
        for one, other in zip(_claims(found), _claims(expected), strict=True)
    )


def _claims(reviews: Sequence[Review]) -> tuple[set[object], set[object]]:
    """What is underlined, and what is suggested."""
    findings = [(n, finding) for n, review in enumerate(reviews) for finding in review.findings]
    return (
        {(n, finding.start, finding.end) for n, finding in findings},
        {(n, fix.start, fix.end, fix.text) for n, one in findings for fix in one.suggestions},
    )
