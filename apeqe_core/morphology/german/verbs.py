"""The ways to write a German verb in place of another, with its particle where it belongs."""

import re
from collections.abc import Iterator, Sequence

from apeqe_core.morphology.german import words
from apeqe_core.morphology.grammar import capitalised, replacement
from apeqe_core.morphology.lexicon import lemma
from apeqe_core.morphology.tokens import Token, extent, opens_sentence, word_at
from apeqe_core.spans import Edit, Span

_CLAUSE_ENDS = ("", *".,;:!?…(", "und", "oder")


def verb_wordings(
    parts: Sequence[str], text: str, tokens: Sequence[Token], at: Span
) -> Iterator[Edit]:
    particle, verb = words.split_particle(parts[-1])
    finite, participles = words.verb_forms(verb)
    lead = "".join(part + " " for part in parts[:-1] if part != "sich")
    old = tokens[at.end - 1].text if at.start < at.end else ""
    end, has_particle = _clause_end(old, tokens, at.end)

    def written(form: str, span: Span = at) -> Edit:
        is_noun = old[:1].isupper() and not lead and span == at
        return replacement(tokens, span, capitalised(form) if is_noun else form)

    ending = _participle_ending(old.lower())
    if ending is not None:
        yield from (written(lead + particle + form + ending) for form in participles)
    elif old and (word_at(tokens, at.start - 1) == "zu" or _holds_zu(old)):
        span = at if _holds_zu(old) else Span(at.start - 1, at.end)
        yield written(lead + (f"{particle}zu{verb}" if particle else f"zu {verb}"), span)
    else:
        if old and end > at.end and (particle or lead or has_particle):
            middle = text[tokens[at.end - 1].end : tokens[end - 1 - has_particle].end]
            closing = f" {lead}{particle}".rstrip()
            span = extent(tokens[at.start : end])
            yield from (
                Edit(span.start, span.end, written(f).text + middle + closing) for f in finite
            )
        is_first = word_at(tokens, at.end) == "sie" or (
            end > at.end and opens_sentence(tokens, at.start) and old.endswith("t")
        )
        if not has_particle and not (is_first and (particle or lead)):
            ending = old[-2:].removeprefix("t") if re.search("ten?$", old) else ""
            forms = (
                finite if is_first else (*finite, *participles, *(p + ending for p in participles))
            )
            yield from (written(lead + particle + form) for form in forms)


def _participle_ending(word: str) -> str | None:
    """None if it is no participle, or may as well be another form, as `entfernt` may."""
    declined = re.fullmatch(r"(.{3,}?(?:t|en))(e[nrsm]?)", word)
    plain = re.fullmatch(r"(.{3,}(?:t|en))()", word)
    for match in filter(None, (declined, plain)):
        base = lemma(match[1], "de") or ""
        if words.is_verb(base) and base != word:
            particle, verb = words.split_particle(base)
            finite, participles = words.verb_forms(verb)
            form = match[1].removeprefix(particle)
            if form in participles and (form not in finite or match[2] in ("er", "es", "em")):
                return match[2]
    return None


def _holds_zu(word: str) -> bool:
    """As `abzubrechen` does."""
    base = lemma(word, "de") or ""
    particle, verb = words.split_particle(base)
    return bool(particle) and word == f"{particle}zu{verb}"


def _clause_end(verb: str, tokens: Sequence[Token], start: int) -> tuple[int, bool]:
    """Where a particle belongs, and whether the verb has one there, perhaps after a subclause."""
    ends = [i for i in range(start, len(tokens) + 1) if word_at(tokens, i) in _CLAUSE_ENDS]
    base = lemma(verb.lower(), "de")
    for end in ends:
        last = tokens[end - 1].text
        if base and end > start and last in words.PARTICLES and lemma(last + base, "de"):
            return end, True
        if word_at(tokens, end) != ",":
            break
    return ends[0], False
