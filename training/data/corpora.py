"""Triples of source, MT and post-edit, read from WMT's line-by-line files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, zip_longest
from pathlib import Path

from sacremoses import MosesDetokenizer, MosesTokenizer

from apeqe_core.alignment import Tags, tag
from apeqe_core.errors import ApeqeError
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Span
from apeqe_core.text.words import word_spans


@dataclass(frozen=True, slots=True)
class Triple:
    """Running text, as users have it. The corpus's tags are carried over by character offset."""

    source: str
    mt: str
    pe: str
    """Empty in a corpus that has tags alone."""
    tokens: tuple[Span, ...]
    """Where the tagged tokens lie in `mt`."""
    tags: Tags

    @property
    def passage(self) -> Passage:
        return Passage(self.source, self.mt)

    def bad_tokens(self) -> list[Span]:
        return list(compress(self.tokens, self.tags.words))

    def bad_gaps(self) -> list[Span]:
        return list(compress(gaps_between(self.tokens, len(self.mt)), self.tags.gaps))


def gaps_between(words: Sequence[Span], length: int) -> list[Span]:
    """The stretches before, between and after the words of a text of that length."""
    ends = [0, *(word.end for word in words)]
    starts = [*(word.start for word in words), length]
    return [Span(end, start) for end, start in zip(ends, starts, strict=True)]


def make_triple(source: str, mt: str, pe: str) -> Triple:
    """For running text, which has no tags of its own: they come from the aligner."""
    return Triple(source, mt, pe, tuple(word_spans(mt)), tag(words_of(mt), words_of(pe)))


def as_tokens(triple: Triple, output: str) -> tuple[Triple, str]:
    """A triple and a post-edit of it, cut into tokens alike. Tokenised ones stay as they are."""
    if [token.of(triple.mt) for token in triple.tokens] == triple.mt.split():
        return triple, output
    mt, pe, output = (" ".join(words_of(text)) for text in (triple.mt, triple.pe, output))
    return make_triple(triple.source, mt, pe), output


def words_of(text: str) -> list[str]:
    return [span.of(text) for span in word_spans(text)]


def read_triples(
    stem: Path,
    source_lang: str,
    target_lang: str,
    needs_post_edits: bool = True,
    stays_tokenised: bool = False,
) -> list[Triple]:
    """Reads Moses-tokenised `stem.src`, `.mt`, `.pe` and, if it is there, `.tags`."""
    paths = {part: Path(f"{stem}.{part}") for part in ("src", "mt", "pe", "tags")}
    if not paths["tags"].exists():
        del paths["tags"]
    elif not needs_post_edits and not paths["pe"].exists():
        del paths["pe"]
    lines = {part: _read_lines(path) for part, path in paths.items()}
    for part, path in paths.items():
        if len(lines[part]) != len(lines["src"]):
            raise ApeqeError(
                f"{path} has {len(lines[part])} lines, but {paths['src']} has {len(lines['src'])}"
            )
    source_side, target_side = (
        " ".join if stays_tokenised else partial(MosesDetokenizer(one).detokenize, unescape=False)
        for one in (source_lang, target_lang)
    )
    triples = []
    for index, (source, mt) in enumerate(zip(lines["src"], lines["mt"], strict=True)):
        pe = lines["pe"][index] if "pe" in lines else []
        if "tags" in lines:
            tags = _parse_tags(lines["tags"][index], len(mt), f"{paths['tags']}:{index + 1}")
        else:
            tags = tag(mt, pe)
        text = target_side(mt)
        tokens = _locate(mt, text, f"{paths['mt']}:{index + 1}")
        triples.append(Triple(source_side(source), text, target_side(pe), tokens, tags))
    return triples


def tokenised(triples: Sequence[Triple], source_lang: str, target_lang: str) -> list[Triple]:
    """Triples of running text, as WMT's files would have them."""
    source_side, target_side = (
        partial(MosesTokenizer(one).tokenize, escape=False, return_str=True)
        for one in (source_lang, target_lang)
    )
    return [
        make_triple(source_side(t.source), target_side(t.mt), target_side(t.pe)) for t in triples
    ]


def recased(triples: Sequence[Triple], originals: Sequence[Triple], stem: Path) -> list[Triple]:
    """The truecased `triples` of the corpus `stem`, with the source and MT of `originals`."""
    restored = []
    for number, (own, original) in enumerate(zip_longest(triples, originals), 1):
        if not own or not original or _caseless(own) != _caseless(original):
            raise ApeqeError(f"{stem}.mt:{number}: more than case differs from the original corpus")
        pe = own.pe[:1].upper() + own.pe[1:] if original.mt[0].isupper() else own.pe
        restored.append(replace(own, source=original.source, mt=original.mt, pe=pe))
    return restored


def _caseless(triple: Triple) -> tuple[str, str, int]:
    return triple.source.lower(), triple.mt.lower(), len(triple.mt)


def _read_lines(path: Path) -> list[list[str]]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ApeqeError(f"cannot read {path}: {error.strerror}") from error
    lines = []
    for number, line in enumerate(data.splitlines(), 1):
        try:
            lines.append(line.decode("utf-8-sig").split())
        except UnicodeDecodeError as error:
            raise ApeqeError(f"{path}:{number}: the line is not UTF-8") from error
        if not lines[-1]:
            raise ApeqeError(f"{path}:{number}: the line is empty")
    if not lines:
        raise ApeqeError(f"{path} is empty")
    return lines


def _parse_tags(labels: Sequence[str], words: int, where: str) -> Tags:
    if unknown := set(labels) - {"OK", "BAD"}:
        raise ApeqeError(f"{where}: {min(unknown)!r} is neither OK nor BAD")
    is_bad = tuple(label == "BAD" for label in labels)
    if len(labels) == words:
        return Tags(is_bad, (False,) * (words + 1))
    if len(labels) != 2 * words + 1:
        raise ApeqeError(
            f"{where}: {words} words need {words} tags, or {2 * words + 1} with the gaps, "
            f"not {len(labels)}"
        )
    return Tags(is_bad[1::2], is_bad[::2])


def _locate(tokens: Sequence[str], text: str, where: str) -> tuple[Span, ...]:
    spans = []
    end = 0
    for token in tokens:
        start = text.find(token, end)
        if start < 0:
            raise ApeqeError(f"{where}: the token {token!r} is lost in detokenising")
        end = start + len(token)
        spans.append(Span(start, end))
    return tuple(spans)
