"""The parts of a text that are not language."""

from dataclasses import dataclass
from enum import Enum, auto

from apeqe_core.spans import Span


class Role(Enum):
    TAG = auto()
    """An inline tag of the file's format."""
    MARKUP = auto()
    """An HTML or XML tag written as text."""
    PLACEHOLDER = auto()
    VERBATIM = auto()
    """An address, a path, code, a comment or a style sheet."""
    ACCELERATOR = auto()
    ESCAPE = auto()
    """A character written indirectly, such as `&nbsp;` or `%%`, or one that cannot be seen."""
    SYNTAX = auto()
    """The frame of a plural or select message, with the branches that are not being read."""


@dataclass(frozen=True, slots=True)
class Protected(Span):
    """A stretch that the model neither sees nor changes."""

    role: Role
    reads_as: str = ""
    """What the model sees there: nothing, a space, `OBJECT`, or the character that is meant."""
    key: str = ""
    """Equal for the same tag or placeholder in the source and in the target."""
    label: str = ""
    """Its name in a message."""
    holds: tuple["Protected", ...] = ()
    """The tags and placeholders inside it, as in `<a href="%s">`."""
