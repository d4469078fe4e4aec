"""The parallel text that comes with the program, on which translators are tested."""

from pathlib import Path

from apeqe_core.languages import likely_subtags
from apeqe_core.reviewer import Passage

_FOLDER = Path(__file__).with_name("test_text")


def has_sample(language: str) -> bool:
    return _file(language) is not None


def bundled_passages(source_lang: str, target_lang: str) -> list[Passage]:
    """Empty unless there is text in both languages."""
    files = _file(source_lang), _file(target_lang)
    sides = [filter(None, file.read_text("utf-8").splitlines()) for file in files if file]
    return [Passage(*texts) for texts in zip(*sides, strict=True)] if all(files) else []


def _file(language: str) -> Path | None:
    """Each is in its language's usual script."""
    wanted = likely_subtags(language)
    path = _FOLDER / f"{wanted.language}.txt"
    is_usual = wanted.script == likely_subtags(wanted.language).script
    return path if is_usual and path in _FOLDER.glob("*.txt") else None
