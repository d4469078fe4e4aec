"""The terms that a translator adds. They have a file of their own, so no client's is rewritten."""

import codecs
import csv
import io
from pathlib import Path

from apeqe_core.formats.errors import FormatError
from apeqe_core.formats.opening import read_bytes
from apeqe_core.glossary.entries import MAX_TERM_LENGTH, GlossaryError, term_text
from apeqe_core.pairs import Languages
from apeqe_core.windows import reachable
from apeqe_core.writing import write_whole

_FORMULA_SIGNS = ("=", "+", "-", "@")


def own_glossary(settings_file: Path, languages: Languages) -> Path:
    """Beside the settings that name it. Each language pair has one."""
    pair = "".join(f".{language}" for language in languages if language)
    return settings_file.with_name(f"{settings_file.stem}-terms{pair}.csv")


def append_term(
    file: Path, languages: Languages, source: str, target: str, forbidden: str = ""
) -> None:
    for term in (source, target, forbidden or target):
        if not term_text(term):
            raise GlossaryError(f"a term needs letters, and {MAX_TERM_LENGTH} characters at most")
    titles = _line(languages.source or "source", languages.target or "target", "forbidden")
    header = codecs.BOM_UTF8 + titles
    try:
        data = read_bytes(file) if reachable(file).exists() else header
    except FormatError as error:
        raise GlossaryError(f"the glossary {file}: {error}") from None
    if not data.startswith(header.rstrip()):
        raise GlossaryError(
            f"the glossary {file} has been saved in another form, so add the term there by hand"
        )
    row = _line(source, target, forbidden)
    if row not in data.splitlines(keepends=True):
        write_whole(file, data.rstrip(b"\r\n") + b"\r\n" + row)


def _line(*cells: str) -> bytes:
    """A space keeps a spreadsheet from running a cell, and is dropped when the file is read."""
    texts = (" ".join(cell.split()) for cell in cells)
    line = io.StringIO()
    csv.writer(line).writerow(" " * text.startswith(_FORMULA_SIGNS) + text for text in texts)
    return line.getvalue().encode(errors="replace")
