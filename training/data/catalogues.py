"""Correct translations from software's compiled gettext catalogues."""

import struct
from pathlib import Path

from babel.messages.mofile import read_mo

from apeqe_core.errors import ApeqeError
from apeqe_core.languages import base_language
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import Passage
from apeqe_core.text.choices import ChoiceError
from apeqe_core.text.messages import read_pair
from apeqe_core.text.passages import find_excerpts


def read_catalogues(folder: Path, source_lang: str, target_lang: str) -> list[Passage]:
    """The distinct passages in the `.mo` files below `folder`, as a model gets them in a check.

    Those in another language's `LC_MESSAGES` are left out.
    """
    passages: dict[Passage, None] = {}
    for path in sorted(folder.rglob("*.mo")):
        locale = path.parents[1].name if path.parent.name == "LC_MESSAGES" else target_lang
        if base_language(locale.replace("_", "-")) != base_language(target_lang):
            continue
        try:
            with path.open("rb") as file:
                entries = list(read_mo(file))
        except (OSError, ValueError, struct.error) as error:
            raise ApeqeError(f"cannot read the catalogue {path}: {error}") from error
        for entry in entries:
            if entry.id and isinstance(entry.id, str) and isinstance(entry.string, str):
                pair = Pair(entry.id, entry.string, source_lang, target_lang)
                passages |= dict.fromkeys(passages_of(pair))
    if not passages:
        raise ApeqeError(f"there is no translation in any .mo file below {folder}")
    return list(passages)


def passages_of(pair: Pair) -> list[Passage]:
    try:
        return [found.passage for message in read_pair(pair) for found in find_excerpts(message)]
    except ChoiceError:
        return []
