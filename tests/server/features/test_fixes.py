"""Quick fixes and hovers."""

import pytest

from tests.server.client import Client
from tests.server.script import command
from tests.server.texts import po, unit, xliff

XLIFF = "file:///job/de.xlf"
FIX_SEGMENT = "Apply all safe fixes in this segment"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("script")
    server = Client(command(folder), folder / "server.log")
    server.initialize({"memory": False, "cache": False})
    yield server
    server.stop()


@pytest.fixture
def client(server):
    """These tests leave nothing behind that matters, so they share one process."""
    server.sync()
    server.received.clear()
    return server


def test_each_suggestion_is_a_fix_for_its_diagnostic(client):
    buffer = client.open(po(("Save the home", "Sparen Sie das Haus")))
    _, diagnostic = buffer.diagnostics()
    assert (diagnostic["code"], diagnostic["source"]) == ("word", "apeqe")
    first, second, dismissal, _ = buffer.actions("Haus")
    assert (first["title"], first["isPreferred"]) == ("Change “Haus” to “Heim”", True)
    assert (second["title"], second["isPreferred"]) == ("Change “Haus” to “Gebäude”", False)
    assert first["diagnostics"] == [diagnostic]
    assert dismissal["title"] == "Dismiss the finding on “Haus”"


def test_fixing_a_whole_segment_applies_only_what_is_safe(client):
    source, other = "Save {file} in the home of {user}", ("A home", "Ein Haus")
    buffer = client.open(po((source, "Sparen Sie {File} im Haus von {user}"), other))
    buffer.status()
    assert buffer.actions("in Haus")[0]["isPreferred"]
    assert FIX_SEGMENT not in [action["title"] for action in buffer.actions("in Haus")]
    buffer.apply(buffer.action("Sie", FIX_SEGMENT))
    assert buffer.text == po((source, "Sparen Sie {file} im Haus von {user}"), other)


def test_fixes_are_never_offered_as_actions_to_run_on_saving(client):
    buffer = client.open(po(("A home", "Ein Haus")))
    buffer.status()
    assert buffer.actions("Haus", only=["source.fixAll"]) == []
    assert buffer.actions("Haus", only=["refactor", "quickfix.other"]) == []
    assert buffer.actions("Haus", only=["quickfix"]) == buffer.actions("Haus", only=[""]) != []


def test_a_client_that_declares_nothing_gets_plain_messages(unstarted):
    unstarted.initialize(capabilities={})
    buffer = unstarted.open(po(("A *home*", "Ein *Haus*")))
    unstarted.wait(lambda message: "looks wrong" in str(message))
    assert [command["command"] for command in buffer.actions("Haus")] == [
        "apeqe.dismiss",
        "apeqe.ignoreRule",
    ]
    hover = buffer.hover("Haus")["contents"]
    assert hover["kind"] == "plaintext"
    assert hover["value"].startswith("Source: A *home*\n\nSuggested: Ein *Heim*")
    methods = {message.get("method") for message in unstarted.received}
    assert methods == {None, "textDocument/publishDiagnostics"}


@pytest.mark.parametrize(
    ("source", "before", "underlined", "after"),
    [
        (
            'Click <g id="1">Save</g><x id="2"/>.',
            'Klicken Sie auf <g id="1">Sparen</g><x id="2"/>.',
            "Sparen",
            'Klicken Sie auf <g id="1">Speichern</g><x id="2"/>.',
        ),
        (
            'Copy <ph id="1">{file}</ph> to the drive.',
            'Kopieren Sie <ph id="1">{file}</ph> auf die Fahrt.',
            "Fahrt",
            'Kopieren Sie <ph id="1">{file}</ph> auf die R&amp;D-Laufwerk.',
        ),
        ("The drive", "<![CDATA[Die Fahrt]]>", "Fahrt", "<![CDATA[Die R&D-Laufwerk]]>"),
    ],
)
def test_a_fix_leaves_tags_and_escapes_in_order(client, source, before, underlined, after):
    buffer = client.open(xliff(unit(source, before)), XLIFF)
    assert buffer.underlined() == [underlined]
    buffer.apply(buffer.actions(underlined)[0])
    assert buffer.text == xliff(unit(source, after))


def test_a_tag_inside_a_word_survives_its_fix(client):
    buffer = client.open(xliff(unit('Sa<x id="3"/>ve', 'Spa<x id="3"/>ren')), XLIFF)
    assert buffer.underlined() == ['Spa<x id="3"/>ren']
    action = buffer.actions("Spa")[0]
    assert action["title"] == "Change “Sparen” to “Speichern”"
    buffer.apply(action)
    target = buffer.text.partition("<target>")[2].partition("</target>")[0]
    assert target.count('<x id="3"/>') == 1
    assert target.replace('<x id="3"/>', "") == "Speichern"


def test_units_with_one_id_in_two_files_are_kept_apart(client):
    wrong, other = unit("A home", "Ein Haus"), unit("No home", "Kein Haus")
    buffer = client.open(xliff(wrong, other), XLIFF)
    assert buffer.underlined() == ["Haus", "Haus"]
    buffer.apply(buffer.actions("Kein Haus")[0])
    assert buffer.text == xliff(wrong, unit("No home", "Kein Heim"))
    assert [found["range"] for found in buffer.diagnostics()] == [buffer.range("Haus")]


def test_a_fix_that_the_charset_cannot_hold_is_not_offered(client):
    latin = "de\\nContent-Type: text/plain; charset=ISO-8859-1"
    buffer = client.open(po(("A word", "Ein Zitat"), language=latin))
    assert buffer.underlined() == ["Zitat"]
    assert [action for action in buffer.actions("Zitat") if "edit" in action] == []


def test_hover_shows_the_source_and_the_post_edit_with_their_tags(client):
    buffer = client.open(xliff(unit('<g id="1">Save</g> it', '<g id="1">Sparen</g> Sie es')), XLIFF)
    buffer.status()
    source, suggested, score = buffer.hover("Sparen")["contents"]["value"].split("\n\n")
    assert source.startswith("**Source**")
    assert (
        source.partition("text\n")[2].replace("Save", "Speichern").replace(" it", " Sie es")
        == (suggested.partition("text\n")[2])
    )
    assert "\ufffc" not in source
    assert score == "Risk: 36%. Expected share of words to edit: 25%."


def test_hover_keeps_the_users_text_from_being_markup(client):
    hostile = "\\n```\\n![x](http://example.invalid/x.png) \x1b[31m"
    buffer = client.open(po((f"Look{hostile}", f"Schau{hostile}")))
    buffer.status()
    assert buffer.hover("Schau")["contents"]["value"].startswith(
        "**Source**\n````text\nLook\n```\n![x](http://example.invalid/x.png) \ufffd[31m\n````\n"
    )


def test_hover_gives_no_all_clear(client):
    for language, state, verdict in (
        ("de", "ready", "No findings, which is no proof that it is right."),
        ("fi", "noModel", "no model saw this text"),
    ):
        buffer = client.open(po(("A door", "Ovi"), language=language))
        buffer.status(state)
        assert verdict in buffer.hover("Ovi")["contents"]["value"]


def test_hover_says_why_a_segment_is_not_checked(client):
    buffer = client.open(xliff(unit("A home", "Ein Haus", 'id="1" translate="no"')), XLIFF)
    assert buffer.diagnostics(total=0) == []
    assert buffer.hover("Haus")["contents"]["value"].endswith("Not checked: untranslatable.")
    assert buffer.hover("<xliff") is None
