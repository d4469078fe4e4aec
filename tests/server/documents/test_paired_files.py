"""Resource files and subtitles, whose source is another file."""

from tests.formats.paired.samples import SAMPLES
from tests.terminal.command import write


def test_every_format_is_underlined_and_fixed(client, tmp_path):
    for name, sample in SAMPLES.items():
        buffer = client.open(sample.text, sample.written(tmp_path / name).as_uri())
        assert "Haus" in buffer.underlined(), name
        buffer.apply(buffer.actions("Haus")[0])
        assert buffer.text == sample.text.replace("Haus", "Heim")
        assert "Haus" not in buffer.underlined(), name
        buffer.close()


def test_missing_and_stale_keys_follow_the_source_on_disk(client, tmp_path):
    source = write(tmp_path / "en.json", '{"a": "One", "b": "Two"}')
    buffer = client.open('{"a": "Eins", "c": "Drei"}', (tmp_path / "de.json").as_uri())
    told = {
        each["code"]: (buffer.at(each["range"]), each["message"]) for each in buffer.diagnostics()
    }
    assert told == {
        "stale-key": ('"Drei"', "The source has no key c."),
        "missing-key": ("", "The file lacks 1 key: b."),
    }
    write(source, '{"a": "One", "c": "Three"}')
    assert buffer.diagnostics(total=2) == []


def test_other_files_of_these_kinds_stay_quiet(client, tmp_path):
    files = {
        "en.json": '{"a": "Haus"}',
        "package.json": '{"name": ',
        "ci.yml": "on: [",
        "layout.xml": '<?xml version="1.0"?>\n<Lin',
        "values/strings.xml": "<resources/>",
    }
    for name, text in files.items():
        client.open(text, write(tmp_path / name, text).as_uri()).status("notBilingual")
    assert not client.sent("textDocument/publishDiagnostics")
