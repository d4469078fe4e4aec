"""Finds the header among a table's first rows, and the pairs of columns that it names."""

import re
from collections.abc import Sequence
from dataclasses import replace

from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.table.columns import (
    Columns,
    HeaderError,
    from_header,
    language_of_name,
    read_header,
)
from apeqe_core.languages import base_language

MAX_TITLE_ROWS = 20
_QUALIFIED = (
    re.compile(r"(?P<language>[^\W\d_]+(?:[-_][A-Z]{2})?)[ _:.-]+\(?(?P<topic>\w[\w ]*)\)?"),
    re.compile(r"(?P<topic>\w[\w ]*?)[ _:.(\[-]+(?P<language>[^\W\d_]+(?:[-_][A-Z]{2})?)[)\]]?"),
)
"""As in `German_word` and `Title (de-CH)`."""
_NO_TEXT = re.compile(
    r"\b(?:comments?|notes?|status|state|length|len|count|char(?:acter)?s|words|limit|max|ok|done"
    r"|id|key|url|link|path|file|date|price|approved|reviewer|translator)\b"
)
"""Topics of columns that are kept for each language, and yet hold no translation."""


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    below_data = False
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        titles = read_header(row) if len(row) > 1 else []
        # Further down, "it" and "es" are more likely a translation than two languages.
        plain = any(title.role or (title.language or "").startswith("en") for title in titles)
        if titles and (plain or not below_data):
            return index
        below_data |= sum(bool(cell.strip()) for cell in row) > 1
    return None


def find_pairs(
    rows: Sequence[Sequence[str]], options: ReadOptions
) -> tuple[int, list[Columns]] | None:
    """The header's last row, and its pairs of columns, which all have the same languages.

    A title block such as `Source language | English` may look like a header, so one that names
    too little gives way to a later one.
    """
    views = [_by_topic(row) for row in rows[:MAX_TITLE_ROWS]]
    leading = [next(iter(view.values()), row) for view, row in zip(views, rows, strict=False)]
    error = None
    while (index := find_header(leading)) is not None:
        try:
            pairs = _pairs(views[index], options)
        except HeaderError as found:
            error, leading[index] = error or found, ()
            continue
        has_codes = index + 1 < len(rows) and repeats_languages(rows[index], rows[index + 1])
        return index + has_codes, pairs
    if error:
        raise error
    return None


def repeats_languages(header: Sequence[str], row: Sequence[str]) -> bool:
    """Whether a row goes on with a header, as `en | de` does under `English | German`."""
    above, below = (
        {(title.column, base_language(title.language or "")) for title in read_header(each)}
        for each in (header, row)
    )
    return len(above & below) > 1


def _by_topic(row: Sequence[str]) -> dict[str, list[str]]:
    """For each topic with two columns or more, the header as if it had no other topic."""
    plain = {title.column for title in read_header(row)}
    topics: dict[str, dict[int, str]] = {}
    for column, cell in enumerate(row):
        if column not in plain and (found := _topic_and_language(cell.strip())):
            topics.setdefault(found[0], {})[column] = found[1]
    topics = {topic: each for topic, each in topics.items() if len(set(each.values())) > 1}
    views = {"": list(row)} if plain else {}
    for topic, languages in list(topics.items())[:MAX_TITLE_ROWS]:
        views[topic] = [languages.get(i, "" if i in plain else cell) for i, cell in enumerate(row)]
    return views


def _topic_and_language(title: str) -> tuple[str, str] | None:
    for pattern in _QUALIFIED if len(title) < 60 else ():
        if (found := pattern.fullmatch(title)) and (tag := language_of_name(found["language"])):
            topic = found["topic"].casefold().replace("_", " ")
            return None if _NO_TEXT.search(topic) else (topic, tag)
    return None


def _pairs(views: dict[str, list[str]], options: ReadOptions) -> list[Columns]:
    (topic, header), *others = views.items()
    first = from_header(header, options)._replace(topic=topic)
    alike = replace(options, source_lang=first.languages[0], target_lang=first.languages[1])
    pairs = [first]
    for topic, header in others:
        try:
            pair = from_header(header, alike)
        except HeaderError:
            continue
        if pair.languages == first.languages:
            pairs.append(pair._replace(topic=topic, notes=(), limit=None))
    return pairs
