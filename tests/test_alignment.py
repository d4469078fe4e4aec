import pytest
from hypothesis import given
from hypothesis import strategies as st

from apeqe_core.alignment import changes, tag


def wmt_line(tags):
    labels = [None] * (len(tags.words) + len(tags.gaps))
    labels[::2], labels[1::2] = tags.gaps, tags.words
    return " ".join("BAD" if is_bad else "OK" for is_bad in labels)


@pytest.mark.parametrize(
    ("mt", "pe", "expected"),
    [
        ("a b", "a b", "OK OK OK OK OK"),
        ("a b", "a c", "OK OK OK BAD OK"),
        ("a b", "A b", "OK BAD OK OK OK"),
        ("a b", "a x b", "OK OK BAD OK OK"),
        ("a b", "b", "OK BAD OK OK OK"),
        ("a b", "b a", "OK BAD OK BAD OK"),
        ("", "a", "BAD"),
    ],
)
def test_tags(mt, pe, expected):
    assert wmt_line(tag(mt.split(), pe.split())) == expected


@pytest.mark.parametrize("corpus", ["en-de", "en-de-first-round"])
def test_every_dev_sentence_gets_its_gold_tags(shared, corpus):
    stem = shared / "data" / "mlqe-pe" / corpus / "dev"
    mt, pe, gold = (
        stem.with_suffix(suffix).read_text(encoding="utf-8").splitlines()
        for suffix in (".mt", ".pe", ".tags")
    )
    assert len(gold) == 1000
    assert [wmt_line(tag(m.split(), p.split())) for m, p in zip(mt, pe, strict=True)] == gold


words = st.lists(st.sampled_from("abcA"), max_size=8)


@given(mt=words, pe=words)
def test_the_changes_turn_the_mt_into_the_post_edit(mt, pe):
    result = list(mt)
    for change in reversed(changes(mt, pe)):
        result[change.old.start : change.old.end] = pe[change.new.start : change.new.end]
    assert result == pe
