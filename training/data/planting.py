"""Plants errors of known kinds in correct German or French translations."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise

from apeqe_core.errors import ApeqeError
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Edit, Span, apply_edits
from apeqe_core.text.words import word_spans
from training.data.corpora import Triple, make_triple, words_of
from training.data.wrong_words import LEXICONS

LANGUAGE = "de"
"""The default."""
_LAST_CLAUSE = re.compile(r",(?: [\w-]+){3,9}(?=[.!?:]?$)")
_NAME = re.compile(r"(?<=\w )[A-Z][A-Za-z]+\b")


class Planter:
    """Draws its wrong words from `translations`, so that they suit the text."""

    def __init__(self, translations: Iterable[str], seed: int, language: str = LANGUAGE) -> None:
        if language not in LEXICONS:
            raise ApeqeError(
                f"errors can be planted in {' and '.join(LEXICONS)}, not in {language}"
            )
        self._lexicon = LEXICONS[language]
        self._random = random.Random(seed)
        self._lookalikes: dict[tuple[str, bool, str], list[str]] = defaultdict(list)
        self._clauses: list[str] = []
        self._names: list[str] = []
        for translation in translations:
            self._clauses += _LAST_CLAUSE.findall(translation)
            for before, word in pairwise(["", *words_of(translation)]):
                if _has_content(word):
                    self._lookalikes[_slot(before, word)].append(word)
                    self._lookalikes[_slot("*", word)].append(word)
        self._kinds: dict[Callable[[Passage], list[Edit]], int] = {
            self._wrong_words: 8,
            self._opposites: 8,
            self._negations: 6,
            self._untranslated: 2,
            self._omissions: 4,
            self._additions: 1,
            self._wrong_articles: 2,
            self._lost_clauses: 4,
            self._added_clauses: 1,
            self._wrong_names: 4,
            self._unfinished: 1,
        }

    def plant(self, correct: Passage) -> Triple | None:
        """A triple whose MT has one error, or None if the text has no place for any."""
        options = [
            (edits, share) for kind, share in self._kinds.items() if (edits := kind(correct))
        ]
        if not options:
            return None
        [edits] = self._random.choices(*zip(*options, strict=True))
        wrong = apply_edits(correct.target, [self._random.choice(edits)])
        return make_triple(correct.source, wrong, correct.target)

    def _strangers(self, text: str) -> list[Edit]:
        """For each content word, an unrelated one that reads well in its place."""
        edits = []
        for before, span in pairwise([Span(0, 0), *word_spans(text)]):
            word = span.of(text)
            pool = self._lookalikes[_slot(before.of(text), word)]
            pool = pool if len(pool) > 10 else self._lookalikes[_slot("*", word)]
            if _has_content(word) and pool:
                other = self._random.choice(pool)
                if other[:4].lower() not in text.lower():
                    edits.append(Edit(span.start, span.end, other))
        return edits

    def _wrong_words(self, correct: Passage) -> list[Edit]:
        return self._strangers(correct.target)

    def _additions(self, correct: Passage) -> list[Edit]:
        joint, strangers = self._lexicon.conjunction, self._strangers(correct.target)
        return [Edit(one.end, one.end, f" {joint} {one.text}") for one in strangers]

    def _lost_clauses(self, correct: Passage) -> list[Edit]:
        return [Edit(*clause.span(), "") for clause in _LAST_CLAUSE.finditer(correct.target)]

    def _added_clauses(self, correct: Passage) -> list[Edit]:
        end = len(correct.target.rstrip(".!?:"))
        has_room = self._clauses and correct.target.count(" ") > 1
        return [Edit(end, end, self._random.choice(self._clauses))] if has_room else []

    def _wrong_names(self, correct: Passage) -> list[Edit]:
        """A name is a capitalised word that both sides have. It gives way to one seen earlier."""
        names, text = _NAME.findall(correct.source), correct.target
        spans = [span for span in word_spans(text) if span.of(text) in names]
        other = self._random.choice(self._names) if self._names else text
        self._names += {span.of(text): None for span in spans if span.of(text) not in self._names}
        return [Edit(span.start, span.end, other) for span in spans if other not in text]

    def _unfinished(self, correct: Passage) -> list[Edit]:
        """The source itself, where its translation has little in common with it."""
        english = {span.of(correct.source).lower() for span in _content_spans(correct.source)}
        differs = sum(word not in correct.target.lower() for word in english) > 1
        return [Edit(0, len(correct.target), correct.source)] if differs else []

    def _opposites(self, correct: Passage) -> list[Edit]:
        return _swaps(correct.target, self._lexicon.opposites)

    def _wrong_articles(self, correct: Passage) -> list[Edit]:
        return _swaps(correct.target, self._lexicon.articles)

    def _negations(self, correct: Passage) -> list[Edit]:
        negations = self._lexicon.negation.finditer(correct.target)
        verbs = self._lexicon.auxiliary.finditer(correct.target)
        dropped = [Edit(*match.span(), "".join(match.groups(""))) for match in negations]
        return dropped or [Edit(*verb.span(), verb.expand(self._lexicon.negated)) for verb in verbs]

    def _untranslated(self, correct: Passage) -> list[Edit]:
        """Puts a source word in place of the target word at about the same point."""
        source, target = correct.source, correct.target
        english = [
            s for s in _content_spans(source) if s.of(source)[:4].lower() not in target.lower()
        ]
        edits = []
        for span in _content_spans(target) if english else []:
            point = span.start * len(source) / len(target)
            _, nearest = min((abs(other.start - point), other) for other in english)
            edits.append(Edit(span.start, span.end, _cased(nearest.of(source), span.of(target))))
        return edits

    def _omissions(self, correct: Passage) -> list[Edit]:
        text, spans = correct.target, word_spans(correct.target)
        count = self._random.randint(1, max(len(spans) // 3, 1))
        return [
            Edit(before.end, last.end, "")
            for before, last in zip(spans, spans[count:], strict=False)
            if len(spans) > 2 and _has_content(last.of(text))
        ]


def _has_content(word: str) -> bool:
    return len(word) > 4 and word.isalpha()


def _content_spans(text: str) -> list[Span]:
    return [span for span in word_spans(text) if _has_content(span.of(text))]


def _slot(before: str, word: str) -> tuple[str, bool, str]:
    return before, word[0].isupper(), word[-2:]


def _cased(word: str, like: str) -> str:
    return word.capitalize() if like[0].isupper() else word.lower()


def _swaps(text: str, listed: str) -> list[Edit]:
    groups = [group.split("/") for group in listed.split()]
    return [
        Edit(span.start, span.end, _cased(other, span.of(text)))
        for span in word_spans(text)
        for group in groups
        if span.of(text).lower() in group
        for other in group
        if other != span.of(text).lower()
    ]
