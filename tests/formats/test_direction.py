"""Where the reader has to guess which side is the source, it says so, and nothing is written."""

import pytest

from apeqe_core.formats import EditError, ReadOptions, SaveError, open_file, save_file
from tests.formats.samples import replacing, tmx, tu

DUTCH, ENGLISH = "Open de deur", "Open the door"
ROW = f"1,{DUTCH},{ENGLISH}\n"
EN_NL = {"source_lang": "en", "target_lang": "nl"}


def opened(tmp_path, text, **options):
    (tmp_path / "job.csv").write_text(text, encoding="utf-8")
    return open_file(tmp_path / "job.csv", ReadOptions(**options))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("id,nl,en\n" + ROW, {}),
        ("Key,Dutch,French\n" + ROW, {}),
        ("id,nl,en,fr\n" + ROW, {}),
        ("id,nl,fr\n" + ROW, {"target_lang": "de"}),
        ("id,nl,en\n" + ROW, {"source_lang": "en", "target_lang": "de", "fallback": True}),
        (f"1,{ENGLISH},{DUTCH}\n", {}),
        (f"{DUTCH},{ENGLISH}\n", {}),
        (ROW, EN_NL),
        (f"id,target\n1,{DUTCH}\n", EN_NL),
        (tmx(tu(nl=DUTCH, en=ENGLISH), source="*all*"), {}),
        (tmx(tu(nl=DUTCH, en=ENGLISH), source="fr"), {}),
    ],
)
def test_a_guessed_direction_is_said_and_never_written_on(tmp_path, text, options):
    file = opened(tmp_path, text, **options)
    document = file.document
    assert "which is a guess" in document.write_refusal
    assert "which is a guess" in document.notes[-1]
    with pytest.raises(EditError, match=r"--target-lang|add a header"):
        document.rewrite(document.segments[0], "Neu")
    with pytest.raises(SaveError, match=r"--target-lang|add a header"):
        save_file(file, document.with_text(text.replace("Open", "Shut")), tmp_path / "out.csv")
    assert [each.name for each in tmp_path.iterdir()] == ["job.csv"]


@pytest.mark.parametrize(
    ("text", "options", "target"),
    [
        ("id,nl,en\n" + ROW, EN_NL, DUTCH),
        ("id,nl,en\n" + ROW, {"source_lang": "nl"}, ENGLISH),
        ("id,nl,en\n" + ROW, {"target_lang": "nl"}, DUTCH),
        ("id,target,source\n" + ROW, {}, DUTCH),
        ("id,nl,source\n" + ROW, {}, DUTCH),
        (f"en,nl\n{ENGLISH},{DUTCH}\n", {}, DUTCH),
        (f"{ENGLISH},{DUTCH}\n", {}, DUTCH),
        (f"1,{ENGLISH},{DUTCH}\n", EN_NL, DUTCH),
        (ROW, {"target_lang": "en"}, ENGLISH),
        (tmx(tu(nl=DUTCH, en=ENGLISH), source="en"), {}, DUTCH),
        (tmx(tu(nl=DUTCH, en=ENGLISH), source="*all*"), {"target_lang": "nl"}, DUTCH),
    ],
)
def test_a_direction_that_the_file_or_the_user_gives_is_written_on(tmp_path, text, options, target):
    file = opened(tmp_path, text, **options)
    segment = file.document.segments[0]
    save_file(file, file.document.with_fixes({segment.id: [replacing(segment, target, "Neu")]}))
    assert file.path.read_text(encoding="utf-8") == text.replace(target, "Neu")
