"""The bilingual view of a text that an editor holds, as VS Code's custom editor uses it."""

import pytest

from tests.web.jobs import PETS, TAGGED, confirmed
from tests.web.programs import Client


@pytest.fixture
def host(start, connect):
    def open_view(text: str) -> Client:
        client = connect(start("apeqe-lsp", "--ws", "--memory", "off"), "file:///job.xlf")
        client.open_text(text)
        client.view("open", changes=[])
        return client

    return open_view


def set_text(client: Client, version: int, text: str) -> None:
    item = {"uri": client.uri, "version": version}
    client.notify(
        "textDocument/didChange", {"textDocument": item, "contentChanges": [{"text": text}]}
    )
    client.view("refresh")


def applied(text: str, edit: dict) -> str:
    lines = text.splitlines(keepends=True)
    start, end = (
        len("".join(lines[: edit["range"][side]["line"]])) + edit["range"][side]["character"]
        for side in ("start", "end")
    )
    return text[:start] + edit["newText"] + text[end:]


def test_a_change_becomes_edits_and_the_rows_follow_the_editors_text(host):
    client = host(PETS)
    answer = client.view("edits", changes=[client.changed("2", "Hond & 2", confirmed=True)])
    (edit,) = answer["edits"]
    text = applied(PETS, edit)
    assert answer["version"] == 1
    assert text == confirmed(PETS.replace("De hond.", "Hond &amp; 2"), "Hond &amp; 2")
    assert client.targets()[1] == "De hond."

    set_text(client, 2, text)
    row = client.rows["2"]
    assert (row["target"]["text"], row["confirmed"], row["saved"]) == ("Hond & 2", True, None)
    assert [finding["kind"] for finding in row["findings"]] == ["number"]

    set_text(client, 3, PETS)
    assert (client.targets()[1], client.rows["2"]["confirmed"]) == ("De hond.", False)


def test_a_change_that_cannot_be_written_stays_on_its_row(host):
    client = host(TAGGED)
    half = {"text": "\ufffcOpslaan", "tags": client.rows["1"]["target"]["tags"][:1]}
    assert client.view("edits", changes=[client.changed("1", target=half)])["edits"] == []
    set_text(client, 2, TAGGED.replace("De hond", "Het hondje"))
    assert client.targets() == ["\ufffcOpslaan", "Het hondje."]
    assert client.rows["1"]["problem"]


def test_a_half_typed_or_unreadable_text_is_reported(host):
    client = host(PETS)
    set_text(client, 2, PETS.replace("De hond.</target>", "De hond.</targ"))
    assert "job.xlf" in client.update["outline"]["problem"]
    assert client.targets()[0] == "De kat."
    set_text(client, 3, "<html/>")
    assert "job.xlf" in client.update["warning"]
