"""Terminals, pipes and encodings."""

import contextlib
import json
import os
import subprocess

from tests.platforms import WINDOWS
from tests.terminal.command import SCRIPTED, TIMEOUT, environment, po, run, write


def test_a_terminal_gets_colour_and_a_progress_bar(tmp_path):
    path = write(tmp_path / "de.po", po(("Save", "Sparen")))
    ours, theirs = os.openpty()
    env = environment(TERM="xterm-256color", COLUMNS="100")
    with subprocess.Popen([*SCRIPTED, "check", path], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"\x1b[1;4;31mSparen\x1b[0m" in shown
    assert b"0/1" in shown
    assert b"[[" not in shown


def test_text_from_a_file_cannot_drive_the_terminal(tmp_path):
    text = "Sparen \x1b[2J \x9b \u202e [bold]x[/bold] :smile:"
    path = write(tmp_path / ("a\x9b31m.po" if WINDOWS else "a\x1b[31m.po"), po((text, text)))
    for arguments in (
        ["check", path, tmp_path / "b\x1b.po"],
        ["fix", path, "--diff", "--unsafe-fixes"],
    ):
        done = run(*arguments)
        assert not set(done.stdout + done.stderr) & set("\x1b\x9b\u202e")
        assert r"\x1b[2J \x9b \u202e [bold]x[/bold] :smile:" in done.stdout


def test_a_console_that_is_not_utf8(tmp_path):
    path = write(tmp_path / "de.po", po(("Size", "Zitat Größe 😋")))
    text = run("check", path, PYTHONIOENCODING="ascii").stdout
    assert r'"Zitat" Gr\xf6\xdfe \U0001f60b' in text
    data = json.loads(run("check", path, "--format", "json", PYTHONIOENCODING="cp1252").stdout)
    assert data["files"][0]["segments"][0]["target"] == "Zitat Größe 😋"


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    path = write(tmp_path / "de.po", po(("Save", "Sparen")))
    for report in ("text", "json"):
        reader, writer = os.pipe()
        os.close(reader)
        command = [*SCRIPTED, "check", path, "--format", report]
        done = subprocess.run(
            command, stdout=writer, stderr=subprocess.PIPE, env=environment(), timeout=TIMEOUT
        )
        os.close(writer)
        assert (done.returncode, done.stderr) == (141, b"")
