"""Users' text, made fit to be shown by an editor as text and nothing else."""

import re
from collections.abc import Sequence

from apeqe_core.findings import Finding
from apeqe_core.pairs import InlineTag
from apeqe_core.spans import OBJECT, Edit

_LONGEST_QUOTE = 60
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")


def readable(text: str, tags: Sequence[InlineTag] = ()) -> str:
    """With each tag's label in its place, and no character that could steer a terminal."""
    labels = (tag.label for tag in tags)
    text = re.sub(OBJECT, lambda _: next(labels, "◆"), text)
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return readable(text).replace("\n", "↵")


def fenced(text: str) -> str:
    """A Markdown code block that nothing in `text` can end."""
    longest = max((len(run) for run in re.findall("`+", text)), default=0)
    fence = "`" * max(longest + 1, 3)
    return f"{fence}text\n{text}\n{fence}"


def dismissal_title(finding: Finding, target: str) -> str:
    words = finding.of(target).replace(OBJECT, "").strip()
    if words and len(words) <= _LONGEST_QUOTE:
        return f"Dismiss the finding on “{one_line(words)}”"
    return f"Dismiss: {one_line(finding.message)}"


def fix_title(fix: Edit, target: str) -> str:
    old, new = (one_line(text.replace(OBJECT, "")) for text in (fix.of(target), fix.text))
    if not old:
        return f"Insert “{new.strip() or new}”"
    if not new:
        return f"Remove “{old.strip() or old}”"
    return f"Change “{old}” to “{new}”"
