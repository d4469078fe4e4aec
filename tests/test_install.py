"""scripts/install.sh, for a user who has never had apeqe."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.server.client import Client
from tests.terminal.command import po, write


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("XDG_", "UV_TOOL", "APEQE_"))]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SHELL", "/bin/bash")
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    tools = Path(sys.executable).parent, Path(sys.executable).resolve().parent, "/usr/bin", "/bin"
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, (tmp_path / "stubs", *tools))))
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    shutil.rmtree(tmp_path)


def run(*command):
    return subprocess.run(command, capture_output=True, text=True)


def install(*arguments):
    return run("sh", ROOT / "scripts" / "install.sh", *arguments)


def stub(home, name, script):
    write(home / "stubs" / name, f"#!/bin/sh\n{script}\n").chmod(0o755)


def test_the_rules_alone_work_without_torch_and_say_so(home):
    installed = install("--rules-only")
    assert installed.returncode == 0, installed.stderr
    assert not list(home.glob(".local/share/uv/tools/apeqe/lib/*/site-packages/torch*"))
    assert ".local/bin" in (home / ".bashrc").read_text()
    apeqe, text = home / ".local/bin/apeqe", po(("3 doors", "4 Türen"))
    done = run(apeqe, "check", write(home / "de.po", text), "--format", "json")
    [file] = json.loads(done.stdout)["files"]
    assert (done.returncode, file["model"]) == (1, None)
    assert "warning: only the rules run: the model needs PyTorch" in done.stderr
    assert "needs PyTorch" in run(apeqe, "doctor").stdout
    client = Client([f"{apeqe}-lsp"], home / "log")
    try:
        client.initialize()
        buffer = client.open(text)
        assert buffer.underlined("noModel") == ["4"]
        assert "needs PyTorch" in buffer.status("noModel")["message"]
    finally:
        client.stop()


@pytest.mark.parametrize(
    ("system", "has_gpu", "backends"),
    [("Linux", False, ["cpu", None]), ("Linux", True, ["auto", None]), ("Darwin", False, [None])],
)
def test_torch_fits_the_machine_and_a_failure_is_one(home, system, has_gpu, backends):
    stub(home, "uname", f"echo {system}")
    stub(home, "nvidia-smi", str(has_gpu).lower())
    stub(home, "uv", 'echo "$@"; false')
    done = install("https://example.org/apeqe.git")
    calls = [line.split() for line in done.stdout.splitlines()]
    assert [call[-2] if "--torch-backend" in call else None for call in calls] == backends
    assert {call[-1] for call in calls} == {"git+https://example.org/apeqe.git"}
    assert done.returncode == 2


def test_a_mistyped_file_is_not_looked_up_as_a_package(home):
    stub(home, "uv", 'echo "$@"')
    done = install("apeqe")
    assert (done.returncode, done.stdout, done.stderr) == (2, "", "apeqe: apeqe does not exist\n")
