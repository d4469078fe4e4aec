"""What is scored, in which order, and what is given up."""

import pytest

from tests.server.client import ResponseError
from tests.server.texts import long_po, name, po, target


def test_after_a_fix_only_its_segment_is_scored_and_other_fixes_are_in_place(client, script):
    buffer = client.open(long_po(1000))
    buffer.status(checked=1000)
    buffer.apply(buffer.actions(target(0))[1])
    action = buffer.actions(target(1))[0]
    buffer.apply(action)
    assert f"Das Gebäude {name(0)}" in buffer.text
    assert f"Das Heim {name(1)}" in buffer.text
    assert len(buffer.diagnostics()) == 998
    assert sorted(script.scored()[1000:]) == [f"Das Gebäude {name(0)}", f"Das Heim {name(1)}"]


def test_an_entry_added_at_the_top_is_the_only_one_scored(client, script):
    buffer = client.open(long_po(30))
    buffer.status()
    buffer.replace('\nmsgid "The', '\nmsgid "Save"\nmsgstr "Sparen"\n\nmsgid "The')
    assert buffer.underlined() == ["Sparen"] + ["Haus"] * 30
    assert script.scored()[30:] == ["Sparen"]


def test_undoing_and_reopening_score_nothing(client, script):
    buffer = client.open(po(("A home", "Ein Haus")))
    buffer.status()
    buffer.replace("Haus", "Heim")
    buffer.status()
    buffer.replace("Heim", "Haus")
    assert buffer.underlined() == ["Haus"]
    buffer.close()
    assert client.open(buffer.text, "file:///copy.po").underlined() == ["Haus"]
    assert script.scored() == ["Ein Haus", "Ein Heim"]


def test_nothing_is_published_for_a_closed_file(client, script):
    script.set(f"hold-{name(50)}")
    buffer = client.open(long_po(1000))
    script.wait_for("held")
    buffer.status("checking")
    client.until(lambda: buffer.publications()[-1]["diagnostics"])
    buffer.close()
    closed = client.sync()
    script.wait_for("stopped")
    script.clear(f"hold-{name(50)}")
    client.open(po(("Save", "Sparen")), "file:///next.po").status()
    assert buffer.publications()[-1] == {"uri": buffer.uri, "diagnostics": []}
    assert not [message for message in client.received[closed:] if buffer.uri in str(message)]
    assert target(50) not in script.scored()


def test_nothing_is_published_for_an_old_version(client, script):
    script.set(f"hold-{name(50)}")
    buffer = client.open(long_po(100))
    script.wait_for("held")
    buffer.replace("msgid", "# a new first line\nmsgid")
    changed = client.sync()
    script.clear(f"hold-{name(50)}")
    assert buffer.underlined() == ["Haus"] * 100
    for publication in buffer.publications(since=changed):
        assert publication["version"] == 2
        assert {buffer.at(found["range"]) for found in publication["diagnostics"]} == {"Haus"}
    assert len(script.scored()) == 100


def test_the_open_segment_is_scored_first_and_then_those_after_it(client, script):
    script.set("hold-load")
    buffer = client.open(long_po(100))
    buffer.move_cursor(target(70))
    buffer.status("loading")
    client.sync()
    script.clear("hold-load")
    buffer.status()
    assert script.events("underline", "suggest")[:2] == [
        ["underline", target(70)],
        ["suggest", target(70)],
    ]
    assert script.scored() == [target(n % 100) for n in range(70, 170)]


def test_a_segment_that_was_edited_and_left_does_not_wait_for_the_whole_file(client, script):
    script.set("hold-load")
    buffer = client.open(long_po(100))
    buffer.replace(target(10), "Sparen")
    buffer.status("loading")
    buffer.move_cursor(target(11))
    client.sync()
    script.clear("hold-load")
    buffer.status()
    steps = [event[:2] for event in script.events("underline", "suggest")[2:4]]
    assert steps == [["underline", "Sparen"], ["underline", target(12)]]


@pytest.mark.parametrize("is_other_file", [False, True])
def test_background_work_gives_way_to_the_open_segment(client, script, is_other_file):
    script.set(f"hold-{name(0)}")
    buffer = background = client.open(long_po(100))
    held = script.wait_for("held")
    if is_other_file:
        buffer = client.open(po(("The house", target(900))), "file:///other.po")
    wanted = target(900 if is_other_file else 90)
    assert buffer.actions(wanted)[0]["title"] == "Change “Haus” to “Heim”"
    assert script.wait_for("stopped") == held
    script.clear(f"hold-{name(0)}")
    assert len(background.diagnostics()) == 100


def test_an_edit_stops_the_work_on_the_text_before_it(client, script):
    buffer = client.open(po(("A home", "Ein Heim")))
    buffer.status()
    script.set("hold-Hau")
    buffer.replace("Heim", "Hau")
    script.wait_for("held")
    buffer.replace("Hau", "Haus")
    assert buffer.underlined() == ["Haus"]
    assert script.events("stopped") == [["stopped", "Ein Hau"]]


def test_underlines_come_first_and_a_request_waits_for_the_suggestions(client, script):
    script.set("hold-suggest")
    buffer = client.open(po(("A home", "Ein Haus"), ("Right", "Richtig")))
    assert buffer.underlined("checking", checked=2) == ["Haus"]
    request = buffer.ask_for_actions("Haus")
    client.sync()
    script.clear("hold-suggest")
    assert client.result(request)[0]["isPreferred"]
    buffer.status()
    assert script.events("suggest") == [["suggest", "Ein Haus"]]


def test_a_waiting_request_is_not_answered_with_edits_for_an_old_text(client, script):
    script.set("hold-suggest")
    buffer = client.open(po(("A home", "Ein Haus")))
    buffer.status("checking", checked=1)
    request = buffer.ask_for_actions("Haus")
    client.sync()
    buffer.replace("Ein", "Ein großes")
    client.sync()
    script.clear("hold-suggest")
    with pytest.raises(ResponseError, match="has changed"):
        client.result(request)


def test_other_findings_of_an_edited_segment_stay_until_the_model_has_seen_it(client, script):
    buffer = client.open(po(("Save the home", "Sparen Sie das Haus")))
    buffer.status()
    script.set("hold-underline")
    buffer.apply(buffer.actions("Sparen")[0])
    assert buffer.underlined("checking", checked=0) == ["Haus"]
    buffer.apply(buffer.actions("Haus")[0])
    assert "Speichern Sie das Heim" in buffer.text


def test_a_long_file_shows_progress_until_it_is_checked(client, script):
    script.set(f"hold-{name(60)}")
    buffer = client.open(long_po(100))
    shown = client.wait(lambda m: m.get("method") == "$/progress" and "of 100" in str(m))["params"]
    script.clear(f"hold-{name(60)}")
    buffer.status()
    end = {"token": shown["token"], "value": {"kind": "end"}}
    assert client.wait(lambda message: message.get("params") == end)
