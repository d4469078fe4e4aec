"""What LSP 3.17 and JSON-RPC ask of a server whose client errs, or can do little."""

import json

import pytest

from tests.server.client import PATIENCE, Client, ResponseError
from tests.server.texts import po

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED, FAILED = -32002, -32803
HOME = po(("A home", "Ein Haus"))
UNKNOWN = json.dumps({"jsonrpc": "2.0", "id": "x", "method": "$/unknown"}).encode()


def code_of(client: Client, number: int) -> int:
    with pytest.raises(ResponseError) as refused:
        client.result(number)
    return refused.value.code


def errors_after(client: Client, *message: bytes) -> list[tuple[object, int]]:
    """Their ids and codes, once a further request has shown that the server is still there."""
    since = len(client.received)
    client.write(*message)
    code_of(client, client.ask("no/such"))
    return [(m["id"], m["error"]["code"]) for m in client.received[since:-1]]


def test_a_bad_header_is_answered_and_the_next_message_is_read(unstarted):
    unstarted.write(b"", b"Content-Length: abc\r\n\r\n")
    assert unstarted.wait(lambda message: "error" in message)["error"]["code"] == PARSE_ERROR
    unstarted.initialize()
    for headers in (
        b"Content-Length: abc\r\n\r\n",
        b"Content-Length: -5\r\n\r\n",
        b"Content-Length: 0\r\n\r\n",
        b"Content-Length: 7\r\n\r\n",
        b"Content-Length: 99999999999999999999\r\n\r\n",
        b"Content-Type: application/vscode-jsonrpc\r\n\r\n",
        b"Content-Length: SIZE\r\nContent-Type: application/vscode-jsonrpc; charset=latin1\r\n\r\n",
    ):
        assert errors_after(unstarted, UNKNOWN, headers) == [(None, PARSE_ERROR)], headers
    assert errors_after(unstarted, UNKNOWN + b"\n", b"") == [(None, PARSE_ERROR)]
    for headers in (
        b"content-length:SIZE\r\n\r\n",
        b"\r\nContent-Length: SIZE \n\n",
        b"Content-Type: application/vscode-jsonrpc; charset=utf8\r\nContent-Length: SIZE\r\n\r\n",
    ):
        assert errors_after(unstarted, UNKNOWN, headers) == [("x", NO_METHOD)], headers


def test_a_bad_request_is_answered_and_a_bad_notification_is_not(client):
    for body, errors in {
        b'{"jsonrpc": ': [(None, PARSE_ERROR)],
        b'"\xff"': [(None, PARSE_ERROR)],
        b"[]": [(None, INVALID_REQUEST)],
        b'{"id": 70, "method": "shutdown"}': [(70, INVALID_REQUEST)],
        b'{"jsonrpc": "1.0", "id": 71, "method": "shutdown"}': [(71, INVALID_REQUEST)],
        b'{"jsonrpc": "2.0", "id": 72}': [(72, INVALID_REQUEST)],
        b'{"jsonrpc": "2.0", "id": [], "method": "shutdown"}': [(None, INVALID_REQUEST)],
        b'{"jsonrpc": "2.0", "id": 0, "method": "workspace/executeCommand"}': [(0, INVALID_PARAMS)],
        b'{"jsonrpc": "2.0", "method": "$/cancelRequest"}': [],
        b'{"jsonrpc": "2.0", "method": "$/unknown"}': [],
        b'{"jsonrpc": "2.0", "id": "never asked", "result": null}': [],
    }.items():
        assert errors_after(client, body) == errors, body


def test_messages_out_of_turn_are_refused_or_dropped(unstarted):
    buffer = unstarted.open(HOME)
    assert code_of(unstarted, buffer.ask_for_actions("Haus")) == NOT_INITIALIZED
    assert code_of(unstarted, unstarted.ask("shutdown")) == NOT_INITIALIZED
    assert code_of(unstarted, unstarted.ask("initialize", {})) == INVALID_PARAMS
    unstarted.initialize()
    assert buffer.hover("Haus") is None
    assert code_of(unstarted, unstarted.ask("initialize", {"capabilities": {}})) == INVALID_REQUEST
    assert unstarted.request("shutdown", {}) is None
    assert code_of(unstarted, unstarted.open(HOME).ask_for_actions("Haus")) == INVALID_REQUEST
    assert code_of(unstarted, unstarted.ask("shutdown")) == INVALID_REQUEST
    unstarted.notify("exit")
    assert unstarted.process.wait(PATIENCE) == 0
    assert buffer.publications() == []


def test_exit_needs_no_initialize(unstarted):
    unstarted.notify("exit")
    assert unstarted.process.wait(PATIENCE) == 1


def test_a_client_without_code_action_literals_gets_commands(unstarted):
    capabilities = {
        "workspace": {"applyEdit": True},
        "textDocument": {"hover": {"contentFormat": ["plaintext", "markdown"]}},
    }
    assert unstarted.initialize({"memory": False}, capabilities)["codeActionProvider"] is True
    buffer = unstarted.open(HOME)
    buffer.shows(("word", "Haus"))
    assert buffer.hover("Haus")["contents"]["kind"] == "plaintext"
    commands = buffer.actions("Haus")
    assert [sorted(each) for each in commands] == [["arguments", "command", "title"]] * 4
    assert commands[0]["title"] == "Change “Haus” to “Heim”"
    assert commands[-1]["title"] == "Switch off the rule doubtful-word for this job"

    def run_fix(applied: bool) -> tuple[int, dict]:
        since = len(unstarted.received)
        number = unstarted.ask("workspace/executeCommand", commands[0])
        asked = unstarted.wait(lambda m: m.get("method") == "workspace/applyEdit", since)
        unstarted.send(id=asked["id"], result={"applied": applied})
        return number, asked["params"]

    assert code_of(unstarted, run_fix(applied=False)[0]) == FAILED
    number, params = run_fix(applied=True)
    assert unstarted.result(number) is None
    buffer.apply(params)
    assert buffer.text == po(("A home", "Ein Heim"))
    assert code_of(unstarted, unstarted.ask("workspace/executeCommand", commands[0])) == FAILED
