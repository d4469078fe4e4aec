"""Plants errors of known kinds in correct German translations."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise

from apeqe_core.reviewer import Passage
from apeqe_core.spans import Edit, Span, apply_edits
from apeqe_core.text.words import word_spans
from training.corpora import Triple, make_triple, words_of

LANGUAGE = "de"

_AUXILIARIES = re.compile(r"\b(?:ist|sind|wird|werden|wurden?|kann|können|muss|darf|soll|hat)\b")
_NEGATION = re.compile(r" nicht\b|\bk(?=eine?[mnrs]?\b)|\bun(?=[a-zäöü]{5})(?!ter)")
_ARTICLES = [
    ["der", "die", "das", "den", "dem", "des"],
    ["ein", "eine", "einen", "einem", "einer"],
    ["dieser", "diese", "dieses", "diesen", "diesem"],
]
_OPPOSITES = [
    pair.split("/")
    for pair in """
    öffnen/schließen hinzufügen/entfernen einblenden/ausblenden aktivieren/deaktivieren
    speichern/löschen importieren/exportieren vergrößern/verkleinern starten/beenden
    erlauben/verbieten annehmen/ablehnen anmelden/abmelden senden/empfangen lesen/schreiben
    links/rechts linken/rechten oben/unten oberen/unteren vor/nach vorher/nachher mit/ohne
    über/unter immer/nie mehr/weniger größer/kleiner erste/letzte ersten/letzten neue/alte
    neuen/alten nächste/vorherige nächsten/vorherigen horizontal/vertikal anfang/ende und/oder
    zeile/spalte zeilen/spalten breite/höhe minimum/maximum eingabe/ausgabe alle/keine wahr/falsch
    innerhalb/außerhalb früher/später gewann/verlor norden/süden osten/westen große/kleine
    """.split()  # noqa: SIM905
]


class Planter:
    """Draws its wrong words from `translations`, so that they suit the text."""

    def __init__(self, translations: Iterable[str], seed: int) -> None:
        self._random = random.Random(seed)
        self._lookalikes: dict[tuple[str, bool, str], list[str]] = defaultdict(list)
        for translation in translations:
            for before, word in pairwise(["", *words_of(translation)]):
                if _has_content(word):
                    self._lookalikes[_slot(before, word)].append(word)
                    self._lookalikes[_slot("*", word)].append(word)
        self._kinds: dict[Callable[[Passage], list[Edit]], int] = {
            self._wrong_words: 8,
            self._opposites: 8,
            self._negations: 6,
            self._untranslated: 2,
            self._omissions: 3,
            self._additions: 1,
            self._wrong_articles: 2,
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
        return [Edit(e.end, e.end, f" und {e.text}") for e in self._strangers(correct.target)]

    def _opposites(self, correct: Passage) -> list[Edit]:
        return _swaps(correct.target, _OPPOSITES)

    def _wrong_articles(self, correct: Passage) -> list[Edit]:
        return _swaps(correct.target, _ARTICLES)

    def _negations(self, correct: Passage) -> list[Edit]:
        dropped = [Edit(*match.span(), "") for match in _NEGATION.finditer(correct.target)]
        verbs = _AUXILIARIES.finditer(correct.target)
        return dropped or [Edit(verb.end(), verb.end(), " nicht") for verb in verbs]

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


def _swaps(text: str, groups: Iterable[list[str]]) -> list[Edit]:
    return [
        Edit(span.start, span.end, _cased(other, span.of(text)))
        for span in word_spans(text)
        for group in groups
        if span.of(text).lower() in group
        for other in group
        if other != span.of(text).lower()
    ]
