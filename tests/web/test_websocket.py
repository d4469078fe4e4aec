"""Who gets in, and what one client can do to the server and to the others."""

import http.client
import json
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed

from tests.web.jobs import NUMBERS, PETS
from tests.web.programs import PATIENCE, Program, Refused

UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    "Sec-WebSocket-Version": "13",
}


@pytest.fixture
def lsp(start) -> Program:
    return start("apeqe-lsp", "--ws")


def status(program: Program, path: str, **headers: str) -> int:
    connection = http.client.HTTPConnection("127.0.0.1", program.port, timeout=PATIENCE)
    try:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status
    finally:
        connection.close()


def test_the_handshake_wants_the_token_our_origin_and_our_host(lsp, serve):
    editor = serve(PETS)
    assert lsp.token != editor.token
    for program in (lsp, editor):
        path, port = f"/?token={program.token}", program.port
        assert status(program, path, **UPGRADE) == 101
        assert status(program, path, **UPGRADE, Origin=f"http://127.0.0.1:{port}") == 101
        for wrong in ("/", "/?token=", "/?token=%C3%BC", path[:-1], path + "x"):
            assert status(program, wrong, **UPGRADE) == 401
        for origin in ("https://example.invalid", "null", f"http://127.0.0.1:{port + 1}"):
            assert status(program, path, **UPGRADE, Origin=origin) == 403
        foreign = f"example.invalid:{port}"
        assert status(program, path, **UPGRADE, Host=foreign, Origin=f"http://{foreign}") == 403
        assert status(program, "/", Host=foreign) == 403


def test_a_path_is_no_name_for_a_document(serve, connect, tmp_path):
    program = serve(PETS)
    (other := tmp_path / "other.xlf").write_text(NUMBERS)
    assert status(program, "/") == 200
    for path in ("/../launch.py", "/%2e%2e/launch.py", "/job.xlf", str(other)):
        assert status(program, path) == 404
    for uri in (other.as_uri(), str(other)):
        client = connect(program, uri)
        with pytest.raises(Refused, match="not open"):
            client.view("open", changes=[])
        client.open_text(PETS)
        client.view("open", changes=[])
        with pytest.raises(Refused, match="not open"):
            client.view("save")
    assert other.read_text() == NUMBERS


def test_two_clients_do_not_see_each_others_documents(lsp, connect):
    one, two = (connect(lsp, "file:///job.xlf") for _ in range(2))
    one.open_text(NUMBERS)
    one.view("open", changes=[])
    one.view("sensitivity", sensitivity="high")
    with pytest.raises(Refused, match="not open"):
        two.view("open", changes=[])
    assert two.notifications == []

    two.open_text(PETS)
    two.view("open", changes=[])
    one.view("refresh")
    assert two.update["checking"]["sensitivity"] == "normal"
    assert "Wacht" not in json.dumps(two.notifications)
    assert "vogel" not in json.dumps(one.notifications)


def test_two_clients_do_not_see_each_others_typing(serve, connect):
    program = serve(PETS)
    one = connect(program)
    one.change("1", "Geheim")
    two = connect(program)
    one.change("2", "Ook geheim")
    two.view("refresh")
    assert two.targets() == ["De kat.", "De hond.", "De vogel."]


def test_malformed_messages_are_answered_and_the_connection_goes_on(serve, connect):
    program = serve(PETS)
    client = connect(program)
    for message in (
        "",
        "{Vertrouwelijk",
        b"\xff\xfe\xfd",
        "[" * 100_000,
        "[1]",
        "null",
        '{"Vertrouwelijk": 1}',
        '{"jsonrpc": "2.0", "id": "x", "method": ["Vertrouwelijk"]}',
        '{"jsonrpc": "2.0", "id": "x", "method": "no/such"}',
        '{"jsonrpc": "2.0", "id": "x", "method": "initialize", "params": "Vertrouwelijk"}',
    ):
        client.socket.send(message)
        while "error" not in client.receive():
            pass
    for changes in (None, [{}], [client.changed("1", "Vertrouwelijk \ufffc")]):
        with pytest.raises(Refused):
            client.view("change", changes=changes)
    client.change("1", "De poes.")
    assert client.targets()[0] == "De poes."
    assert "Vertrouwelijk" not in program.log.read_text()


def test_a_client_that_leaves_in_any_way_ends_only_its_own_connection(lsp, connect):
    stayer, leaver, oversized, vanished = (connect(lsp, "file:///job.xlf") for _ in range(4))
    leaver.request("shutdown")
    leaver.notify("exit")
    with pytest.raises(ConnectionClosed):
        leaver.receive()

    # The head of a masked text frame that announces a gigabyte.
    oversized.socket.socket.sendall(b"\x81\xff" + (2**30).to_bytes(8) + bytes(4))
    with pytest.raises(ConnectionClosed, match="1009"):
        oversized.receive()

    vanished.open_text(NUMBERS)
    vanished.socket.socket.shutdown(socket.SHUT_RDWR)
    with socket.create_connection(("127.0.0.1", lsp.port)) as plain:
        plain.sendall(b"not HTTP\r\n\r\n")

    stayer.open_text(PETS.replace("<body>", f"<!--{' ' * 3_000_000}--><body>"))
    stayer.view("open", changes=[])
    assert len(stayer.rows) == 3


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_quietly_with_a_client_connected(serve, connect, how):
    program = serve(PETS)
    connect(program)
    program.process.send_signal(how)
    assert program.process.wait(PATIENCE) == 0


def test_a_taken_port_and_a_missing_file_get_one_line(serve, file):
    port = str(serve(PETS).port)
    apeqe = Path(sys.executable).with_name("apeqe")
    for arguments, cause in (([file, "--port", port], f"port {port}"), (["no.po"], "no.po")):
        done = subprocess.run([apeqe, "edit", *arguments], capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (2, "")
        (line,) = done.stderr.splitlines()
        assert cause in line
    assert serve().port != int(port)
