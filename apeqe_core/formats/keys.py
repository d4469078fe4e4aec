"""Sources that are look-up keys (`menu.save_as`), with which no translation can be compared."""

import re
from collections.abc import Sequence
from dataclasses import replace

from apeqe_core.formats.segments import Segment
from apeqe_core.formats.units import SkipReason

_WORD = re.compile(r"[A-Za-z][\w.:-]{0,200}", re.ASCII)
_DOTTED = re.compile(r"[A-Za-z][\w-]+(?:\.[\w-]+)*\.[\w-]{2,}", re.ASCII)
# In one case only: "Sa_ve" is a word with an accelerator.
_UNDERSCORED = re.compile(r"[a-z][a-z0-9]+(?:_[a-z0-9]+)+|[A-Z][A-Z0-9]+(?:_[A-Z0-9]+)+")


def looks_like_key(text: str) -> bool:
    return len(text) <= 200 and bool(_DOTTED.fullmatch(text) or _UNDERSCORED.fullmatch(text))


def uses_keys(segments: Sequence[Segment]) -> bool:
    """Whether most sources of a file are keys. Then its one-word sources are keys as well."""
    return 2 * sum(looks_like_key(each.pair.source) for each in segments) > len(segments)


def mark_key(segment: Segment, file_uses_keys: bool) -> Segment:
    source = segment.pair.source
    if file_uses_keys:
        is_key = bool(_WORD.fullmatch(source))
    else:
        # Among real sources, `node.js` and `read_only` are more likely text.
        is_key = "." in source and source.count(".") + source.count("_") > 1
        is_key = is_key and looks_like_key(source)
    if is_key and segment.is_checked(include_all=True):
        return replace(segment, skip_reason=SkipReason.KEY)
    return segment
