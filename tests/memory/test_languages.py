"""Where a lesson is offered, by its language, script and region, also from an older file."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from apeqe_core.memory.database import SCHEMA_VERSION, version_of
from tests.memory.teaching import DRIVES, advice, counts, offered, teach
from tests.scripted import pair, replacing

VARIETIES = [
    ["de", "de-DE", "de_DE"],
    ["de-CH"],
    ["nl"],
    ["pt-BR", "pt_BR"],
    ["pt-PT"],
    ["zh", "zh-Hans", "zh-CN", "zh_CN"],
    ["zh-Hant", "zh-TW", "zh_TW"],
    ["zh-HK"],
    ["sr", "sr-Cyrl-RS"],
    ["sr-Latn", "sr@latin"],
    ["he", "iw"],
    ["nb", "no"],
    [None],
]


@pytest.mark.parametrize("tags", VARIETIES, ids=lambda tags: str(tags[0]))
def test_a_lesson_stays_within_its_language_script_and_region(memory, tags):
    memory.learn(pair("Acme", "Gipfel", target_lang=tags[-1]), "Spitze")
    every = [tag for others in VARIETIES for tag in others]
    assert [tag for tag in every if offered(memory, "Acme", "Gipfel", target_lang=tag)] == tags


def test_the_sources_language_counts_but_not_its_region(memory):
    teach(memory, DRIVES[0])
    found = [
        offered(memory, "No drive", "Ohne Fahrt", source_lang=s) for s in ("en-GB", None, "fr")
    ]
    assert found == [["Ohne Laufwerk"], ["Ohne Laufwerk"], []]


@pytest.fixture
def old(memory):
    memory.path.parent.mkdir()
    with closing(sqlite3.connect(memory.path)) as database:
        database.executescript(Path(__file__).with_name("version_1.sql").read_text("utf-8"))
    return memory


def assert_whole(memory):
    targets = [lesson.written.target for lesson in memory.lessons()]
    assert targets[:4] == ["Laufwerk formatieren", "Tela", "软件", "Wolke"]
    assert offered(memory, *DRIVES[1][:2], target_lang="de-DE") == [f"!{DRIVES[1][2]}"]
    assert advice(memory, "Save", "Sparen", replacing("Sparen", "Retten"), "here").findings == ()
    assert advice(memory, "No drive", "Ohne Laufwerk", replacing("Laufwerk", "X")).findings == ()


def test_a_version_1_file_is_read_whole_and_not_written_for_that(old):
    before = old.path.read_bytes()
    old.path.chmod(0o444)
    assert_whole(old)
    assert old.path.read_bytes() == before


def test_a_write_brings_it_up_to_date_and_its_lessons_count_with_the_new(old):
    teach(old, DRIVES[0], DRIVES[2])
    with closing(sqlite3.connect(old.path)) as database:
        assert version_of(database) == SCHEMA_VERSION
    assert_whole(old)
    assert offered(old, "No drive", "Ohne Fahrt") == ["!Ohne Laufwerk"]
    old.forget(old.lessons())
    old.forget_dismissals()
    assert counts(old) == {}


@pytest.mark.parametrize(
    ("source", "mt", "language", "expected"),
    [
        ("Screen", "Ecrã", "pt-BR", ["Tela"]),
        ("Screen", "Ecrã", "pt-PT", []),
        ("Software", "软体", "zh-CN", ["软件"]),
        ("Software", "软体", "zh-Hant", []),
        ("Cloud", "Cloud", None, ["!Wolke"]),
        ("Cloud", "Cloud", "nl", []),
    ],
)
def test_its_lessons_of_unknown_region_are_offered_in_the_likeliest_and_not_preferred(
    old, source, mt, language, expected
):
    assert offered(old, source, mt, target_lang=language) == expected
