"""Corrections and dismissals in a text editor, and what they teach."""

import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.forking import installed
from tests.memory.teaching import memory_of
from tests.server.client import PATIENCE, ResponseError
from tests.server.texts import long_po, po, unit, xliff

OPEN = ("Open the folder.", "Öffnen Sie den Falter.")
CLOSE = ("Now open the folder again.", "Öffnen Sie den Falter jetzt erneut.")
JOB = po(OPEN, CLOSE)
REMEMBERED = ("memory", "Falter")
HOME = ("A home", "Ein Haus")
AFTER_DELAY = 2
FOLDER = Path("/job/de.po")


@pytest.fixture
def start(launch, scripted_command):
    def started():
        client = launch(scripted_command)
        client.initialize()
        return client

    return started


@pytest.fixture
def client(start):
    client = start()
    yield client
    assert "internal error" not in client.log.read_text()


def opened(client, text, uri="file:///job/de.po"):
    buffer = client.open(text, uri)
    buffer.status()
    return buffer


def leave(client) -> None:
    client.request("shutdown")
    client.notify("exit")
    client.process.wait(PATIENCE)


def taught(client) -> list[tuple[str, str]]:
    """Ends the server, and gives each MT in the memory with what became of it."""
    leave(client)
    with closing(memory_of(FOLDER)) as memory:
        return [(lesson.written.mt, lesson.written.target) for lesson in memory.lessons()]


def test_a_saved_correction_is_offered_in_open_files_other_servers_and_later(client, start, script):
    buffer = opened(client, JOB)
    others = [opened(each, po(CLOSE), "file:///job/other.po") for each in (client, start())]
    buffer.replace("Falter", "Ordner")
    buffer.status()
    scored = script.scored()
    buffer.save()
    for each in (buffer, *others):
        (diagnostic,) = each.shows(REMEMBERED)
        assert diagnostic["severity"] == 3
    assert script.scored() == scored
    buffer.apply(buffer.action("Falter", "Change “Falter” to “Ordner”"))
    assert buffer.text == JOB.replace("Falter", "Ordner")
    opened(start(), po(CLOSE), "file:///job/later.po").shows(REMEMBERED)


def test_other_folders_and_untitled_text_are_kept_apart_and_the_status_says_so(client):
    buffer = opened(client, JOB)
    others = [opened(client, JOB, uri) for uri in ("file:///other/de.po", "untitled:de.po")]
    buffer.replace("Falter", "Ordner")
    buffer.save()
    buffer.shows(REMEMBERED)
    assert [each.underlined() for each in others] == [[], []]
    names = [memory_of(FOLDER).name, memory_of(Path("/other/de.po")).name, None]
    assert [each.status()["memory"] for each in (buffer, *others)] == names


def test_the_status_says_when_no_model_has_seen_the_text(client):
    buffer = client.open(po(OPEN, language="fi"), "file:///job/fi.po")
    assert "No model has seen this text" in buffer.status("noModel")["message"]


@pytest.mark.parametrize("ending", ["exit", "closed pipe", "signal"])
def test_saving_and_quitting_at_once_loses_no_lesson(client, start, ending):
    buffer = opened(client, JOB)
    buffer.replace("Falter", "Ordner")
    buffer.save()
    if ending == "exit":
        leave(client)
    elif ending == "signal":
        client.sync()
        client.process.terminate()
    else:
        client.process.stdin.close()
    client.process.wait(PATIENCE)
    assert taught(start()) == [(OPEN[1], "Öffnen Sie den Ordner.")]


def test_typing_teaches_nothing_and_an_automatic_save_spares_the_open_segment(client):
    buffer = opened(client, po(OPEN, HOME, ("A dog", "Ein Hunt")))
    buffer.replace("Falter", "Ordner")
    buffer.replace("Hunt", "Hu")
    buffer.save(AFTER_DELAY)
    buffer.replace("Ein Haus", "Ein sch Haus")
    buffer.status()
    buffer.apply(buffer.action("Haus", "Change “Haus” to “Heim”"))
    buffer.status()
    assert taught(client) == [(OPEN[1], "Öffnen Sie den Ordner.")]


def test_an_accepted_fix_is_taught_until_it_is_undone(client):
    buffer = opened(client, po(("Save the home", "Sparen Sie das Haus"), HOME))
    for word, title in [("Sparen", "Change"), ("Haus", "Change “Haus” to “Geb")]:
        buffer.apply(buffer.action(word, title))
        buffer.status()
    buffer.replace("Gebäude", "Haus")
    buffer.status()
    buffer.apply(buffer.action("Ein Haus", "Change “Haus” to “Heim”"))
    buffer.status()
    buffer.replace("Heim", "Haus")
    buffer.status()
    assert taught(client) == [("Sparen Sie das Haus", "Speichern Sie das Haus")]


def test_undoing_a_saved_correction_takes_its_offer_back(client):
    buffer = opened(client, JOB)
    buffer.replace("Falter", "Ordner")
    buffer.save()
    buffer.shows(REMEMBERED)
    buffer.replace("Ordner", "Falter")
    buffer.shows()
    assert taught(client) == []


def test_undoing_a_remembered_fix_in_a_repetition_keeps_the_lesson_behind_it(client):
    first = opened(client, po(OPEN))
    first.replace("Falter", "Ordner")
    first.save()
    later = opened(client, po(OPEN), "file:///job/later.po")
    later.shows(REMEMBERED)
    later.apply(later.action("Falter", "Change"))
    later.status()
    later.replace("Ordner", "Falter")
    later.status()
    assert taught(client) == [(OPEN[1], "Öffnen Sie den Ordner.")]


def test_a_correction_keeps_its_mt_when_entries_are_added_or_broken_on_the_way(client):
    buffer = opened(client, JOB)
    buffer.replace("Falter", 'Ord"')
    buffer.status("unreadable")
    buffer.replace('\nmsgid "Open', '\nmsgid "New"\nmsgstr "Neu"\n\nmsgid "Open')
    buffer.replace('Ord"', "Ordner")
    buffer.status()
    buffer.save()
    assert taught(client) == [(OPEN[1], "Öffnen Sie den Ordner.")]


def test_saving_spares_the_corrected_word_and_confirming_the_whole_segment(client, start):
    text = po(("Save the home", "Sparen Sie das Heim"))
    buffer = opened(client, text.replace('msgid "Save', '#, fuzzy\nmsgid "Save'))
    buffer.replace("Heim", "Haus")
    buffer.shows(("word", "Sparen"), ("word", "Haus"))
    buffer.save()
    buffer.shows(("word", "Sparen"))
    buffer.replace("#, fuzzy\n", "")
    buffer.shows()
    buffer.save()
    leave(client)
    assert opened(start(), buffer.text).underlined() == []


def test_confirming_ends_the_doubts_also_without_a_memory_until_it_is_taken_back(unstarted):
    unstarted.initialize({"memory": "no"})
    buffer = opened(unstarted, po(HOME).replace('msgid "A', '#, fuzzy\nmsgid "A'))
    buffer.replace("#, fuzzy\n", "")
    buffer.shows()
    buffer.replace('msgid "A', '#, fuzzy\nmsgid "A')
    buffer.shows(("word", "Haus"))


def test_a_file_that_was_replaced_teaches_nothing(client):
    buffer = opened(client, long_po(30))
    buffer.set_text(buffer.text.replace("Das Haus", "Die Hütte"))
    buffer.save()
    assert taught(client) == []


def test_a_dismissal_outlasts_a_new_entry_and_a_restart(client, start):
    buffer = opened(client, po(HOME, ("No home", "Kein Haus")))
    buffer.run(buffer.action("Ein Haus", "Dismiss"))
    buffer.replace('\nmsgid "A', '\nmsgid "Save"\nmsgstr "Sparen"\n\nmsgid "A')
    wanted = [("word", "Sparen"), ("word", "Haus")]
    shown = buffer.shows(*wanted)
    assert shown[1]["range"]["end"] == buffer.range("Kein Haus")["end"]
    leave(client)
    assert opened(start(), buffer.text).shows(*wanted) == shown


def test_a_dismissal_never_reaches_the_unit_with_the_same_id_in_another_file(client, start):
    text = xliff(unit(*HOME), unit(*HOME))
    buffer = opened(client, text, "file:///job/de.xlf")
    _, second = buffer.diagnostics()
    buffer.run(buffer.action("Haus", "Dismiss"))
    assert buffer.shows(("word", "Haus")) == [second]
    leave(client)
    client = start()
    assert opened(client, text, buffer.uri).shows(("word", "Haus")) == [second]
    assert opened(client, text, "file:///job/copy.xlf").underlined() == ["Haus", "Haus"]


def test_the_command_line_obeys_an_editors_dismissal(client, tmp_path):
    path = tmp_path / "Auftrag 1.po"
    path.write_text(po(("3 doors", "4 ovea"), language="fi"))
    check = [installed("apeqe"), "check", path]
    assert subprocess.run(check, capture_output=True).returncode == 1
    buffer = client.open(path.read_text(), path.as_uri())
    buffer.status("noModel")
    buffer.run(buffer.action("4", "Dismiss"))
    leave(client)
    assert subprocess.run(check, capture_output=True).returncode == 0


@pytest.mark.parametrize("memory", [True, False])
def test_a_dismissal_can_be_taken_back(unstarted, user_dir, memory):
    unstarted.initialize({"memory": memory})
    buffer = opened(unstarted, po(HOME))
    buffer.run(dismissal := buffer.action("Haus", "Dismiss"))
    buffer.shows()
    with pytest.raises(ResponseError, match="no longer there"):
        buffer.run(dismissal)
    buffer.run(buffer.action("Haus", "Restore"))
    buffer.shows(("word", "Haus"))
    leave(unstarted)
    assert (user_dir / "memory").exists() is memory


def test_a_damaged_memory_is_named_once_and_checking_goes_on(user_dir, client):
    (user_dir / "memory").mkdir()
    (path := memory_of(FOLDER).path).write_bytes(b"not a database" * 100)
    buffer = opened(client, po(HOME, OPEN))
    buffer.replace("Falter", "Ordner")
    buffer.save()
    assert buffer.underlined() == ["Haus"]
    leave(client)
    (message,) = client.shown()
    assert f"{path} is damaged" in message
    assert path.read_bytes() == b"not a database" * 100


def test_a_locked_memory_holds_up_neither_checking_nor_the_lesson(client, user_dir):
    buffer = opened(client, po(HOME, OPEN, CLOSE))
    buffer.run(buffer.action("Haus", "Dismiss"))
    buffer.replace("Falter", "Ordner")
    buffer.save()
    buffer.shows(REMEMBERED)
    with closing(sqlite3.connect(memory_of(FOLDER).path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        buffer.replace("Falter jetzt", "Ordner Sparen")
        buffer.save()
        assert buffer.underlined() == ["Sparen"]
    assert len(taught(client)) == 2
