from tests.server.texts import po, unit, xliff

CHANGED = "workspace/didChangeConfiguration"
DOUBTFUL = po(("Perhaps a home", "Vielleicht ein Haus"))


def test_a_new_sensitivity_applies_to_open_files(client):
    buffer = client.open(DOUBTFUL)
    assert buffer.underlined() == ["Haus"]
    client.notify(CHANGED, {"settings": {"apeqe": {"sensitivity": "high"}}})
    assert buffer.underlined(findings=2) == ["Vielleicht", "Haus"]


def test_the_server_asks_for_settings_that_a_change_does_not_bring(client):
    buffer = client.open(DOUBTFUL)
    client.notify(CHANGED, {"settings": None})
    asked = client.wait(lambda message: message.get("method") == "workspace/configuration")
    assert asked["params"] == {"items": [{"section": "apeqe"}]}
    client.send(id=asked["id"], result=[{"sensitivity": "high"}])
    assert buffer.underlined(findings=2) == ["Vielleicht", "Haus"]


def test_a_bad_setting_is_named_and_the_others_apply(unstarted):
    unstarted.initialize({"device": "toaster", "sensitivity": "high"})
    assert unstarted.open(DOUBTFUL).underlined() == ["Vielleicht", "Haus"]
    (message,) = unstarted.shown()
    assert "device must be one of" in message


def test_all_checks_signed_off_segments_too(client):
    text = xliff(unit("A home", "Ein Haus")).replace("<target>", '<target state="signed-off">')
    buffer = client.open(text, "file:///de.xlf")
    assert buffer.underlined(total=0) == []
    client.notify(CHANGED, {"settings": {"apeqe": {"all": True}}})
    assert buffer.underlined(total=1) == ["Haus"]


def test_languages_apply_only_where_a_file_names_none(client):
    table = client.open("A home\tEin Haus\n", "file:///job.tsv")
    finnish = client.open(po(("A home", "Haus"), language="fi"))
    assert "targetLang" in table.status("notBilingual")["message"]
    client.notify(CHANGED, {"settings": {"apeqe": {"sourceLang": "en", "targetLang": "de"}}})
    assert table.underlined() == ["Haus"]
    assert finnish.underlined("noModel") == []
