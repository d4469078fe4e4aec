"""Other wordings and the whole post-edit, from the server with the shipped model."""

from tests.server.texts import po

INVOKED, AUTOMATIC = 1, 2
SOURCE = "The dog slept after a fire had destroyed the garden."
TARGET = "Der Hund schlief, nachdem ein Brand das Fahrrad zerstört hatte."


def rewrites(buffer, text, **context):
    return [one for one in buffer.actions(text, **context) if one["kind"] == "refactor.rewrite"]


def test_a_selection_gets_other_wordings_and_a_whole_target_the_post_edit(
    launch, forked_command, model_dir
):
    client = launch(forked_command)
    client.initialize({"memory": False})
    buffer = client.open(text := po((SOURCE, TARGET)))
    assert "Brand" not in buffer.underlined()
    assert rewrites(buffer, "Brand", triggerKind=AUTOMATIC) == []
    assert rewrites(buffer, "Brand") == []
    assert rewrites(buffer, "Brand", triggerKind=INVOKED, only=["quickfix"]) == []
    assert rewrites(buffer, "destroyed", triggerKind=INVOKED) == []

    [best, *_] = rewrites(buffer, "Brand", triggerKind=INVOKED)
    assert best["title"] == "Reword: Change “Brand” to “Feuer”"
    [whole] = buffer.actions("destroyed", only=["refactor"])
    assert rewrites(buffer, TARGET, triggerKind=INVOKED) == [whole]
    assert whole["title"].startswith("Apply the model's post-edit: ")
    assert "Fahrrad” → “den Garten”" in whole["title"]
    buffer.apply(whole)
    assert buffer.text == text.replace("das Fahrrad", "den Garten")
