import json
import shutil
from dataclasses import replace

import pytest
import torch

from apeqe_core.errors import ModelError, Stopped
from apeqe_core.findings import Kind
from apeqe_core.models import find_bundle
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.neural.assembly import load_model
from apeqe_core.reviewer import Device, Passage, ReviewOptions, Sensitivity, Tagger
from apeqe_core.spans import OBJECT, apply_edits

WRONG = Passage("The dog sleeps in the garden.", "Der Hund schläft im Fahrrad.")
RIGHT = Passage("The dog sleeps in the garden.", "Der Hund schläft im Garten.")
LONGER = Passage(
    "The museum was closed in 1972, after a fire had destroyed the roof.",
    "Das Museum wurde 1972 geschlossen, nachdem ein Hund das Dach zerstört hatte.",
)


@pytest.mark.parametrize("tagger", Tagger)
def test_a_wrong_word_is_found_explained_and_mended(shipped, tagger):
    wrong, right = shipped.review([WRONG, RIGHT], ReviewOptions(tagger=tagger))
    [finding] = wrong.findings
    assert (finding.kind, finding.of(WRONG.target)) == (Kind.WORD, "Fahrrad")
    assert finding.message == "“Fahrrad” may be wrong for “garden”."
    assert [span.of(WRONG.source) for span in finding.source_spans] == ["garden"]
    assert wrong.post_edit(WRONG.target) == RIGHT.target
    assert not right.findings
    assert right.score < wrong.score


@pytest.mark.parametrize(
    ("source", "target", "fixed"),
    [
        (
            "The children are playing in the large garden.",
            "Die Kinder spielen im großen Kühlschrank.",
            "Die Kinder spielen im großen Garten.",
        ),
        (
            "If the drive is full, the program shows a warning.",
            "Wenn die Fahrt voll ist, zeigt das Programm eine Warnung an.",
            "Wenn das Laufwerk voll ist, zeigt das Programm eine Warnung an.",
        ),
        (
            "Do not turn off the computer during the backup.",
            "Schalten Sie den Computer während der Sicherung aus.",
            "Schalten Sie den Computer während der Sicherung nicht aus.",
        ),
    ],
)
def test_a_wrong_sense_or_a_lost_negation_gets_its_suggestion(shipped, source, target, fixed):
    [review] = shipped.review([Passage(source, target)], ReviewOptions())
    [finding] = review.findings
    assert fixed in [apply_edits(target, [fix]) for fix in finding.suggestions]
    assert review.score >= finding.confidence / (2 * len(target.split()))


def test_an_omission_names_the_source_word_that_is_missing(shipped):
    passage = Passage(
        "Do not turn off the computer during the backup.",
        "Schalten Sie den Computer während der Sicherung aus.",
    )
    [[finding]] = (review.findings for review in shipped.review([passage], ReviewOptions()))
    assert (finding.kind, finding.message) == (Kind.OMISSION, "“not” may be missing here.")
    assert [span.of(passage.source) for span in finding.source_spans] == ["not"]


def test_a_passage_gets_the_same_review_alone_as_in_a_batch(shipped):
    [alone] = shipped.review([WRONG], ReviewOptions())
    _, batched = shipped.review([LONGER, WRONG], ReviewOptions())
    assert batched.score == pytest.approx(alone.score, abs=0.01)
    assert [replace(f, confidence=0) for f in batched.findings] == [
        replace(f, confidence=0) for f in alone.findings
    ]


def test_a_review_does_not_depend_on_what_was_reviewed_before(shipped):
    """What was computed for the same source, or for the same passage, is used again."""
    order = [LONGER, WRONG, RIGHT, WRONG, WRONG]
    _, fresh, right, after_an_edit, repeated = (
        shipped.review([passage], ReviewOptions())[0] for passage in order
    )
    assert not right.findings
    assert repeated == after_an_edit
    assert after_an_edit.score == pytest.approx(fresh.score, abs=0.01)
    assert after_an_edit.post_edit(WRONG.target) == RIGHT.target


@pytest.mark.parametrize(
    "text", ["東京", "😋", "{ } ^ ~ \\", "Łódź", OBJECT, "\u200b", "\ud800", "\x00"]
)
def test_what_the_vocabulary_lacks_is_neither_flagged_nor_changed(shipped, text):
    passage = Passage(f"{WRONG.source} {text}", f"{WRONG.target} {text}")
    bare = Passage(text, text)
    review, nothing = shipped.review([passage, bare], ReviewOptions(Sensitivity.HIGH))
    assert all(f.end <= len(WRONG.target) for f in review.findings if f.kind is Kind.WORD)
    assert review.post_edit(passage.target).endswith(text)
    assert nothing.post_edit(text) == text


@pytest.mark.parametrize("polls", [3, 30, 50], ids=["encoding", "reading", "searching"])
def test_a_review_can_be_stopped_midway_and_begun_again(shipped, polls):
    shipped.review([LONGER], ReviewOptions(suggest=False))
    answers = iter([*[False] * polls, True])
    with pytest.raises(Stopped):
        shipped.review([WRONG], ReviewOptions(), lambda: next(answers))
    [review] = shipped.review([WRONG], ReviewOptions())
    assert review.post_edit(WRONG.target) == RIGHT.target


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("estimator-0.safetensors", "rubbish", "cannot load the model en-de: "),
        ("manifest.json", "{", "manifest.json is damaged: "),
        ("manifest.json", json.dumps({"format_version": 5}), "damaged: name is missing"),
        ("manifest.json", json.dumps({"format_version": 1}), "damaged: backbone is missing"),
        ("manifest.json", json.dumps({"format_version": 99}), "format 99.*upgrade apeqe"),
    ],
)
def test_a_damaged_bundle_is_refused_with_its_cause(model_dir, tmp_path, name, content, message):
    folder = shutil.copytree(find_bundle("en", "de").folder, tmp_path / "bundle")
    (folder / name).write_text(content)
    with pytest.raises(ModelError, match=message):
        load_model(open_bundle(str(folder)), Device.CPU)


def test_a_device_that_is_absent_is_named(model_dir):
    absent = Device.MPS if torch.cuda.is_available() else Device.CUDA
    with pytest.raises(ModelError, match=f"the device {absent} is not available"):
        load_model(find_bundle("en", "de"), absent)


def test_integer_products_agree_with_the_reference(model_dir, monkeypatch):
    monkeypatch.setattr("apeqe_core.neural.assembly.inference_dtype", lambda device: torch.int8)
    bundle, passages = find_bundle("en", "de"), [WRONG, RIGHT]
    plain, fast = (
        load_model(bundle, Device.CPU, reference).review(passages, ReviewOptions())
        for reference in (True, False)
    )
    assert fast != plain
    for passage, expected, found in zip(passages, plain, fast, strict=True):
        assert found.score == pytest.approx(expected.score, abs=0.02)
        assert found.post_edit(passage.target) == expected.post_edit(passage.target)


@pytest.mark.skipif(
    not (torch.cuda.is_available() or torch.backends.mps.is_available()), reason="needs a GPU"
)
def test_a_gpu_agrees_with_the_cpu(model_dir):
    bundle = find_bundle("en", "de")
    on_cpu, on_gpu = (
        load_model(bundle, device).review([WRONG, LONGER], ReviewOptions())
        for device in (Device.CPU, Device.AUTO)
    )
    for passage, expected, found in zip([WRONG, LONGER], on_cpu, on_gpu, strict=True):
        assert found.score == pytest.approx(expected.score, abs=0.01)
        assert found.post_edit(passage.target) == expected.post_edit(passage.target)
