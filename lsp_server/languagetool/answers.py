"""The JSON that LanguageTool's clients read."""

import html
import re
from collections.abc import Collection
from functools import cache

from babel.localedata import locale_identifiers

from apeqe_core import __version__
from apeqe_core.findings import Finding
from apeqe_core.positions import Encoding, width
from apeqe_core.spans import Span
from lsp_server.checking.checks import Check, Stage
from lsp_server.checking.models import ModelState
from lsp_server.features.display import fix_title, one_line

Json = dict[str, object]

_NOT_YET = "apeqe's model has not checked this segment yet. Return to it in a moment."


@cache
def languages() -> list[Json]:
    """Every language, since the rules work for all, and OmegaT sends no source for others."""
    codes = (name.replace("_", "-") for name in sorted(locale_identifiers()))
    return [{"name": code, "code": code.partition("-")[0], "longCode": code} for code in codes]


def check_result(language: str, check: Check | None, disabled_rules: Collection[str]) -> Json:
    """Without a source there is no `check`, and nothing to say."""
    matches = _matches(check) if check else []
    return {
        "software": {"name": "apeqe", "version": __version__, "apiVersion": "1"},
        "language": {"name": language, "code": language},
        "matches": [match for rule, match in matches if rule not in disabled_rules],
    }


def _matches(check: Check) -> list[tuple[str, Json]]:
    target = check.pair.target
    matches = [
        _match(target, finding, finding.kind, _message(finding, target))
        for finding in check.shown.review.findings
    ]
    model = check.request.slot
    is_coming = model.state in (ModelState.LOADING, ModelState.READY) and not check.failure
    if check.shown.stage < (Stage.UNDERLINES if is_coming else Stage.RULES):
        matches.insert(0, _match(target, Span(0, 0), "pending", _NOT_YET))
    return matches


def _message(finding: Finding, target: str) -> str:
    """OmegaT shows no replacements, so they go into the message."""
    fixes = " · ".join(fix_title(fix, target) for fix in finding.suggestions)
    return one_line(finding.message) + (f" — {fixes}" if fixes else "")


def _match(target: str, place: Span, kind: str, message: str) -> tuple[str, Json]:
    rule = f"APEQE_{kind.upper()}"
    place = _visible(target, place)
    return rule, {
        "message": html.escape(message),
        "offset": width(target[: place.start], Encoding.UTF16),
        "length": width(place.of(target), Encoding.UTF16),
        "replacements": [],
        "rule": {"id": rule, "description": f"apeqe: {kind}"},
    }


def _visible(target: str, place: Span) -> Span:
    """An empty span cannot be underlined, so it becomes the word after it, or the last one."""
    if place.start < place.end:
        return place
    words = [Span(*word.span()) for word in re.finditer(r"\S+", target)]
    return next((word for word in words if word.end > place.start), words[-1])
