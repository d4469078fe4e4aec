import pytest

from tests.forking import forked, installed
from tests.server.client import Client
from tests.server.script import Script, command


@pytest.fixture
def script(tmp_path) -> Script:
    (folder := tmp_path / "script").mkdir()
    return Script(folder)


@pytest.fixture
def scripted_command(script) -> list[str]:
    return command(script.folder)


@pytest.fixture
def real_command() -> list[str]:
    return [installed("apeqe-lsp")]


@pytest.fixture
def forked_command(real_command) -> list[str]:
    return forked(*real_command)


@pytest.fixture
def launch(tmp_path):
    clients = []

    def start(program: list[str]) -> Client:
        clients.append(Client(program, tmp_path / f"server-{len(clients)}.log"))
        return clients[-1]

    yield start
    for client in clients:
        client.stop()


@pytest.fixture
def unstarted(launch, scripted_command) -> Client:
    """The server with the scripted model, before `initialize`."""
    return launch(scripted_command)


@pytest.fixture
def client(unstarted):
    """Without a memory, so that a fix in one segment leaves the others as they were."""
    unstarted.initialize({"memory": False})
    yield unstarted
    assert "internal error" not in unstarted.log.read_text()
    assert "Traceback" not in unstarted.log.read_text()
