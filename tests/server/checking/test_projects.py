"""A project's apeqe.toml, and its glossary."""

import pytest

from apeqe_core.resources import Resources
from lsp_server.checking.configuration import Configuration, Launch, Place, up_to_date
from tests.memory.teaching import memory_of
from tests.server.texts import po

CHANGED = "workspace/didChangeConfiguration"
DOUBTFUL = po(("Perhaps a home", "Vielleicht ein Haus"))
FOLDER = po(("Open the folder.", "Öffnen Sie die Mappe."))
MAYBE, HOUSE = ("word", "Vielleicht"), ("word", "Haus")


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "Kunde Ä").mkdir()
    return folder


@pytest.fixture
def uri(project):
    return (project / "job" / "de.po").as_uri()


def write(path, text):
    """In one step, so that the server never sees half of it."""
    (fresh := path.with_suffix(".new")).write_text(text, encoding="utf-8")
    fresh.replace(path)


def test_each_file_follows_its_project_unless_the_user_has_chosen(client, project, uri):
    write(project / "apeqe.toml", 'sensitivity = "high"')
    inside, outside = client.open(DOUBTFUL, uri), client.open(DOUBTFUL)
    assert inside.underlined() == ["Vielleicht", "Haus"]
    assert outside.underlined() == ["Haus"]
    client.notify(CHANGED, {"settings": {"apeqe": {"sensitivity": "normal"}}})
    inside.shows(HOUSE)
    client.notify(CHANGED, {"settings": {"apeqe": {"sensitivity": None}}})
    inside.shows(MAYBE, HOUSE)


def test_changes_to_the_project_file_and_the_glossary_are_picked_up(client, project, uri):
    buffer = client.open(FOLDER, uri)
    assert buffer.underlined() == []
    write(project / "terms.csv", "en,de\nfolder,Ordner\n")
    write(project / "apeqe.toml", 'glossary = "terms.csv"')
    client.until(lambda: buffer.publications()[-1]["diagnostics"])
    (diagnostic,) = buffer.diagnostics()
    assert (diagnostic["code"], diagnostic["severity"]) == ("term", 2)
    assert "Ordner" in diagnostic["message"]
    write(project / "terms.csv", "en,de\nfolder,Mappe\n")
    buffer.shows()


def test_a_large_glossary_and_a_long_segment_are_checked_aside_with_the_same_result(
    client, project, uri
):
    rows = "".join(f"term{number},Begriff{number}\n" for number in range(2_100))
    write(project / "terms.csv", f"en,fi\nfolder,kansio\n{rows}")
    write(project / "apeqe.toml", 'glossary = "terms.csv"')
    long = ("Wait 3 days. " + "Then rest. " * 200, "Odota 4 päivää. " + "Lepää sitten. " * 200)
    buffer = client.open(po(long, ("The folder", "Mappi"), language="fi"), uri)
    assert [each["code"] for each in buffer.diagnostics("noModel")] == ["number", "term"]
    buffer.replace("Odota 4", "Odota 5")
    buffer.replace("Mappi", "Kansio")
    assert buffer.underlined("noModel") == ["5"]


def test_a_projects_language_replaces_the_files_own(client, project, uri):
    write(project / "apeqe.toml", 'target_lang = "de"')
    assert client.open(po(("A home", "Ein Haus"), language="fi"), uri).underlined() == ["Haus"]


def test_an_approved_term_is_not_underlined(client, project, uri):
    write(project / "terms.csv", "en,de\nhome,Haus\n")
    write(project / "apeqe.toml", 'glossary = "terms.csv"')
    assert client.open(DOUBTFUL, uri).underlined() == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sensitivity = high", "apeqe.toml: is not valid TOML"),
        ('sensitivity = "huge"', "sensitivity must be one of"),
        ('glossary = "gone.csv"', "gone.csv: cannot be read"),
    ],
)
def test_a_bad_file_is_named_once_and_checking_goes_on(client, project, uri, text, cause):
    write(project / "apeqe.toml", text)
    for name in (f"{uri}.copy.po", uri):
        buffer = client.open(DOUBTFUL, name)
        assert buffer.underlined() == ["Haus"]
    write(project / "apeqe.toml", 'sensitivity = "high"')
    buffer.shows(MAYBE, HOUSE)
    (message,) = client.shown()
    assert cause in message


@pytest.mark.parametrize(
    ("text", "memories"),
    [('memory = "acme"', ["acme.sqlite"]), ('memory = "off"', []), ('memory = "acme', [])],
)
def test_text_goes_into_no_memory_but_the_projects(
    unstarted, project, uri, user_dir, text, memories
):
    write(project / "apeqe.toml", text)
    unstarted.initialize()
    buffer = unstarted.open(FOLDER, uri)
    buffer.status()
    buffer.replace("die Mappe", "den Ordner")
    buffer.save()
    unstarted.process.stdin.close()
    unstarted.process.wait()
    assert [path.name for path in user_dir.glob("memory/*")] == memories


def test_a_websocket_servers_files_keep_their_own_memories_within_its_folder(tmp_path):
    def memory(path, is_chosen=False):
        place = Place(path, Launch(anchor=tmp_path / "clients", is_anchor_chosen=is_chosen))
        return up_to_date(Configuration(), place, {}, Resources()).settings.memory

    (tmp_path / "clients").mkdir()
    files = [tmp_path / "clients" / client / "de.po" for client in "ab"]
    assert [memory(path) for path in files] == [memory_of(path).name for path in files]
    for path in (tmp_path / "clients" / ".." / "elsewhere" / "de.po", None):
        assert memory(path) is None
        assert memory(path, is_chosen=True) == memory_of(tmp_path / "clients").name
