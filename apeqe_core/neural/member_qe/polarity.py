"""More doubt where only one side of a sentence is negated."""

import re
from dataclasses import replace

from apeqe_core.neural.estimate import ErrorProbabilities
from apeqe_core.neural.sentence import Sentence
from apeqe_core.spans import Span
from apeqe_core.text.negations import IMPLIED_IN_ENGLISH, IMPLIED_IN_GERMAN, NEGATIONS

_IMPLIED = {
    "de": IMPLIED_IN_GERMAN,
    "fr": re.compile(
        r"\b(?:in(?:valid|correct|acti|compat|compl|connu|disponib|accessib|utilis|suffis|attendu"
        r"|capab|trouvab|défini|chang|terdi)|illisib|illimit|irréversib|désactiv|échec|échou|manqu)",
        re.IGNORECASE,
    ),
}
"""For each target language, words that may hold the source's negation."""


def weigh_negations(
    probabilities: ErrorProbabilities, sentence: Sentence, language: str, odds: float
) -> ErrorProbabilities:
    """Multiplies the odds of a negation that is added, or of the likeliest gap for a lost one."""
    if language not in _IMPLIED:
        return probabilities

    def raised(p: float) -> float:
        return p * odds / (p * odds + 1 - p)

    source, target, negation = sentence.source.view, sentence.target.view, NEGATIONS[language]
    in_source = negation.search(source)
    in_target = [Span(*match.span()) for match in negation.finditer(target)]
    if in_target and not in_source and not IMPLIED_IN_ENGLISH.search(source):
        pairs = zip(sentence.words, probabilities.words, strict=True)
        words = [raised(p) if any(map(word.overlaps, in_target)) else p for word, p in pairs]
        return replace(probabilities, words=words)
    if in_source and not in_target and not _IMPLIED[language].search(target):
        gaps = list(probabilities.gaps)
        likeliest = gaps.index(max(gaps))
        gaps[likeliest] = raised(gaps[likeliest])
        return replace(probabilities, gaps=gaps)
    return probabilities
