"""The estimator's examples: planted and written errors, ratings, and their labels."""

import json
import re
from pathlib import Path

import pytest
import torch

from apeqe_core.neural.qe.features import PairFeatures
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Edit
from apeqe_core.text.words import word_spans
from training.data.examples import Change
from training.data.perturbation import EXCLUSIVE_WORDS, Perturber
from training.data.ratings import read_ratings, sentences_of
from training.data.sampling import Part, parallel_parts
from training.data.written import read_written_errors
from training.qe.reading import marks_of
from training.qe.store import Stored

ROOT = Path(__file__).parents[3]
WRITTEN = list(read_written_errors())
CORRECT = Passage("the old door", "die alte Tür")


def marked(change):
    spans = [
        torch.tensor([(s.start, s.end, 1) for s in word_spans(t)])
        for t in (CORRECT.source, CORRECT.target)
    ]
    stored, wrong = Stored(PairFeatures(None, None, torch.eye(3)), *spans), change.passage
    return [
        (
            "missing" if mark.is_in_source else "wrong",
            mark.of(wrong.source if mark.is_in_source else wrong.target).strip(),
        )
        for mark in marks_of(change, stored)
    ]


@pytest.mark.parametrize(
    ("edit", "is_in_source", "expected"),
    [
        (Edit(4, 8, "neue"), False, ("wrong", "neue")),
        (Edit(3, 8, ""), False, ("missing", "old")),
        (Edit(4, 4, "rote "), False, ("wrong", "rote")),
        (Edit(4, 7, "new"), True, ("wrong", "alte")),
        (Edit(3, 7, ""), True, ("wrong", "alte")),
        (Edit(4, 4, "red "), True, ("missing", "red")),
    ],
)
def test_a_change_on_either_side_marks_what_a_reader_would(edit, is_in_source, expected):
    assert marked(Change(CORRECT, edit, is_in_source)) == [expected]


def test_planted_errors_are_seeded_varied_and_change_one_side():
    correct = [one.free for one in WRITTEN if one.languages == ("en", "de")][:200]
    first, again = (list(map(Perturber(correct, 1).perturb, correct)) for _ in range(2))
    assert first == again
    changes = list(filter(None, first))
    for change in changes:
        wrong, right = change.passage, change.correct
        assert (wrong.source != right.source, wrong.target == right.target) == (
            change.is_in_source,
        ) * 2
    shapes = {(c.is_in_source, c.edit.start == c.edit.end, not c.edit.text) for c in changes}
    assert len(shapes) == 5


def words(text):
    return {word for word in re.findall(r"\w+", text.lower()) if len(word) > 4}


def test_nothing_is_trained_on_the_errors_of_the_challenge_set_or_the_example():
    files = (ROOT / "benchmarks" / "challenge").glob("*.jsonl")
    rows = [json.loads(line) for path in files for line in path.read_text("utf-8").splitlines()]
    kept_out = {"sparen", "speichern", "fahrt", "laufwerk", "tisch", "tabelle", "kühlschrank"}
    for row in rows:
        if row["kind"] not in ("omission", "addition", "negation"):
            kept_out |= words(re.split("[⟦⟧]", row["wrong"])[1]) ^ words(row["fix"])
    taught = words(EXCLUSIVE_WORDS.read_text("utf-8").split("\n", 2)[2])
    for change in (one.change for one in WRITTEN):
        taught |= words(change.edit.text) ^ words(change.edit.of(change.correct.target))
    assert taught & kept_out <= {"nicht", "einen", "einem", "einer", "eines", "keine"}
    assert not {row["source"] for row in rows} & {one.free.source for one in WRITTEN}


def test_a_rated_paragraph_is_cut_into_sentences_with_their_errors(tmp_path):
    row = {"source": "It rains. We stay inside.", "target": "Es regnet. Wir bleiben draußen."}
    error = {"start": 23, "end": 30, "severity": "major", "category": "Accuracy/Mistranslation"}
    lines = [json.dumps(row | {"errors": errors}) for errors in ([error], [])]
    (path := tmp_path / "rated.jsonl").write_text("\n".join(lines))
    [rated] = read_ratings(path)
    first, second = sentences_of(rated, ("en", "de"))
    [[found], []] = second.ratings
    assert (first.ratings, found.of(second.passage.target)) == (((), ()), "draußen")


def test_no_document_is_in_two_parts(tmp_path):
    rows = [{"source": f"{n % 40} {n}", "reference": "x", "doc": str(n % 40)} for n in range(200)]
    (path := tmp_path / "en-de.jsonl").write_text("\n".join(map(json.dumps, rows)))
    parts = parallel_parts(path, ("en", "de"))
    documents = [{pair.source.split()[0] for pair in parts[part]} for part in Part]
    assert all(documents) and sum(map(len, documents)) == 40
