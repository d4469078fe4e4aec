"""A bundle's ensembles at work: whole post-edits, and candidates for a doubted stretch."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from apeqe_core.alignment import Tags, tag
from apeqe_core.models.manifest import Manifest, MemberInput, Purpose
from apeqe_core.neural.ape.builder import EnsembleBuilder
from apeqe_core.neural.ape.candidates import Candidate, Query, find_candidates
from apeqe_core.neural.ape.edits import cut_into_edits
from apeqe_core.neural.ape.ensemble import Encoded, Ensemble, Member
from apeqe_core.neural.ape.rewriting import post_edit, rewrite
from apeqe_core.neural.sentence import Sentence
from apeqe_core.reviewer import ShouldStop
from apeqe_core.spans import Edit, apply_edits
from apeqe_core.text.words import word_spans

Hypotheses = list[list[Edit]]
"""A target's post-edits, the best first."""


class PostEditor:
    def __init__(
        self,
        manifest: Manifest,
        builder: EnsembleBuilder,
        members: Mapping[str, Member],
        all_search: bool = False,
    ) -> None:
        """Without spaCy's models, one of the `members` lacks its factors.

        All weigh the edits. Unless `all_search`, only the `searchers` look for them.
        """
        self.has_parser = all(
            m.factoriser for m in members.values() if m.input is MemberInput.SRC_MT_FACTOR
        )
        weights = manifest.weights(Purpose.CORRECTING, self.has_parser)
        self.specs = [
            replace(m, weight=weights[m.name]) for m in manifest.members if m.name in weights
        ]
        self.correcting = builder.ensemble(members, weights)
        self.tagging = builder.ensemble(members, manifest.weights(Purpose.TAGGING, self.has_parser))
        read = [members[name] for name in manifest.searchers]
        self._searchers = self.correcting if all_search else self.correcting.narrowed(read)
        self._language = manifest.target_lang
        self._cut = rewrite if manifest.is_research else cut_into_edits

    def post_edits(
        self,
        ensemble: Ensemble,
        encoded: Encoded,
        sentences: Sequence[Sentence],
        should_stop: ShouldStop,
    ) -> list[Hypotheses]:
        """Each whole target's beam. In running text, only the edits that are safe to offer."""
        encodings = ensemble.encode(sentences, should_stop, encoded)
        beams = post_edit(ensemble, sentences, encodings, should_stop)
        return [
            [self._cut(sentence, one.pieces, ensemble.tokeniser) for one in beam]
            for sentence, beam in zip(sentences, beams, strict=True)
        ]

    def tags(
        self, encoded: Encoded, sentences: Sequence[Sentence], should_stop: ShouldStop
    ) -> list[list[Tags]]:
        """For each sentence, the tags by each of the tagging ensemble's post-edits."""
        beams = self.post_edits(self.tagging, encoded, sentences, should_stop)
        return [[tags_of(s, one) for one in beam] for s, beam in zip(sentences, beams, strict=True)]

    def candidates(
        self,
        encoded: Encoded,
        sentences: Sequence[Sentence],
        queries: Sequence[Query],
        should_stop: ShouldStop,
    ) -> list[list[Candidate]]:
        encodings = self.correcting.encode(sentences, should_stop, encoded)
        return find_candidates(
            self.correcting, encodings, queries, self._language, should_stop, self._searchers
        )


def tags_of(sentence: Sentence, edits: Sequence[Edit]) -> Tags:
    """The paper's way: align the whole post-edit with the target."""
    view = sentence.target.view
    edited = apply_edits(view, edits)
    words = [word.of(view) for word in sentence.words]
    tags = tag(words, [word.of(edited) for word in word_spans(edited)])
    pairs = zip(tags.words, sentence.words, strict=True)
    return Tags(tuple(is_bad and word.is_open for is_bad, word in pairs), tags.gaps)
