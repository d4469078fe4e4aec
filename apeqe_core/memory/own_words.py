"""The words that the translator has put for a source word, which no guess may doubt or undo."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from apeqe_core.findings import Finding
from apeqe_core.memory.corrections import Correction, Nature, nature_of
from apeqe_core.memory.function_words import content_words, is_function_word
from apeqe_core.memory.recall import supporting_cue
from apeqe_core.memory.records import Records
from apeqe_core.memory.reminders import read_sentences
from apeqe_core.memory.support import Site
from apeqe_core.memory.wording import Sentence, Wording
from apeqe_core.pairs import Pair
from apeqe_core.spans import Edit, Span


class OwnWords(NamedTuple):
    """Offsets are in the pair's plain texts."""

    pair: Pair
    words: list[Span]
    cues: list[Span]
    """The source words that they render."""

    def are_undone_by(self, fix: Edit) -> bool:
        target, language = self.pair.target, self.pair.target_lang or ""
        kept = Wording(fix.text, language).words
        return any(fix.overlaps(word) and word.of(target) not in kept for word in self.words)

    def outrank(self, finding: Finding) -> Finding | None:
        """What is left of a guess."""
        if finding.start == finding.end:
            sources = finding.source_spans
            is_rendered = sources and all(any(map(s.overlaps, self.cues)) for s in sources)
            return None if is_rendered else finding
        fixes = tuple(fix for fix in finding.suggestions if not self.are_undone_by(fix))
        if any(map(finding.overlaps, self.words)):
            rest = "".join(
                " " if any(word.start <= at < word.end for word in self.words) else letter
                for at, letter in enumerate(finding.of(self.pair.target), finding.start)
            )
            has_more = any(map(str.isalnum, rest)) and fixes
            if not (has_more or content_words(rest, self.pair.target_lang or "")):
                return None
        return replace(finding, suggestions=fixes)


def find_own_words(pair: Pair, guesses: Sequence[Finding], records: Records) -> OwnWords:
    """Those that the guesses bear on."""
    own = OwnWords(pair, [], [])
    doubted = [place for each in guesses for place in (each, *each.suggestions)]
    seeks_omissions = any(each.start == each.end and each.source_spans for each in guesses)
    for message, sentence in read_sentences(pair, records) if guesses else ():
        places = [message.target.origin(span) for span in sentence.target.spans]
        asked = [
            index
            for index, place in enumerate(places if not sentence.is_too_long else ())
            if seeks_omissions or any(map(place.overlaps, doubted))
        ]
        for index in _introduced(sentence, asked, records):
            for words, cue in _corrected_around(sentence, index, records):
                own.words.extend(places[at] for at in words)
                if cue is not None:
                    own.cues.append(message.source.origin(sentence.source.spans[cue]))
    return own


def _introduced(sentence: Sentence, asked: Sequence[int], records: Records) -> list[int]:
    """Those of the words that the translator has written more often than the MT did."""
    keys = {
        at: list(sentence.cued.get(at, {}).values()) or [sentence.phrases[at, at + 1]]
        for at in asked
        if not is_function_word(sentence.target.words[at], sentence.target.language)
    }
    met = records.contexts(key for some in keys.values() for key in some)
    gained = {key for key, (in_mt, in_final) in met.items() if in_final > in_mt}
    return [at for at, some in keys.items() if gained.intersection(some)]


def _corrected_around(
    sentence: Sentence, index: int, records: Records
) -> Iterator[tuple[Sequence[int], int | None]]:
    """For each correction that gave this word, the indexes of its words and of their cue."""
    target = sentence.target
    for correction in records.corrections_to(target.words[index]):
        new = Wording(correction.new, target.language).folded
        for start in range(max(0, index + 1 - len(new)), index + 1):
            if target.folded[start : start + len(new)] == new:
                site = Site(sentence, Span(start, start + len(new)))
                yield from _if_supported(site, correction, records)


def _if_supported(
    site: Site, correction: Correction, records: Records
) -> Iterator[tuple[Sequence[int], int | None]]:
    sentence, target = site.sentence, site.sentence.target
    precedents = records.precedents(sentence.languages, correction)
    is_same_source = any(each.sentence.source.text == sentence.source.text for each in precedents)
    is_grammar = nature_of(correction, target.language) is Nature.GRAMMAR
    cue = None if is_grammar else supporting_cue(site, correction, precedents)
    words = range(site.words.start, site.words.end)
    if is_same_source or cue is not None:
        yield [at for at in words if is_same_source or target.stems[at] or len(words) == 1], cue
    if correction.old:
        return
    # What was added, such as a brand, belongs to the word beside it and has no source word.
    for mt, start, _ in precedents:
        for here, there in ((words.start - 1, start - 1), (words.stop, start)):
            neighbour = target.folded[here : here + 1]
            if (
                neighbour
                and neighbour == mt.target.folded[there : there + 1]
                and target.stems[here]
            ):
                yield [*words, here], None
