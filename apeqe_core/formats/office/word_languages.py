"""The languages of a table that names them only as those for which Word checks its spelling.

Word keeps three for each run, for three groups of scripts, and leaves out the document's default.
"""

import re
from collections import Counter
from collections.abc import Sequence

from apeqe_core.formats.office.parts import attribute, content, first_element
from apeqe_core.formats.office.word_cells import WordCell
from apeqe_core.formats.options import language_tag
from apeqe_core.pairs import Languages

_USUAL = "val"
_SCRIPTS = {
    "eastAsia": re.compile("[\u3040-\u9fff\uac00-\ud7af]"),
    "bidi": re.compile("[\u0590-\u0eff]"),
}


def marked_languages(
    sources: Sequence[WordCell], targets: Sequence[WordCell], styles: str
) -> Languages:
    """The targets' letters have no say, or typing could change the language."""
    default = first_element(content(styles, "docDefaults"), "lang")
    defaults = {name: language_tag(attribute(default, name)) for name in (_USUAL, *_SCRIPTS)}
    of_source, of_target = _marks(sources), _marks(targets)
    if not (of_source or of_target):
        return Languages()
    script = _script("".join(cell.text for cell in sources))
    source = of_source.get(script) or (defaults[script] if script == _USUAL else None)
    chosen = (tag for name, tag in of_target.items() if name == _USUAL or tag != defaults[name])
    others = (tag for tag in (*chosen, defaults[_USUAL], of_target.get("bidi")) if tag != source)
    return Languages(source, next(others, None))


def _marks(cells: Sequence[WordCell]) -> dict[str, str]:
    """For each group of scripts, the language that most cells name first."""
    marks = [next((n for n in c.node.descendants() if n.name == "lang"), None) for c in cells]
    counts = Counter(
        (name, language_tag(attribute(mark, name)))
        for name in (_USUAL, *_SCRIPTS)
        for mark in marks
    )
    return {name: tag for (name, tag), count in counts.items() if tag and 2 * count > len(marks)}


def _script(text: str) -> str:
    letters = sum(map(str.isalpha, text))
    common = (name for name, found in _SCRIPTS.items() if 3 * len(found.findall(text)) > letters)
    return next(common, _USUAL)
