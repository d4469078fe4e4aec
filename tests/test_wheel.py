"""The wheel holds all that the commands need, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys

from tests.conftest import ROOT


def test_an_installed_wheel_checks_a_file_and_writes_a_report(tmp_path, model_dir):
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, ROOT], check=True)
    shutil.copy(ROOT / "examples" / "backup-app.de.xlf", tmp_path / "job.xlf")

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True).stdout

    assert run("-c", "import apeqe_core; print(apeqe_core.__file__)").startswith(bytes(site))
    check = site / "bin" / "apeqe", "check", "job.xlf", "--format"
    [file] = json.loads(run(*check, "json"))["files"]
    assert file["model"] == "en-de"
    assert "word" in {f["kind"] for segment in file["segments"] for f in segment["findings"]}
    assert b"<style" in run(*check, "html", "--target-lang", "fr")
    for data in ("editor_clients/web/static/editor.js", "training/recipes/en-de.toml"):
        assert (site / data).is_file()
    assert not list(site.rglob("node_modules"))
