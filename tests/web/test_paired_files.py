"""Resource files and subtitles in the bilingual editor."""

import json

from apeqe_core.formats import open_file
from tests.formats.paired.samples import SAMPLES, texts
from tests.terminal.command import write


def test_missing_keys_are_added_by_typing_and_can_be_changed_again(start, connect, tmp_path):
    source = write(tmp_path / "master.json", '{"a": "One", "b": "Two", "c": "Three"}')
    path = write(tmp_path / "job.json", '{\n\t"a": "Yksi"\n}')
    options = "--source", source, "--target-lang", "fi", "--no-model"
    client = connect(start("apeqe", "edit", path, "--no-browser", *options))
    assert [row["skipped"] for row in client.rows.values()] == [None, "missing", "missing"]
    client.change("b", "Kaksi")
    client.change("c", "Kolme")
    client.view("save")
    assert path.read_text() == '{\n\t"a": "Yksi",\n\t"b": "Kaksi",\n\t"c": "Kolme"\n}'
    client.change("b", '"2"')
    client.view("save")
    assert json.loads(path.read_text()) == {"a": "Yksi", "b": '"2"', "c": "Kolme"}


def test_words_move_between_cues_and_the_times_stay(start, connect, tmp_path):
    path = SAMPLES["srt"].written(tmp_path)
    client = connect(start("apeqe", "edit", path, "--no-browser", "--no-model"))
    client.change("2-3", "Es war\n\neinmal ein Kind.")
    client.view("save")
    assert texts(open_file(path).document)["2-3"][1] == "Es war\n\neinmal ein Kind."
    times = [line for line in SAMPLES["srt"].text.splitlines() if "-->" in line]
    assert [line for line in path.read_text().splitlines() if "-->" in line] == times
