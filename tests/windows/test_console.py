"""Windows' code pages, wildcards, drive letters and Ctrl+C."""

import subprocess
from urllib.parse import quote

import pytest

from tests.forking import installed
from tests.platforms import OWN_CONSOLE, press_ctrl_c
from tests.server.client import Client
from tests.terminal.command import APEQE, TIMEOUT, environment, po, run, write


def test_redirected_output_is_utf8_and_the_program_expands_stars(tmp_path):
    write(tmp_path / "файл.po", po(("Save 3 files", "Сохранить 4 файла"), language="ru"))
    done = run("check", tmp_path / "*.po", tmp_path / "нет.po", program=APEQE, PYTHONIOENCODING="")
    assert "Сохранить [[4]] файла" in done.stdout
    assert "нет.po" in done.stderr


def test_a_drive_letter_as_vs_code_spells_it_finds_the_project(tmp_path):
    text = po(("3 doors for {name}", "4 Türen für {Name}"))
    path = write(tmp_path / "Клиент" / "de.po", text)
    write(path.with_name("apeqe.toml"), 'ignore = ["placeholder"]\nno-model = true\n')
    client = Client([installed("apeqe-lsp")], tmp_path / "log")
    try:
        client.initialize()
        uri = f"file:///{path.drive[0].lower()}{quote(path.as_posix()[1:])}"
        assert client.open(text, uri).underlined("noModel") == ["4"]
    finally:
        client.stop()


@pytest.mark.parametrize(
    "command",
    [("apeqe", "edit", "de.po", "--no-browser"), ("apeqe-lsp", "--languagetool", "--port=0")],
)
def test_ctrl_c_ends_a_server_quietly(tmp_path, command):
    write(tmp_path / "de.po", po(("Door", "Tür")))
    program, *arguments = command
    with subprocess.Popen(
        [installed(program), *arguments, "--no-model"],
        cwd=tmp_path,
        env=environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        **OWN_CONSOLE,
    ) as process:
        try:
            assert process.stdout.readline().startswith(b"http://127.0.0.1")
            press_ctrl_c(process)
            _, said = process.communicate(timeout=TIMEOUT / 10)
        finally:
            process.kill()
    assert (process.returncode, b"Traceback" in said) == (0, False)
