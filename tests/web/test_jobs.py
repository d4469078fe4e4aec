"""Jobs of many files, and the ways to start the workbench, without a browser."""

import asyncio
import configparser
import json
import os
import plistlib
import shlex
import subprocess

import pytest

from editor_clients.terminal.commands.shortcut import write_app
from lsp_server.bilingual.shared_job import Options
from lsp_server.workbench.features import Workbench
from tests.terminal.command import FORKED, run
from tests.web.jobs import NUMBERS, PETS, po, xliff
from tests.web.programs import PATIENCE, Client, Refused


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def opened(connect, program, path, watch=False) -> Client:
    client = connect(program, "")
    client.uri = client.request("apeqe/workbench/choose", {"path": str(path), "watch": watch})
    client.view("open", changes=[], whole=True)
    return client


def wait_for(client, is_there):
    while not is_there():
        client.receive()


@pytest.fixture
def workbench(start):
    return start("apeqe", "edit", "--no-browser")


def test_files_are_compared_saved_singly_and_recovered(start, workbench, connect, tmp_path):
    job = write(tmp_path / "job", {"a.xlf": PETS, "b.xlf": PETS, "c.xlf": PETS})
    client = opened(connect, workbench, job)
    client.change("c.xlf 1", "De poes.")
    wait_for(client, lambda: client.rows["c.xlf 1"]["findings"])
    assert "segment 1 of a.xlf" in client.rows["c.xlf 1"]["findings"][0]["message"]
    unsent = client.changed("b.xlf 2", "De reu.")
    gone = client.changed("a.xlf 3", "De mus.")
    workbench.kill()

    (job / "a.xlf").unlink()
    client = connect(start("apeqe", "edit", job, "--no-browser"), client.uri)
    client.view("open", changes=[unsent, gone])
    assert [row["target"]["text"] for row in client.rows.values() if row["saved"]] == [
        "De reu.",
        "De poes.",
    ]
    assert [each["target"]["text"] for each in client.update["orphans"]] == ["De mus."]
    (job / "b.xlf").chmod(0o444)
    with pytest.raises(Refused, match=r"b\.xlf: not written"):
        client.view("save")
    assert (job / "c.xlf").read_text() == PETS.replace("De kat.", "De poes.")
    assert client.rows["b.xlf 2"]["saved"] and not client.rows["c.xlf 1"]["saved"]


def test_clients_stay_apart_in_a_folder_and_a_jobs_flags_are_its_own(start, connect, tmp_path):
    files = {"acme/a.xlf": PETS, "acme/apeqe.toml": 'memory = "acme"', "bolt/b.xlf": PETS}
    top = write(tmp_path / "clients", files)
    program = start("apeqe", "edit", top / "bolt/b.xlf", "--no-browser", "--memory", "secret")
    assert connect(program).update["memory"] == "secret"
    client = opened(connect, program, top)
    client.change("acme/a.xlf 1", "De poes.", confirmed=True)
    for name, learnt in (("acme/a.xlf", 1), ("bolt/b.xlf", 0)):
        client.view("focus", id=f"{name} 1")
        assert client.view("lessons", search="")["total"] == learnt
    assert not client.rows["bolt/b.xlf 1"]["findings"]


def test_one_language_of_a_repository_is_reviewed(workbench, connect, tmp_path):
    french = po(("Cat", "Chat")).replace("Language: nl", "Language: fr")
    resources = {f"locales/{code}.json": f'{{"a": "{code}"}}' for code in ("en", "fr", "nl")}
    job = write(tmp_path / "app", {"po/nl.po": po(("Cat", "Kat")), "po/fr.po": french, **resources})
    client = opened(connect, workbench, job)
    assert len(client.rows) == 4
    setup = {"uri": client.uri, "values": {"onlyLang": "nl"}}
    client.request("apeqe/workbench/setup", setup)
    assert opened(connect, workbench, job).targets() == ["nl", "Kat"]
    for values in ({"glossary": [str(job / "none.tbx")]}, {"model": "x"}, {"targetLang": "?"}):
        with pytest.raises(Refused):
            client.request("apeqe/workbench/setup", {**setup, "values": values})
    assert (job / "apeqe.toml").read_text() == 'version = 1\nonly_lang = "nl"\n'


def test_a_watched_folder_takes_no_change_and_finds_new_files(workbench, connect, tmp_path):
    job = write(tmp_path / "job", {"a.xlf": PETS})
    writer = opened(connect, workbench, job)
    writer.change("a.xlf 1", "De poes.")
    writer.close()
    client = opened(connect, workbench, job, watch=True)
    assert client.targets()[0] == "De kat."
    for method, params in (("change", {"changes": [client.changed("a.xlf 1", "X")]}), ("save", {})):
        with pytest.raises(Refused, match="only watched"):
            client.view(method, **params)
    (job / "b.xlf").write_text(NUMBERS)
    wait_for(client, lambda: client.rows.get("b.xlf 1", {}).get("findings"))
    assert opened(connect, workbench, job).targets()[0] == "De poes."


def test_a_second_start_joins_the_first(start, workbench, connect, file, user_dir):
    assert (user_dir / "running.json").stat().st_mode & 0o077 == 0
    file.write_text(PETS)
    for arguments in ([], [file]):
        second = start("apeqe", "edit", "--no-browser", *arguments)
        assert second.process.wait(PATIENCE) == 0
        assert second.address.startswith(workbench.address)
    assert connect(second).targets()[0] == "De kat."
    assert start("apeqe", "edit", file, "--no-browser", "--no-memory").token != workbench.token
    workbench.kill()
    assert start("apeqe", "edit", "--no-browser").token != workbench.token


def test_a_job_of_which_nothing_may_remain_is_not_listed(workbench, connect, tmp_path):
    strict = {"a.xlf": xliff(("A", "B")), "apeqe.toml": "memory = false\ncache = false"}
    opened(connect, workbench, write(tmp_path / "strict", strict))
    client = opened(connect, workbench, write(tmp_path / "usual", {"a.xlf": PETS}))
    assert [job["name"] for job in client.request("apeqe/workbench/recent", {})] == ["usual"]


def test_the_plain_server_has_no_workbench(start, connect):
    with pytest.raises(Refused, match="Not Found"):
        connect(start("apeqe-lsp", "--ws")).request("apeqe/workbench/browse", {"path": "/"})


def test_the_shortcut_starts_a_workbench_that_the_next_one_joins(tmp_path, user_dir, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("BROWSER", "echo %s")
    assert run("shortcut", program=FORKED).returncode == 0
    (entry := configparser.ConfigParser(interpolation=None)).read(
        file := tmp_path / "applications/apeqe.desktop"
    )
    command = shlex.split(entry["Desktop Entry"]["Exec"].removesuffix(" %f"))
    assert os.path.isfile(entry["Desktop Entry"]["Icon"])  # noqa: PTH113
    write_app(app := tmp_path / "apeqe.app")
    name = plistlib.loads((app / "Contents/Info.plist").read_bytes())["CFBundleExecutable"]
    assert shlex.join(command) in (app / "Contents/MacOS" / name).read_text()

    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as first:
        try:
            address, in_browser = first.stdout.readline(), first.stdout.readline()
            assert json.loads((user_dir / "running.json").read_text())["token"] in address
            assert in_browser == address == run("edit", "--no-browser", program=FORKED).stdout
        finally:
            first.kill()
    run("shortcut", "--remove", program=FORKED)
    assert not file.exists()


def test_without_a_terminal_it_ends_once_no_client_is_left():
    async def serve():
        workbench = Workbench(Options(), lambda *_: b"")
        server, serving = workbench.make_server(), asyncio.create_task(workbench.until_quit(0.02))
        await asyncio.sleep(0.1)
        assert not serving.done()
        server.close()
        await asyncio.wait_for(serving, PATIENCE)

    asyncio.run(serve())
