"""Entities that a file declares as short, plain text, as Android's strings do for an app's name.

Any other declaration is left where it is, and so gets the file refused.
"""

import re
from collections.abc import Mapping

from apeqe_core.formats.errors import FormatError
from apeqe_core.formats.xml.tree import REFERENCE, resolve

_NAME = r"[A-Za-z_][\w.-]{0,79}"
ENTITY = re.compile(rf"{REFERENCE.pattern}|&(?P<entity>{_NAME});")
_DECLARATION = re.compile(
    rf"""<!--.*?(?:-->|\Z)|<!ENTITY\s++(?P<name>{_NAME})\s++("[^"<%]*+"|'[^'<%]*+')\s*+>""",
    re.DOTALL,
)
MAX_LENGTH = 1_000
MAX_GROWTH = 1_000_000
"""The characters that all of a file's references may stand for."""


def read_entities(text: str, root_start: int) -> tuple[dict[str, str], str]:
    """Their texts by name, and the file's text with nothing left of them but their room."""
    entities: dict[str, str] = {}

    def declare(found: re.Match[str]) -> str:
        if not (name := found["name"]):
            return found[0]
        value = _expanded(found[2][1:-1], entities)
        if value is None:
            return found[0]
        entities.setdefault(name, value)
        return " " * len(found[0])

    head, body = _DECLARATION.sub(declare, text[:root_start]), text[root_start:]
    used = ENTITY.finditer(body) if entities else ()
    if sum(len(entities.get(each["entity"], "")) for each in used) > MAX_GROWTH:
        raise FormatError(f"its XML entities stand for more than {MAX_GROWTH:,} characters")
    return entities, head + masked(body, entities)


def masked(text: str, entities: Mapping[str, str]) -> str:
    """With as many letters in the place of each reference to one of these."""
    if not entities:
        return text
    return ENTITY.sub(lambda m: "x" * len(m[0]) if m["entity"] in entities else m[0], text)


def _expanded(written: str, earlier: Mapping[str, str]) -> str | None:
    """XML reads an entity's text twice, so `&#60;` there would start a tag."""
    found = list(ENTITY.finditer(written[:MAX_LENGTH]))
    if len(written) > MAX_LENGTH or written.count("&") != len(found):
        return None
    for each in found:
        is_markup = each[0][1] == "#" and resolve(each) in "<&"
        if is_markup or (each["entity"] and each["entity"] not in earlier):
            return None
    value = ENTITY.sub(lambda m: earlier[m["entity"]] if m["entity"] else resolve(m), written)
    return value if len(value) <= MAX_LENGTH else None
