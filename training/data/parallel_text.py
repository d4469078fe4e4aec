"""Correct translations from two plain files, or from a TMX or any other bilingual file."""

from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import ReadOptions, open_file
from apeqe_core.reviewer import Passage
from training.data.catalogues import passages_of


def read_parallel_text(path: Path, source_lang: str, target_lang: str) -> list[Passage]:
    """The distinct passages. A `path` that is no file is the stem of `STEM.en` and `STEM.de`."""
    options = ReadOptions(source_lang, target_lang)
    if path.is_file():
        opened = open_file(path, options)
    else:
        opened = open_file(Path(f"{path}.{target_lang}"), options, Path(f"{path}.{source_lang}"))
    pairs = (one.pair for one in opened.document.segments if one.is_checked(True))
    passages = dict.fromkeys(passage for pair in pairs for passage in passages_of(pair))
    if not passages:
        raise ApeqeError(f"{path} holds no translation from {source_lang} to {target_lang}")
    return list(passages)
