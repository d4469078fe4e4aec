import sys
import unicodedata

from tests.terminal.command import APEQE, report, run, unit, write, xliff

WITHOUT_NETWORK = """
import os, sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        os._exit(99)
sys.addaudithook(refuse)
from editor_clients.terminal.cli import main
main()
"""


def test_it_finds_the_wrong_word_and_opens_no_connection(model_dir, tmp_path):
    source, target = "Delete the folder.", "Löschen Sie den Garten."
    units = [
        unit(source, target),
        unit(source, unicodedata.normalize("NFD", target), "2"),
        unit('Delete the <g id="1">folder</g>.', 'Löschen Sie den <g id="1">Garten</g>.', "3"),
        unit("Save the file.", "Speichern Sie die Datei.", "4"),
    ]
    path = write(tmp_path / "a.xlf", xliff("".join(units)))
    status, (file,) = report(path, program=[sys.executable, "-c", WITHOUT_NETWORK])
    assert (status, file["model"]) == (1, "en-de")
    *wrong, right = file["segments"]
    assert right["findings"] == []
    assert len({segment["score"] for segment in wrong}) == 1
    for segment in wrong:
        assert any(
            "Garten" in segment["target"][f["start"] : f["end"]] for f in segment["findings"]
        )


def test_its_fix_is_written_between_the_tags(model_dir, tmp_path):
    source = 'The file <g id="1">could not be opened</g>.'
    original = xliff(unit(source, 'Die Datei <g id="1">konnte geöffnet werden</g>.'))
    path = write(tmp_path / "a.xlf", original)
    assert run("fix", path, program=APEQE).returncode == 0
    assert path.read_text("utf-8") == original.replace("konnte", "konnte nicht")
