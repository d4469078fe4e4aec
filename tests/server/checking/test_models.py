"""Loading, downloading and failing models. The rules work through all of it."""

import re

from tests.server.texts import po

WRONG = po(("The home has 3 doors", "Das Haus hat 4 Türen"))
FINNISH = po(("The home has 3 doors", "Haus ja 4 ovea"), language="fi")
QUESTION = "window/showMessageRequest"


def progress(client, text: str) -> dict:
    return client.wait(lambda m: m.get("method") == "$/progress" and text in str(m))["params"]


def question(client) -> dict:
    return client.wait(lambda message: message.get("method") == QUESTION)


def download(client, *offers: str) -> None:
    arguments = {"arguments": offers} if offers else {}
    client.request("workspace/executeCommand", {"command": "apeqe.downloadModel", **arguments})


def test_the_rules_and_progress_show_while_the_model_loads(client, script):
    script.set("hold-load")
    buffer = client.open(WRONG)
    assert buffer.underlined("loading", checked=0) == ["4"]
    assert buffer.hover("Haus")["contents"]["value"].endswith("no model saw this text.")
    token = progress(client, "Loading the scripted model")["token"]
    script.clear("hold-load")
    assert buffer.underlined(checked=1, model="scripted") == ["Haus", "4"]
    assert {"token": token, "value": {"kind": "end"}} in client.sent("$/progress")
    assert client.shown() == []


def test_a_download_is_asked_for_and_shows_progress(client, script):
    script.set("missing", "hold-download")
    buffer = client.open(WRONG)
    asked = question(client)
    assert "242 MB" in asked["params"]["message"]
    assert buffer.underlined("modelMissing") == ["4"]
    assert script.events("download") == []
    client.send(id=asked["id"], result={"title": "Download"})
    assert "Downloading" in progress(client, "'percentage': 50")["value"]["message"]
    script.clear("hold-download")
    assert buffer.underlined() == ["Haus", "4"]


def test_a_declined_download_is_not_offered_again_but_can_be_asked_for(client, script):
    script.set("missing")
    client.open(WRONG)
    client.send(id=question(client)["id"], result={"title": "Not now"})
    second = client.open(WRONG, "file:///second.po")
    second.status("modelMissing")
    assert len(client.sent(QUESTION)) == 1
    assert script.events("download") == []
    download(client)
    assert second.underlined() == ["Haus", "4"]


def test_a_model_installed_meanwhile_is_found_when_a_file_is_opened(client, script):
    script.set("missing")
    first = client.open(WRONG)
    first.status("modelMissing")
    script.clear("missing")
    client.open(WRONG, "file:///second.po")
    assert first.underlined() == ["Haus", "4"]


def test_a_failed_download_names_its_cause_and_can_be_tried_again(client, script):
    script.set("missing", "fail-download")
    buffer = client.open(WRONG)
    client.send(id=question(client)["id"], result={"title": "Download"})
    assert buffer.underlined("modelFailed") == ["4"]
    assert client.shown() == ["apeqe: Only the rules run: the proxy wants a password"]
    script.clear("fail-download")
    download(client)
    assert buffer.underlined() == ["Haus", "4"]


def test_a_model_that_fails_to_load_is_reported_once(client, script):
    script.set("fail-load")
    for uri in ("file:///first.po", "file:///second.po"):
        assert client.open(WRONG, uri).underlined("modelFailed") == ["4"]
    assert client.shown() == ["apeqe: Only the rules run: the weights are damaged"]
    assert len(script.events("load")) == 1


def test_a_pair_without_a_model_is_offered_one_once(client, script):
    for uri in ("file:///first.po", "file:///second.po"):
        buffer = client.open(po(("3 doors", "4 ovea"), language="fi"), uri)
        assert buffer.underlined("noModel", model=None) == ["4"]
    asked = question(client)
    assert re.search(r"no model.*install en-fi \(about \d+ MB", asked["params"]["message"])
    client.send(id=asked["id"], result={"title": "Not now"})
    assert client.open(FINNISH, "file:///third.po").underlined("noModel") == ["4"]
    assert len(client.sent(QUESTION)) == 1
    assert script.events("install") == script.events("load") == []


def test_an_offered_model_is_installed_and_checks_the_open_file(client, script):
    script.set("fail-download")
    buffer = client.open(FINNISH)
    client.send(id=question(client)["id"], result={"title": "Install en-fi"})
    assert buffer.underlined("modelFailed") == ["4"]
    script.clear("fail-download")
    download(client)
    assert buffer.underlined(model="scripted") == ["Haus", "4"]
    assert client.open(FINNISH, "file:///second.po").underlined() == ["Haus", "4"]
    assert len(script.events("load")) == 1


def test_only_the_offer_that_is_named_is_installed(client, script):
    client.open(po(("3 doors", "4 dörrar"), language="sv"), "file:///sv.po").status("noModel")
    buffer = client.open(FINNISH)
    assert buffer.status("noModel")["offer"] == "en-fi"
    download(client, "en-fi")
    assert buffer.underlined(model="scripted", offer=None) == ["Haus", "4"]
    assert script.events("install") == [["install", "en-fi"]]


def test_asking_for_a_download_always_gets_an_answer(client, script):
    script.set("fail-gpu")
    client.open(WRONG).status()
    download(client)
    client.open(po(("3 doors", "4 ovea"), language=""), "file:///job.po").status("noModel")
    download(client)
    left_the_gpu, nothing_lacking, why_none, again = client.shown()
    assert left_the_gpu == "apeqe: The GPU has failed."
    assert nothing_lacking == "apeqe: No open translation lacks a model."
    assert "language is named" in why_none
    assert again == why_none


def test_a_crash_of_the_model_costs_only_its_batch_and_logs_no_text(unstarted):
    unstarted.initialize()
    buffer = unstarted.open(po(("A home", "Ein Haus"), ("Secret", "Geheim")))
    buffer.status()
    buffer.replace("Geheim", "Geheim Absturz")
    assert buffer.underlined("modelFailed", checked=1) == ["Haus"]
    buffer.replace("Absturz", "Sparen")
    assert buffer.underlined() == ["Haus", "Sparen"]
    assert "RuntimeError" in unstarted.log.read_text()
    assert "Geheim" not in unstarted.log.read_text() + str(unstarted.shown())
