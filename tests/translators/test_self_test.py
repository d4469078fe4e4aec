import random
from difflib import SequenceMatcher
from pathlib import Path

import pytest

from apeqe_core.errors import ApeqeError
from apeqe_core.models import samples
from apeqe_core.models.estimators import Thresholds
from apeqe_core.reviewer import Passage
from apeqe_core.spans import OBJECT
from apeqe_core.text.words import word_spans
from apeqe_core.translators.planting import plant_errors
from apeqe_core.translators.self_test import judge
from apeqe_core.translators.texts import FEWEST, MOST, correct_passages
from tests.models.marian import LEARNED, write_memory
from tests.terminal.command import po

LANGUAGES = sorted(path.stem for path in Path(samples.__file__).parent.glob("test_text/*.txt"))
START = Thresholds(0.9, 0.5, 0.3)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_bundled_text_is_parallel(language):
    passages = correct_passages(("en", language))
    assert len(set(passages)) == 120
    assert [n for n, p in enumerate(passages) if p.source.endswith("?")] == [
        n for n, p in enumerate(passages) if p.target.endswith(("?", "？", "؟"))
    ]


@pytest.mark.parametrize("language", ["de", "fi", "ru", "ar"])
def test_an_error_changes_or_drops_one_content_word(language):
    passages = correct_passages(("en", language))
    planted = plant_errors(passages, [word_spans(p.target) for p in passages])
    assert len(planted) > 110
    kinds = set()
    for n, spoilt in planted.items():
        old, new = ([w.of(p.target) for w in word_spans(p.target)] for p in (passages[n], spoilt))
        [(kind, start, end, *_)] = [
            step for step in SequenceMatcher(None, old, new).get_opcodes() if step[0] != "equal"
        ]
        kinds.add(kind)
        assert end - start == 1 and old[start] not in ("und", "die", "ja", "и", "في", ".")
        assert spoilt.source == passages[n].source and "  " not in spoilt.target
    assert kinds == {"replace", "delete"}


def test_false_alarms_are_counted_on_passages_that_the_thresholds_have_not_seen():
    passages = [Passage("a" * 50, "b" * 50)] * 20
    outcome = judge(passages, [0.1] * 19 + [0.95], {0: 0.6, 1: 0.99}, START)
    assert outcome.thresholds.normal > 0.95 and outcome.thresholds.high == START.high
    assert (outcome.fitted.found, outcome.fitted.false_alarms) == (0.5, 0.05)
    assert (outcome.as_set.found, outcome.as_set.false_alarms) == (1.0, 0.05)


def test_short_strings_are_not_sacrificed_to_sentences():
    chance = random.Random(0)
    passages = [Passage("Save", "Opslaan")] * 40 + [Passage("a" * 50, "b" * 50)] * 160
    peaks = [chance.random() * (1 if n < 40 else 0.2) for n in range(200)]
    limit = judge(passages, peaks, {0: 1.0}, START).thresholds.normal
    assert sum(peak >= limit for peak in peaks[:40]) == 1


def test_a_memory_is_read_either_way_without_its_markup_and_copies(tmp_path):
    many = [Passage(f"Open %s in room {n}", f"Open %s in kamer {n}") for n in range(MOST + 50)]
    path = write_memory(tmp_path / "memory.TMX", [*many, Passage("Acme", "Acme")] * 2)
    passages = correct_passages(("nl", "en"), path)
    assert len(set(passages)) == MOST
    assert all(passage.source.startswith(f"Open {OBJECT} in kamer") for passage in passages)


def test_fewer_passages_are_taken_where_they_are_long(tmp_path):
    long = [Passage(f"{'word ' * 60}{n}", f"{'woord ' * 60}{n}") for n in range(MOST)]
    assert len(correct_passages(("en", "nl"), write_memory(tmp_path / "long.tmx", long))) == FEWEST


def test_text_that_cannot_serve_is_refused_with_the_cause(tmp_path):
    german = tmp_path / "de.po"
    german.write_text(po(*((p.source, p.target) for p in LEARNED)), "utf-8")
    for languages, path, cause in [
        (("en", "hu"), None, "no test text in Hungarian.*--tm"),
        (("en", "zh-TW"), None, "no test text in Chinese"),
        (("en", "nl"), write_memory(tmp_path / "few.tmx", LEARNED[:9]), "has 9 different"),
        (("en", "pl"), write_memory(tmp_path / "nl.tmx"), "has no pl text"),
        (("en", "nl"), german, "has 0 different translations from en to nl"),
        (("en", "nl"), tmp_path / "absent.tmx", "cannot be read"),
    ]:
        with pytest.raises(ApeqeError, match=cause):
            correct_passages(languages, path)
