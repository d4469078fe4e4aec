"""The installed `apeqe-lsp`: its start, its end, and messages that make no sense."""

import subprocess
import sys

import pytest

from tests.server.client import FULL, PATIENCE, ResponseError
from tests.server.texts import po


def test_help_and_initialize_answer_without_torch(launch, real_command):
    traced = [sys.executable, "-X", "importtime", *real_command]
    helped = subprocess.run([*traced, "--help"], capture_output=True, text=True, check=True)
    assert "--stdio" in helped.stdout
    client = launch([*traced, "--stdio"])
    assert client.initialize()["hoverProvider"]
    for imports in (helped.stderr, client.log.read_text()):
        assert "click" in imports
        assert "torch" not in imports


@pytest.mark.parametrize(
    "capabilities",
    [
        {},
        FULL | {"general": {"positionEncodings": ["utf-7", "utf-8", "utf-16"]}},
        {"textDocument": {"synchronization": {"willSave": True, "didSave": True}}},
    ],
)
def test_the_early_answer_to_initialize_is_the_server_s_own(launch, real_command, capabilities):
    early, late = launch(real_command), launch(real_command)
    late.notify("$/setTrace", {"value": "off"})  # only a first message is answered early
    params = {"capabilities": capabilities}
    assert early.request("initialize", params) == late.request("initialize", params)
    assert early.request("shutdown") is None
    assert [message["id"] for message in early.received if "result" in message] == [1, 2]


def test_an_initialize_that_the_server_cannot_follow_ends_it(launch, real_command):
    client = launch(real_command)
    client.ask("initialize", {"capabilities": {}, "workspaceFolders": [7]})
    assert client.process.wait(PATIENCE) == 2
    assert "not valid LSP" in client.log.read_text()


@pytest.mark.parametrize("options", [["--stdio", "--ws"], ["--port", "1"], ["--deadline", "1"]])
def test_options_that_do_not_go_together_are_refused(real_command, options):
    run = subprocess.run([*real_command, *options], capture_output=True, text=True, input="")
    assert run.returncode == 2
    assert options[0] in run.stderr.splitlines()[-1]


def test_shutdown_and_exit_end_the_process_even_while_a_model_loads(client, script):
    script.set("hold-load")
    client.open(po(("A home", "Ein Haus")))
    script.wait_for("held")
    assert client.request("shutdown") is None
    client.notify("exit")
    assert client.process.wait(PATIENCE) == 0


def test_the_process_ends_when_its_editor_is_gone(client):
    client.open(po(("A home", "Ein Haus"))).status()
    client.process.stdin.close()
    assert client.process.wait(PATIENCE) == 1


def test_bad_messages_are_survived_and_never_logged(client):
    client.write(b'{"Geheim')
    client.notify("textDocument/didOpen", {"textDocument": {"text": "Geheim"}})
    unopened = {"textDocument": {"uri": "file:///a.po", "version": 2}}
    client.notify("textDocument/didChange", {**unopened, "contentChanges": [{"text": "Geheim"}]})
    client.notify("Geheim", {})
    for params in ({"position": "Geheim"}, None):
        with pytest.raises(ResponseError) as refused:
            client.request("textDocument/hover", params)
        assert refused.value.code == -32602
    assert client.open(po(("A home", "Ein Haus"))).underlined() == ["Haus"]
    assert "Geheim" not in client.log.read_text()
    assert client.shown() == []


def test_an_unknown_model_is_named_and_the_rules_run(launch, real_command):
    client = launch(real_command)
    client.initialize({"model": "no-such-model"})
    assert client.open(po(("3 doors", "4 Türen"))).underlined("modelFailed") == ["4"]
    (message,) = client.shown()
    assert "no-such-model" in message


def test_a_first_start_asks_before_it_downloads(launch, real_command, tmp_path, monkeypatch):
    monkeypatch.setenv("APEQE_MODEL_DIR", str(tmp_path / "models"))
    client = launch(real_command)
    client.initialize()
    assert client.open(po(("3 doors", "4 Türen"))).underlined("modelMissing") == ["4"]
    asked = client.wait(lambda message: message.get("method") == "window/showMessageRequest")
    assert "en-de" in asked["params"]["message"]
    assert not list(tmp_path.glob("models/**/*"))
