"""Translations whose errors are marked as spans, and not mended: Bio-MQM's JSON Lines."""

import json
import re
from pathlib import Path
from typing import Any

from apeqe_core.alignment import Tags
from apeqe_core.errors import ApeqeError
from apeqe_core.spans import Span
from apeqe_core.text.words import word_spans
from training.data.corpora import Triple

_HAN_OR_OTHER = re.compile("[\u3400-\u9fff]|[^\u3400-\u9fff]+")


def read_annotations(path: Path) -> list[Triple]:
    """A word is BAD if an error covers a part of it. A neutral remark is no error."""
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise ApeqeError(f"cannot read {path}: {error.strerror}") from error
    if not lines:
        raise ApeqeError(f"{path} is empty")
    triples = []
    for number, line in enumerate(lines, 1):
        try:
            triples.append(_triple(json.loads(line)))
        except KeyError as error:
            raise ApeqeError(f"{path}:{number}: {error} is missing") from error
        except (ValueError, TypeError, AttributeError) as error:
            raise ApeqeError(f"{path}:{number}: {error}") from error
    return triples


def _triple(row: dict[str, Any]) -> Triple:
    source, target = row["source"], row["target"]
    if not (source.strip() and target.strip()):
        raise ValueError("the source or the target is empty")
    errors = [Span(e["start"], e["end"]) for e in row["errors"] if e.get("severity") != "neutral"]
    if not all(0 <= error.start <= error.end <= len(target) for error in errors):
        raise ValueError("an error lies outside the target")
    tokens = tuple(
        Span(*part.span())
        for word in word_spans(target)
        for part in _HAN_OR_OTHER.finditer(target, word.start, word.end)
    )
    bad = tuple(any(map(token.overlaps, errors)) for token in tokens)
    return Triple(source, target, "", tokens, Tags(bad, (False,) * (len(tokens) + 1)))
