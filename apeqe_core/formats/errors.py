"""What can go wrong with a bilingual file."""

import unicodedata

from apeqe_core.errors import ApeqeError


class FormatError(ApeqeError):
    """A file cannot be read at all."""


class UnknownFormatError(FormatError):
    """A file is not in any bilingual format."""


class EditError(ApeqeError):
    """A change cannot be written into its file."""


class SaveError(ApeqeError):
    """A file was not written, and is as it was."""


class ChangedOnDiskError(SaveError):
    """Another program changed the file after it was read."""


def cannot_hold(holder: str, character: str) -> EditError:
    """Names a character that a charset or a format has no way to write."""
    code = f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()
    shown = f"{character} ({code})" if character.isprintable() else code
    return EditError(f"{holder} cannot hold the character {shown}")
