import itertools
import random

import pytest
import torch

from apeqe_core.errors import Stopped
from apeqe_core.models.manifest import MemberInput
from apeqe_core.neural.ape.candidates import Query, _Trial, _weigh, _window
from apeqe_core.neural.ape.ensemble import Ensemble, Member
from apeqe_core.neural.decoding.beam_search import Goal, beam_search
from apeqe_core.neural.decoding.shortlist import Shortlist
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Edit, Span
from tests.toy import END, PASSAGES, VOCABULARY, random_adapter


@pytest.fixture(params=[(0.3, 0.7), (1.2, -0.2)], ids=["positive", "negative"])
def start(request, tiny):
    torch.manual_seed(2)
    kinds = MemberInput.SRC, MemberInput.SRC_MT
    members = [
        Member(kind, random_adapter(tiny, 4), weight)
        for kind, weight in zip(kinds, request.param, strict=True)
    ]
    ensemble = Ensemble(tiny, members)

    def start(passages, prefixes):
        sentences = [prepare(passage, ensemble.tokeniser) for passage in passages]
        return ensemble.start(ensemble.encode(sentences), prefixes)

    return start


def weighted_score(state, pieces):
    return float(state.score(0, [pieces])[0] @ state.ensemble.weights)


def test_scoring_a_hypothesis_alone_gives_the_score_from_a_batched_search(start):
    prefixes = [(5, 6, 7), (), (9,)]
    beams = beam_search(start(PASSAGES, prefixes), [Goal(3), Goal(8), Goal(5)], width=3)
    for passage, prefix, beam in zip(PASSAGES, prefixes, beams, strict=True):
        assert len(set(beam)) == 3
        for hypothesis in beam:
            alone = weighted_score(start([passage], [prefix]), hypothesis.pieces)
            assert hypothesis.score == pytest.approx(alone, abs=1e-3)


def test_continuations_that_begin_alike_score_as_each_does_step_by_step(start):
    generator = random.Random(1)
    continuations = [generator.choices((5, 6, 7), k=generator.randrange(9)) for _ in range(80)]
    together = start(PASSAGES, [(9,), (), (8, 9)]).score_pieces(2, continuations)
    for pieces, scores in list(zip(continuations, together, strict=True))[::4]:
        state = start(PASSAGES[2:], [(8, 9)])
        for piece, own in zip(pieces, scores, strict=True):
            expected = state.itemise(torch.tensor([[[piece]]]))
            assert own.tolist() == pytest.approx(expected.flatten().tolist(), abs=1e-3)
            state = state.advance(torch.tensor([[piece]]))


def test_searchers_take_over_the_weights_of_the_members_that_stay_behind(tiny):
    kinds = {MemberInput.SRC_MT: 0.3, MemberInput.MT: -0.1, MemberInput.SRC: 0.6}
    members = [Member(kind, random_adapter(tiny, 2), weight) for kind, weight in kinds.items()]
    ensemble = Ensemble(tiny, members)
    searchers = ensemble.narrowed(members[::2])
    assert searchers.weights.tolist() == pytest.approx([0.2, 0.6])
    assert [ensemble.place_of(member) for member in searchers.members] == [0, 2]
    assert ensemble.narrowed(members[2:]) is ensemble


def test_a_prefix_only_moves_where_the_score_starts(start):
    whole = weighted_score(start(PASSAGES[:1], [()]), (5, 6, 7, 8))
    head = weighted_score(start(PASSAGES[:1], [()]), (5, 6))
    tail = weighted_score(start(PASSAGES[:1], [(5, 6)]), (7, 8))
    assert head + tail == pytest.approx(whole, abs=1e-3)


def test_a_beam_as_wide_as_the_vocabulary_finds_the_best_of_all(start):
    state = start(PASSAGES[:1], [()])
    outputs = [(END,), *itertools.product(range(2, VOCABULARY), range(1, VOCABULARY))]
    scores = state.score(0, outputs) @ state.ensemble.weights
    best = max(zip(scores.tolist(), outputs, strict=True), key=lambda pair: pair[0] / len(pair[1]))
    assert beam_search(state, [Goal(2)], width=VOCABULARY - 2)[0][0].pieces == best[1]


def test_the_beam_goes_around_what_it_must_avoid_in_different_ways(start):
    state = start(PASSAGES[:1], [()])
    favourite = beam_search(state, [Goal(6)], width=4)[0][0].pieces[:2]
    [beam] = beam_search(state, [Goal(6, avoid=favourite)], width=4)
    assert all(hypothesis.pieces[:2] != favourite for hypothesis in beam)
    assert len({hypothesis.pieces[:3] for hypothesis in beam}) == 4


def test_a_search_stops_between_steps(start):
    answers = iter([False, False, True])
    with pytest.raises(Stopped):
        beam_search(start(PASSAGES, [()] * 3), [Goal(50)] * 3, 4, lambda: next(answers))


def test_a_hypothesis_knows_each_member_s_own_score(start):
    state = start(PASSAGES[:1], [()])
    for hypothesis in beam_search(state, [Goal(6)], width=3)[0]:
        expected = state.score(0, [hypothesis.pieces])[0].tolist()
        assert hypothesis.parts == pytest.approx(expected, abs=1e-3)


def test_with_a_shortlist_only_its_pieces_and_the_sentence_s_own_are_written(start, tiny):
    ensemble = start(PASSAGES[:1], [()]).ensemble
    ensemble.shortlist = Shortlist(tiny.output_layer, torch.tensor([END, 40, 41, 42]))
    together = beam_search(start(PASSAGES, [()] * 3), [Goal(5)] * 3, width=4)
    for passage, beam in zip(PASSAGES, together, strict=True):
        state = start([passage], [()])
        allowed = {40, 41, 42, *state.encodings[1].pieces.flatten().tolist()}
        assert {piece for hypothesis in beam for piece in hypothesis.pieces} <= allowed
        [alone] = beam_search(state, [Goal(5)], width=4)
        assert [h.score for h in beam] == pytest.approx([h.score for h in alone], abs=1e-3)


def test_a_piece_that_the_shortlist_lacks_can_still_be_scored(start, tiny):
    ensemble = start(PASSAGES[:1], [()]).ensemble
    outputs = [(40,), (41,), (VOCABULARY - 1,)]
    among_all = start(PASSAGES, [()] * 3).score(2, outputs)
    ensemble.shortlist = Shortlist(tiny.output_layer, torch.tensor([END, 40]))
    among_few = start(PASSAGES, [()] * 3).score(2, outputs)
    assert (among_few > among_all).all()
    assert torch.allclose(among_few - among_few[0], among_all - among_all[0], atol=1e-3)


@torch.inference_mode()
def test_forks_of_a_decoding_do_not_write_over_each_other(start):
    def advanced(state, *pieces):
        for piece in pieces:
            state = state.advance(torch.tensor([[piece]]))
        return state

    fork = advanced(start(PASSAGES[:1], [()]), 5)
    first, second = advanced(fork, 6), advanced(fork, 7)
    long = [9, 10] * 30
    for state, prefix in ((first, [5, 6]), (second, [5, 7]), (first, [5, 6])):
        for more in ([8], long):
            expected = start(PASSAGES[:1], [prefix + more]).next_scores()
            assert torch.allclose(advanced(state, *more).next_scores(), expected, atol=1e-3)


def test_a_typed_segment_s_source_stays_encoded_while_others_are_read(start):
    ensemble = start(PASSAGES[:1], [()]).ensemble

    def encode(*passages):
        return ensemble.encode([prepare(passage, ensemble.tokeniser) for passage in passages])

    of_source, of_both = encode(Passage("save file", "neu Datei"))
    encode(*PASSAGES[1:])
    encode(PASSAGES[2])
    again = encode(Passage("save file", "neu Fenster"))
    assert again[0] is of_source
    assert again[1] is not of_both


def test_an_edit_that_starts_before_the_search_did_is_weighed_whole(start):
    passage, edit = PASSAGES[1], Edit(0, 24, "Datei")
    tokeniser = start([passage], [()]).ensemble.tokeniser
    query = Query(1, prepare(passage, tokeniser), Span(17, 24))
    assert _window(query).start
    trial = _Trial.of(query, [edit], tokeniser)
    [[found]] = _weigh(start(PASSAGES[:2], [(), ()]), 1, [trial], lambda: False)
    outputs = [(*tokeniser.encode(text).ids, END) for text in (passage.target, edit.text)]
    old, new = start([passage], [()]).score(0, outputs)
    assert found.gains == pytest.approx((new - old).tolist(), abs=1e-3)
