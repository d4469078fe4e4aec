"""Correct translations from a manual in HTML whose paragraphs have the same ids in each language.

LibreOffice's help is one.
"""

from html.parser import HTMLParser
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.languages import base_language
from apeqe_core.pairs import Pair
from apeqe_core.reviewer import Passage
from training.data.catalogues import passages_of

_FEWEST_WORDS = 5
"""Shorter paragraphs are labels and table cells, which catalogues have in plenty."""
_MOST_WORDS = 35
_HOUSE_STYLE = str.maketrans({"–": "-", "…": "", "„": '"', "“": '"', "”": '"'})
"""One side's typography would otherwise count as an error in every machine translation."""


def read_manual(folder: Path, source_lang: str, target_lang: str) -> list[Passage]:
    """The distinct sentences. `folder` has a folder of pages for each language."""
    sources, targets = (_language_folder(folder, one) for one in (source_lang, target_lang))
    passages: dict[Passage, None] = {}
    for page in sorted(targets.rglob("*.html")):
        original = sources / page.relative_to(targets)
        originals = _paragraphs(original) if original.is_file() else {}
        for name, target in _paragraphs(page).items():
            if name in originals:
                pair = Pair(originals[name], target, source_lang, target_lang)
                passages |= dict.fromkeys(filter(_is_translated_sentence, passages_of(pair)))
    if not passages:
        raise ApeqeError(f"no paragraph below {targets} has an original below {sources}")
    return list(passages)


def _language_folder(folder: Path, language: str) -> Path:
    for child in sorted(folder.iterdir()):
        if child.is_dir() and base_language(child.name) == base_language(language):
            return child
    raise ApeqeError(f"{folder} has no folder for the language {language}")


def _is_translated_sentence(passage: Passage) -> bool:
    fits = _FEWEST_WORDS <= len(passage.source.split()) <= _MOST_WORDS
    return fits and passage.source != passage.target


def _paragraphs(page: Path) -> dict[str, str]:
    parser = _Paragraphs()
    try:
        parser.feed(page.read_text(encoding="utf-8"))
    except UnicodeDecodeError as error:
        raise ApeqeError(f"{page} is not UTF-8") from error
    return parser.found


class _Paragraphs(HTMLParser):
    """Leaves out those with a picture, a line break or a variant for each operating system."""

    def __init__(self) -> None:
        super().__init__()
        self.found: dict[str, str] = {}
        self._name: str | None = None
        self._parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "p":
            self._name, self._parts = dict(attrs).get("id"), []
        elif tag in ("img", "br") or "hidden" in dict(attrs):
            self._name = None

    def handle_data(self, data: str) -> None:
        self._parts.append(data)

    def handle_endtag(self, tag: str) -> None:
        if tag == "p" and self._name:
            self.found[self._name] = " ".join("".join(self._parts).translate(_HOUSE_STYLE).split())
            self._name = None
