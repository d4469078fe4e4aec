from pathlib import Path

import pytest

from tests.web.browser import browser, context, page  # noqa: F401
from tests.web.editor import Editor
from tests.web.programs import Client, Program


@pytest.fixture
def start(tmp_path_factory):
    programs = []

    def start_program(*command: object) -> Program:
        programs.append(Program(tmp_path_factory.mktemp("log") / "stderr", *command))
        return programs[-1]

    yield start_program
    for program in programs:
        program.kill()
    for program in programs:
        assert "Traceback" not in (log := program.log.read_text()), log
        assert "internal error" not in log, log


@pytest.fixture
def file(tmp_path) -> Path:
    """Its name says nothing of its format, which is told by content."""
    return tmp_path / "job.xlf"


@pytest.fixture
def serve(start, file):
    def serve_file(text: str | None = None, *options: object) -> Program:
        """Without a text, the file stays as it is."""
        if text is not None:
            file.write_bytes(text.encode())
        return start("apeqe", "edit", file, "--no-browser", *options)

    return serve_file


@pytest.fixture
def connect():
    clients = []

    def connect_to(program: Program, uri: str | None = None) -> Client:
        clients.append(Client(program, uri))
        if uri is None and program.file_id:
            clients[-1].view("open", changes=[])
        return clients[-1]

    yield connect_to
    for client in clients:
        client.close()


@pytest.fixture
def new_tab(context):  # noqa: F811
    """Any script error, or anything that the page's policy blocks, fails the test."""
    errors = []
    context.on("weberror", lambda error: errors.append(error.error.stack))
    context.on("console", lambda line: "Content Security" in line.text and errors.append(line.text))
    yield context.new_page
    assert errors == []


@pytest.fixture
def tab(new_tab):
    return new_tab()


@pytest.fixture
def visit(new_tab):
    return lambda program: Editor(new_tab(), program.address)


@pytest.fixture
def edit(serve, visit):
    return lambda text: visit(serve(text))
