"""Files with keys, times or markup around their text are refused, and never taken for lines."""

import pytest

from apeqe_core.formats import FormatError, open_file, read_document
from tests.formats.samples import SAMPLES, texts

FOREIGN = {
    "de.json": '{\n\t"save": "Sichern, bitte",\n\t"open": "Öffnen, bitte"\n}\n',
    "de.jsonl": '{"text": "Eins"}\n{"text": "Zwei"}\n',
    "list.json": '[\n"Eins",\n"Zwei"\n]\n',
    "de.strings": '/* A button */\n"Save, please" = "Sichern, bitte";\n',
    "de.srt": "1\r\n00:00:01,000 --> 00:00:02,500\r\nHallo, du\r\n",
    "de.vtt": "WEBVTT\n\n00:01.000 --> 00:02.500 align:start\nHallo\n",
    "de.yml": "de:\n  save: Sichern\n  menu:\n    save: Alles sichern\n",
    "de.properties": "# Menu\nmenu.save\t= Sichern\nmenu.open\t= Öffnen\n",
    "de.ftl": "save-file = Sichern\nfiles =\n    { $n } Dateien\n    und mehr\n",
    "de.xml": '<strings>\n  <string name="save">Sichern</string>\n</strings>\n',
    "de.html": "<!DOCTYPE html>\n<p>Hallo</p>\n",
}


def pair(folder, name, text, source_name=None, source=None):
    paths = folder / name, folder / (source_name or f"source-{name}")
    for path, content in zip(paths, (text, source or text), strict=True):
        path.write_text(content, encoding="utf-8", newline="")
    return open_file(paths[0], source=paths[1]).document


@pytest.mark.parametrize("name", FOREIGN)
def test_a_structured_file_is_refused_under_another_name_without_advice_to_pair_it(tmp_path, name):
    for disguise in ("de.txt", "de", "de.csv"):
        with pytest.raises(FormatError, match="not plain text; export"):
            pair(tmp_path, disguise, FOREIGN[name])
        with pytest.raises(FormatError, match="does not read; export") as refusal:
            read_document(FOREIGN[name], disguise)
        assert "--source" not in str(refusal.value)


def test_the_name_alone_and_the_source_alone_can_refuse_a_pair(tmp_path):
    with pytest.raises(FormatError, match=r"DE\.INI: is a resource file"):
        pair(tmp_path, "DE.INI", "Hallo\n")
    with pytest.raises(FormatError, match=r"en\.txt: is a JSON file"):
        pair(tmp_path, "de.txt", "Hallo\n", "en.txt", '{"a": "Hello"}\n')


@pytest.mark.parametrize("name", ["a.po", "a.xlf", "a.tmx", "a.ts", "a.csv"])
def test_a_bilingual_file_is_not_paired_with_another(tmp_path, name):
    with pytest.raises(FormatError, match="leave out --source"):
        pair(tmp_path, name, SAMPLES[name])


@pytest.mark.parametrize("name", ["de.txt", "de.md", "de", "test.mt"])
@pytest.mark.parametrize(
    "text",
    [
        "Anna: Hallo\nBen: Guten Tag\n",
        "fehler: keine Datei\nfehler: kein Platz\nwarnung: zu alt\n",
        "<b>Sichern</b> Sie jetzt.\n<b>Oder später</b>\n",
        "{name} ist da.\n[1] Siehe oben.\n",
        "---\ntitle: Hilfe\n---\n# Hilfe\n\nEin Satz.\nNoch einer.\n",
        "x = 5 ist die Lösung.\n",
        "Von 10:00 --> 12:00\n",
    ],
)
def test_plain_text_that_only_resembles_one_is_read(tmp_path, name, text):
    assert [target for _, target in texts(pair(tmp_path, name, text))] == text.splitlines()


@pytest.mark.parametrize(
    "text",
    [
        'source,target\n"1\n00:00:01,000 --> 00:00:02,000\nHello",Hallo\n',
        "error: no file,Fehler: keine Datei\nwarning: too old,Warnung: zu alt\n",
    ],
)
def test_a_table_may_hold_such_text(text):
    assert read_document(text, "job.csv").segments[0].pair.target.startswith(("Hallo", "Fehler"))
