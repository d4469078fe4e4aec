import json
import shutil
import subprocess

import pytest

from apeqe_core.models import backbone_folder
from tests.models.hub import BACKBONE, write_backbone, write_bundle
from tests.platforms import OWN_CONSOLE, press_ctrl_c
from tests.terminal.command import APEQE, TIMEOUT, environment, errors, po, run, write


def models(*arguments):
    return run("models", *arguments, program=APEQE)


def test_install_list_verify_and_remove(hub, tmp_path, user_dir):
    kept = write(user_dir / "work", "mine")
    assert "en-de: en to de, needs a download" in models("list").stdout
    assert models("install", write_bundle(tmp_path / "new")).stdout == "tiny is ready.\n"
    assert "tiny: en to de, ready" in models("list").stdout
    verified = models("verify")
    assert verified.returncode == 0
    assert {"en-de is not downloaded.", "tiny is intact."} <= set(verified.stdout.splitlines())
    (backbone_folder(BACKBONE) / "config.json").write_text("[]")
    damaged = models("verify", "tiny")
    assert damaged.returncode == 2
    assert "config.json is damaged" in damaged.stderr
    assert models("remove", "tiny").returncode == 0
    assert not backbone_folder(BACKBONE).exists()
    assert models("remove", "tiny").returncode == 2
    assert kept.exists()


def test_removing_a_shipped_model_deletes_only_its_download(hub, tmp_path):
    download = write(tmp_path / "models" / "backbones" / "google-t5--t5-base" / "config.json", "")
    assert models("remove", "en-de").stdout == f"Removed {download.parent}\n"
    assert "en-de: en to de, needs a download" in models("list").stdout


@pytest.mark.parametrize("fault", [407, "stops", "corrupt"])
def test_after_a_failed_download_the_rules_run_and_local_files_install(hub, tmp_path, fault):
    hub.fault = fault
    bundle = write_bundle(tmp_path / "new")
    paths = [write(tmp_path / name, po(("5 files", "6 Dateien"))) for name in ("a.po", "b.po")]
    done = run("check", *paths, "--model", bundle, "--format", "json", program=APEQE)
    (error,) = errors(done)
    assert done.returncode == 2
    assert "cannot download acme/tiny" in error
    for file in json.loads(done.stdout)["files"]:
        assert (file["model"], file["segments"][0]["post_edit"]) == (None, "5 Dateien")
    assert not backbone_folder(BACKBONE).exists()
    assert models("install", bundle, "--from", write_backbone(tmp_path / "stick")).returncode == 0
    assert models("verify", "tiny").returncode == 0


def test_a_model_that_does_not_load_leaves_the_rules(hub, tmp_path):
    path = write(tmp_path / "de.po", po(("5 files", "6 Dateien")))
    done = run("check", path, "--model", write_bundle(tmp_path / "new"), program=APEQE)
    assert (done.returncode, len(errors(done))) == (2, 1)
    assert "[[6]]" in done.stdout


def test_two_processes_install_one_url(hub, tmp_path):
    write_bundle(tmp_path / "new")
    shutil.make_archive(tmp_path / "tiny", "gztar", tmp_path, "new")
    hub.files["tiny.tar.gz"] = (tmp_path / "tiny.tar.gz").read_bytes()
    command = [*APEQE, "models", "install", f"{hub.address}/tiny.tar.gz"]
    processes = [subprocess.Popen(command, env=environment()) for _ in range(2)]
    assert [process.wait(TIMEOUT) for process in processes] == [0, 0]
    assert sum(path.endswith("weights.bin") for path, _ in hub.requests) == 1
    assert models("verify", "tiny").returncode == 0


def test_one_archive_carries_a_model_to_a_machine_with_no_network(hub, tmp_path, monkeypatch):
    archive = tmp_path / "stick.zip"
    packed = models("pack", write_bundle(tmp_path / "new"), "--output", archive)
    assert "apeqe models install stick.zip" in packed.stdout
    monkeypatch.setenv("APEQE_MODEL_DIR", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert models("install", archive).stdout == "tiny is ready.\n"


def test_hiding_a_shipped_model_is_told(hub, tmp_path):
    done = models("install", write_bundle(tmp_path / "new", "en-de"))
    assert "warning: this hides the en-de that ships with apeqe" in done.stderr


def test_ctrl_c_during_a_download(hub, tmp_path):
    hub.fault = "hangs"
    command = [*APEQE, "models", "install", write_bundle(tmp_path / "new")]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, env=environment(), **OWN_CONSOLE
    ) as process:
        assert hub.hanging.wait(TIMEOUT)
        press_ctrl_c(process)
        _, stderr = process.communicate(timeout=30)
    assert process.returncode == 130
    assert b"Traceback" not in stderr
    assert not backbone_folder(BACKBONE).exists()
