"""What the tests of this machine's hardware have found, so that each runs only once."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from apeqe_core import __version__
from apeqe_core.paths import user_dir
from apeqe_core.records import parse_record
from apeqe_core.writing import write_whole

_VERSION = 1


@dataclass(frozen=True)
class Verdict:
    has_passed: bool
    reason: str
    unfinished: int = 0
    """How often the test has begun and never ended. Until it ends there is no result."""


@dataclass(frozen=True)
class _Stored:
    apeqe_devices: int
    verdicts: dict[str, dict[str, Verdict]]
    """By set-up, and then by what was tested."""


def verdicts_file() -> Path:
    return user_dir() / "devices.json"


def recall(hardware: str) -> dict[str, Verdict]:
    """By what was tested on it."""
    return (_read() or {}).get(_set_up(hardware), {})


def remember(hardware: str, subject: str, verdict: Verdict | None) -> None:
    """None forgets. A file that cannot be written costs only the time to test again."""
    if (verdicts := _read()) is None:
        return
    own = verdicts.setdefault(_set_up(hardware), {})
    own.pop(subject, None)
    if verdict:
        own[subject] = verdict
    with suppress(OSError):
        verdicts_file().parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(asdict(_Stored(_VERSION, verdicts)), indent=2)
        write_whole(verdicts_file(), text.encode())


def _set_up(hardware: str) -> str:
    threads = torch.get_num_threads()
    return f"{hardware}, {threads} threads, PyTorch {torch.__version__}, apeqe {__version__}"


def _read() -> dict[str, dict[str, Verdict]] | None:
    """None if the file is a newer apeqe's. A damaged one is as good as none."""
    try:
        data = json.loads(verdicts_file().read_bytes())
        return None if data["apeqe_devices"] > _VERSION else parse_record(_Stored, data).verdicts
    except (OSError, ValueError, LookupError, TypeError):
        return {}
