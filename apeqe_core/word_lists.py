"""Files of rightly spelt words, such as Word's CUSTOM.DIC."""

import unicodedata
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import FormatError
from apeqe_core.formats.encodings import decode

_MAX_BYTES = 20 * 2**20


def read_words(path: Path) -> list[str]:
    """One entry a line. `#` starts a comment, and `/` Hunspell's flags."""
    try:
        if path.exists() and not (path.is_file() and path.stat().st_size <= _MAX_BYTES):
            raise FormatError("is not a file of up to 20 MB")
        text = unicodedata.normalize("NFC", decode(path.read_bytes()).text)
    except OSError as error:
        raise ApeqeError(f"the word list {path}: cannot be read: {error.strerror}") from None
    except FormatError as error:
        raise ApeqeError(f"the word list {path}: {error}") from None
    lines = (line for line in text.lstrip("\ufeff").splitlines() if not line.startswith("#"))
    return [word for line in lines for word in line.partition("/")[0].split()]
