"""The server's copy of a text, and the places that it names in it."""

import random

import pytest

from tests.server.client import FULL
from tests.server.texts import po, unit, xliff

GERMAN = {"targetLang": "de"}


def columns(line: int, start: int, end: int) -> dict:
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


def test_only_cr_and_lf_end_a_line(unstarted):
    unstarted.initialize(GERMAN)
    for n, separator in enumerate("\u2028\u2029\x85\x0c"):
        buffer = unstarted.open(f'msgid "a{separator}b"\nmsgstr "Haus"', f"file:///{n}.po")
        assert [found["range"] for found in buffer.diagnostics()] == [columns(1, 8, 12)]
        buffer.change((columns(1, 8, 12), "Heim"))
        assert buffer.diagnostics() == []
        buffer.change((columns(1, 12, 12), " Haus"))
        assert buffer.underlined() == ["Haus"]
        assert "Heim Heim" in buffer.hover("Haus")["contents"]["value"]


@pytest.mark.parametrize(
    ("encoding", "start", "end"), [("utf-16", 13, 17), ("utf-8", 17, 21), ("utf-32", 11, 15)]
)
def test_columns_are_in_the_agreed_encoding(unstarted, encoding, start, end):
    offered = unstarted.initialize(GERMAN, FULL | {"general": {"positionEncodings": [encoding]}})
    assert offered["positionEncoding"] == encoding
    buffer = unstarted.open('msgid "😋😋 home"\nmsgstr "😋😋 Haus"')
    assert [found["range"] for found in buffer.diagnostics()] == [columns(1, start, end)]
    buffer.apply(buffer.actions("Haus")[0])
    assert buffer.text.endswith('msgstr "😋😋 Heim"')
    assert buffer.diagnostics() == []


def test_diagnostics_go_to_the_very_uri_that_was_opened(client):
    uri = "file:///c%3A/%C3%9Cbersetzungen/Auftrag%201/de.xlf"
    buffer = client.open(xliff(unit("The home", "Das Haus")), uri)
    assert buffer.underlined() == ["Haus"]
    assert {params["uri"] for params in client.sent("textDocument/publishDiagnostics")} == {uri}


def test_a_byte_order_mark_and_mixed_line_ends_stay(client):
    text = "\ufeff" + po(("A home", "Ein Haus"), ("Save", "Sparen")).replace('"\n', '"\r\n', 3)
    buffer = client.open(text)
    assert buffer.underlined(total=2) == ["Haus", "Sparen"]
    buffer.apply(buffer.actions("Sparen")[0])
    assert buffer.text == text.replace("Sparen", "Speichern")


def test_a_change_may_bring_the_whole_text(client, script):
    buffer = client.open(po(("A home", "Ein Haus"), ("Keep", "Behalten")))
    buffer.status()
    buffer.set_text(buffer.text.replace("Behalten", "Sparen"))
    assert buffer.underlined() == ["Haus", "Sparen"]
    assert script.scored() == ["Ein Haus", "Behalten", "Sparen"]


def test_a_file_that_is_not_open_is_not_read_from_disk(client, tmp_path):
    (path := tmp_path / "secret.po").write_text(po(("A home", "Ein Haus")))
    about = {"textDocument": {"uri": path.as_uri()}, "position": {"line": 4, "character": 13}}
    assert client.request("textDocument/hover", about) is None


@pytest.mark.parametrize("name", ["de.po", "de.xlf"])
def test_after_any_edits_the_results_are_those_of_the_text_opened_afresh(client, name):
    entries = [(f"The home {word}", f"Das Haus 😋 {word}") for word in ("a", "b", "c", "d")]
    units = "\n".join(unit(*entry, f'id="{n}"') for n, entry in enumerate(entries))
    buffer = client.open(po(*entries) if name == "de.po" else xliff(units), f"file:///{name}")
    original, chance = buffer.text, random.Random(1)
    for attempt in range(40):
        if attempt % 4 == 0:
            buffer.set_text(original)
        for _ in range(chance.randint(1, 2)):
            start = chance.randrange(original.index("The home"), len(buffer.text))
            end = min(start + chance.choice([0, 0, 1, 5, 40]), len(buffer.text))
            place = {"start": buffer.position(start), "end": buffer.position(end)}
            buffer.change((place, chance.choice(["", " Sparen ", '"', "<", "\n", "ü", " 12 "])))
        fresh = client.open(buffer.text, f"file:///{attempt}/{name}")
        state = client.until(lambda fresh=fresh: settled_state(fresh))
        assert buffer.diagnostics(state) == fresh.diagnostics(state)
        fresh.close()


def settled_state(buffer) -> str | None:
    states = [s["state"] for s in buffer.client.sent("apeqe/status") if s["uri"] == buffer.uri]
    return states[-1] if states and states[-1] not in ("loading", "checking") else None
