import dataclasses
import shutil
import sys
import unicodedata

from apeqe_core.models.catalogue import open_bundle
from apeqe_core.models.manifest import write_manifest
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
    # Every offer is preferred, so that the test does not hang on how sure the weights are.
    shipped = open_bundle("en-de")
    eager = shutil.copytree(shipped.folder, tmp_path / "eager")
    judge = dataclasses.replace(shipped.manifest.judge, prefer_from=0.0)
    write_manifest(eager, dataclasses.replace(shipped.manifest, judge=judge))
    source, target = (
        'Enter your <g id="1">password</g>.',
        'Geben Sie Ihr <g id="1">Fahrrad</g> ein.',
    )
    original = xliff(unit(source, target))
    path = write(tmp_path / "a.xlf", original)
    assert run("fix", path, "--model", eager, program=APEQE).returncode == 0
    assert path.read_text("utf-8") == original.replace("Fahrrad", "Passwort")
