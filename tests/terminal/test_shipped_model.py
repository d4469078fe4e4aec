import sys
import unicodedata

from apeqe_core.formats import open_file
from apeqe_core.spans import OBJECT
from tests.terminal.command import FORKED, report, run, unit, write, xliff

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
    source = 'Enter your password to <g id="1">open</g> the archive.'
    target = 'Geben Sie Ihr Passwort ein, um das Archiv zu <g id="1">schließen</g>.'
    original = xliff(unit(source, target))
    path = write(tmp_path / "a.xlf", original)
    assert run("fix", path, "--unsafe-fixes", program=FORKED).returncode == 0
    assert path.read_text("utf-8") == original.replace("schließen", "öffnen")


def test_it_prefers_no_change_to_a_free_translation(model_dir, shared, tmp_path):
    kept = [
        ("Please wait 48 hours.", "Bitte warten Sie 2 Tage."),
        ("Inflate the tyre to 36 psi.", "Pumpen Sie den Reifen auf 2,5 bar auf."),
        ("In an emergency, call 911.", "Wählen Sie im Notfall die 112."),
        ("Do not forget your password.", "Merken Sie sich Ihr Passwort."),
    ]
    clean = [
        ("See [the help page](settings).", "Siehe [die Hilfeseite](settings)."),
        ("The :attribute field is required.", "Das Feld :attribute ist erforderlich."),
        ("The wp-content folder is full.", "Der Ordner wp-content ist voll."),
    ]
    shipped = {
        "symfony__validators.de.xlf": "You must select at ",
        "ngx-i18nsupport__messages.de.xlf": "You selected an xtb file.",
    }
    texts = [
        (segment.pair.source.replace(OBJECT, ""), segment.pair.target.replace(OBJECT, ""))
        for name, start in shipped.items()
        for segment in open_file(shared / "formats" / "xliff12" / name).document.segments
        if segment.pair.source.startswith(start)
    ]
    assert len(texts) == 3
    units = (unit(*pair, name=str(n)) for n, pair in enumerate([*clean, *kept, *texts]))
    _, (file,) = report(write(tmp_path / "a.xlf", xliff("".join(units))), program=FORKED)
    assert [s["post_edit"] for s in file["segments"]] == [s["target"] for s in file["segments"]]
    assert [s["findings"] for s in file["segments"][: len(clean)]] == [[]] * len(clean)
