import tempfile
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from apeqe_core.findings import Kind, Review
from apeqe_core.harm import is_harmless
from apeqe_core.memory import Memory
from apeqe_core.spans import OBJECT, apply_edits
from tests.memory.teaching import advice, counts, teach
from tests.scripted import pair, replacing, review_of

WORDS = ["die", "das", "Fahrt", "FAHRT", "Laufwerk", "sparen", "Maß", "İz", "😋", "so"]
MARKS = [",", ".", "(", ")", '"', "-"]
SYNTAX = ["%s", "{n}", "⟦b⟧", "⟦=x⟧", "<i>", "&Datei", "12", "a\u0308", "\n"]
MODEL = replacing("Fahrt|das", "Reise")


def texts(pieces):
    spaced = st.tuples(st.sampled_from(pieces), st.sampled_from([" ", " ", ""]))
    return st.lists(spaced.map("".join), min_size=1, max_size=7).map("".join).map(str.strip)


SOURCES = texts(["the", "drive", "save", "ride", "%s", "12"])
TARGETS = texts(WORDS + MARKS + SYNTAX)
JOBS = st.lists(
    st.tuples(SOURCES, TARGETS, TARGETS), min_size=1, max_size=4, unique_by=lambda t: t[0]
)


@contextmanager
def new_memory():
    with tempfile.TemporaryDirectory() as folder:
        memory = Memory(Path(folder, "test.sqlite"))
        yield memory
        memory.close()


@settings(max_examples=80)
@given(texts(WORDS + MARKS), texts(WORDS + MARKS))
def test_the_same_mt_gets_the_words_of_its_post_edit(mt, target):
    with new_memory() as memory:
        teach(memory, ("drive", mt, target))
        fixed = memory.advise(pair("drive", mt), Review()).post_edit(mt)
    assert fixed.replace(" ", "") == target.replace(" ", "")


@settings(max_examples=40)
@given(JOBS, TARGETS)
def test_every_offer_is_harmless_and_the_review_is_well_formed(job, tail):
    with new_memory() as memory:
        teach(memory, *job, *((f"{source}!", mt, target) for source, mt, target in job))
        cases = [(source, mt + end) for source, mt, _ in job for end in ("", f" {tail}")]
        reviews = [(pair(*case), advice(memory, *case, MODEL)) for case in cases]
    for checked, review in reviews:
        spans = [(finding.start, finding.end) for finding in review.findings]
        assert spans == sorted(spans)
        assert 0 <= review.score <= 1
        for finding in review.findings:
            assert len(finding.suggestions) <= 3
            assert not any(fix.preferred for fix in finding.suggestions[1:])
            for fix in finding.suggestions if finding.kind is Kind.MEMORY else ():
                assert is_harmless(checked, fix)
                assert apply_edits(checked.target, [fix]).count(OBJECT) == len(checked.target_tags)
        own = [finding for finding in review.findings if finding.kind is Kind.MEMORY]
        assert not any(one.overlaps(other) for one, other in combinations(own, 2))


@settings(max_examples=20)
@given(JOBS, TARGETS)
def test_counts_depend_on_the_last_word_on_each_segment_and_on_nothing_else(job, draft):
    with new_memory() as direct, new_memory() as winding:
        teach(direct, *job)
        for source, mt, _ in job:
            checked = pair(source, mt)
            winding.learn(checked, pair("", draft).target, review_of(checked, MODEL))
        teach(winding, *reversed(job))
        assert counts(winding) == counts(direct)
        winding.forget(winding.lessons())
        assert counts(winding) == {}
