"""The forms of German words, and where compounds divide.

Rules say which forms a word might have, and the word list says which of them exist.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from apeqe_core.morphology.lexicon import lemma, word_set

ADJECTIVE_ENDINGS = ("e", "en", "er", "es", "em")
_PARTICLES = word_set(
    "ab an auf aus bei bereit dar durch ein fehl fern fest fort frei her heran heraus herunter "
    "hervor hin hinzu hoch los mit nach nieder statt teil um unter über vor voraus weg weiter "
    "wieder wiederher zu zurück zusammen zwischen"
)
PARTICLES = sorted(_PARTICLES, key=lambda particle: (-len(particle), particle))
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu", "aa": "ä"}
_LAST_BACK_VOWEL = re.compile(r"(au|aa|[aou])(?=[^aou]*$)", re.IGNORECASE)
_LAST_VOWEL = re.compile(r"(?:ei|ie|au|[aeiouäöü])(?=[^aeiouäöü]*$)")
_NOUN_ENDINGS = ("e", "en", "n", "er", "ern", "s", "es", "ns", "ien", "nen", "se", "sen", "ses")
_FOREIGN_ENDING = re.compile(r"(?:um|us|on|is|[aoe])$")
_ODD_STEMS = {
    "nehm": ("nimm", "nomm"),
    "zieh": ("zog",),
    "geh": ("gang",),
    "steh": ("stand",),
    "schneid": ("schnitt",),
    "greif": ("griff",),
    "schließ": ("schloss",),
    "tret": ("trit",),
    "bring": ("brach",),
    "denk": ("dach",),
    "sitz": ("sess",),
}
_SHORTEST_PART = 3


def known(word: str) -> str | None:
    """The lemma of the word as a noun, or else as it is in lower case."""
    return lemma(word.capitalize(), "de") or lemma(word.lower(), "de")


@lru_cache(maxsize=4096)
def noun_forms(noun: str) -> tuple[str, ...]:
    """The noun itself comes first. An unknown compound inflects as its last part does."""
    if lemma(noun, "de") is None:
        for modifier, head in compound_splits(noun):
            if len(head) > _SHORTEST_PART and lemma(head.capitalize(), "de"):
                return tuple(modifier + form.lower() for form in noun_forms(head.capitalize()))
        is_foreign = noun.isupper() or not noun.endswith(("e", "ung", "heit", "keit", "ion"))
        return (noun, noun + ("s" if is_foreign else "n" if noun.endswith("e") else "en"))
    stems = {noun, _with_umlaut(noun), _FOREIGN_ENDING.sub("", noun)}
    guesses = [stem + ending for stem in sorted(stems) for ending in ("", *_NOUN_ENDINGS)]
    guesses += [re.sub("[ei]x$", "izes", noun), re.sub("us$", "i", noun), noun + "ta"]
    base = lemma(noun, "de")
    # The list gives "Indizes" to "Indiz", and "Daten" to "Datum" though it has no singular.
    forms = (
        guess
        for guess in guesses
        if (lemma(guess, "de") == base or guess.endswith("izes"))
        and (base == noun or guess == noun + "n")
    )
    return tuple(dict.fromkeys([noun, *forms]))


def _with_umlaut(noun: str) -> str:
    changed = _LAST_BACK_VOWEL.sub(lambda vowel: _UMLAUTS[vowel[0].lower()], noun, count=1)
    return changed[0].upper() + changed[1:]


def syllables(word: str) -> int:
    return len(re.findall("[aeiouäöüy]+", word.lower()))


def is_verb(word: str) -> bool:
    """Whether it is an infinitive."""
    if not re.fullmatch(r"[a-zäöüß]+(?:en|eln|ern)", word):
        return False
    stem = verb_stem(split_particle(word)[1])
    return lemma(word, "de") is None or any(
        lemma(stem + ending, "de") for ending in ("end", "nd", "t", "et")
    )


def verb_stem(verb: str) -> str:
    return verb[:-2] if verb.endswith("en") else verb[:-1]


@lru_cache(maxsize=4096)
def split_particle(verb: str) -> tuple[str, str]:
    """`ab` and `brechen`, or nothing and the verb if it does not come apart."""
    for particle in PARTICLES:
        rest = verb.removeprefix(particle)
        if rest != verb and len(rest) > 4 and lemma(rest, "de") == rest:
            # Some come apart in one verb and not in another: "umbenennen", "umgeben".
            is_doubtful = particle in ("durch", "um", "unter", "über", "wieder")
            if not is_doubtful or lemma(f"{particle}zu{rest}", "de"):
                return particle, rest
    return "", verb


@lru_cache(maxsize=4096)
def verb_forms(verb: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Of a verb without a particle: the present tense's commonest forms, and the participles."""
    stem = verb_stem(verb)
    ending = "et" if re.search(r"(?:[dt]|[^aeiouäöülrhmn][mn]|ch[mn])$", stem) else "t"
    changed = [_LAST_VOWEL.sub(vowel, stem) for vowel in ("ä", "äu", "i", "ie", "a", "o", "u", "e")]
    changed += [
        stem.removesuffix(plain) + odd
        for plain, odds in _ODD_STEMS.items()
        if stem.endswith(plain)
        for odd in odds
    ]
    changed = [other for other in dict.fromkeys(changed) if other != stem]

    def existing(guesses: list[str]) -> list[str]:
        return [guess for guess in guesses if lemma(guess, "de") in (verb, guess)]

    raised = [other for other in changed if re.search("[äi]", other[-5:])]
    third = [g for o in raised for g in (o + "t", o) if lemma(g, "de") == verb and g[-1] == "t"]
    has_prefix = re.match(r"(?:be|ge|ent|emp|er|ver|zer|über|unter|hinter)\w{3}|\w{2,}ier$", stem)
    ge = "" if has_prefix else "ge"
    strong = [
        guess
        for guess in (ge + other + end for other in changed for end in ("en", "t"))
        if lemma(guess, "de") == verb
    ]
    participles = existing([ge + stem + ending, f"ge{stem}{ending}", f"ge{stem}en"]) + strong
    finite = (verb, *third[:1], stem + ending, re.sub("el$", "l", stem) + "e")
    return finite, tuple(dict.fromkeys(participles or [ge + stem + ending]))


def nouns_from(verb: str) -> list[str]:
    """Those that change its vowel or lose its ending: `Auswahl`, `Abbruch`, `Kopie`."""
    stem = verb_stem(verb)
    guesses = [_LAST_VOWEL.sub(vowel, stem) for vowel in "au"] if split_particle(verb)[0] else []
    guesses += [stem.removesuffix("r")] if stem.endswith("ier") else []
    return [guess for guess in guesses if lemma(guess.capitalize(), "de")]


def adjective_stem(adjective: str) -> str:
    """What takes the endings: `extern` for `externes`, `dunkl` for `dunkel`."""
    base = lemma(adjective, "de")
    stem = re.sub("e[nrsm]?$", "", adjective)
    if base == adjective and lemma(adjective + "em", "de"):
        return adjective
    return re.sub("el$", "l", stem) if stem == adjective else stem


def compound_splits(word: str) -> Iterator[tuple[str, str]]:
    """Each way to divide it before a known word, the longest last part first."""
    for cut in range(_SHORTEST_PART, min(len(word) - _SHORTEST_PART + 1, 60)):
        if known(word[cut:]):
            yield word[:cut], word[cut:]


@lru_cache(maxsize=2**14)
def is_modifier(part: str) -> bool:
    """Whether a compound can start with it: `Netz`, `Arbeits`, `Farb`, `Netzwerkzugriffs`."""
    return _is_one_modifier(part) or any(
        _is_one_modifier(part[:cut]) and is_modifier(part[cut:])
        for cut in range(_SHORTEST_PART + 1, min(len(part) - _SHORTEST_PART, 30))
    )


def _is_one_modifier(part: str) -> bool:
    spellings = (part, part.removesuffix("s"), part + "e", part + "en")
    return len(part) >= _SHORTEST_PART and any(map(known, spellings))


def is_head(part: str) -> bool:
    """Whether a compound can end with it."""
    return len(part) >= _SHORTEST_PART and (
        bool(known(part))
        or any(len(head) > 3 and is_modifier(start) for start, head in compound_splits(part))
    )


def modifier_forms(noun: str) -> list[str]:
    """The shapes that a noun may take at the start of a compound."""
    if noun.endswith(("ung", "heit", "keit", "schaft", "ion", "tät")):
        return [noun + "s"]
    if noun.endswith("e"):
        return [noun + "n", noun[:-1], noun]
    return [noun, *(form for form in noun_forms(noun) if form in (noun + "s", noun + "en"))]
