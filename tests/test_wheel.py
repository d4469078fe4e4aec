"""The wheel holds all that the commands need, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from apeqe_core.models import backbone_folder
from apeqe_core.models.catalogue import SHIPPED_BUNDLES, open_bundle
from tests.conftest import ROOT
from tests.terminal.command import po, write
from tests.terminal.test_shipped_model import WITHOUT_NETWORK

SHIPPED = sorted(path.parent.name for path in SHIPPED_BUNDLES.glob("*/manifest.json"))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", folder, ROOT], check=True)
    return folder


@pytest.fixture
def run(site, tmp_path):
    def run_python(*arguments, **variables):
        environment = os.environ | {"PYTHONPATH": str(site), "OMP_NUM_THREADS": "2", **variables}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE).stdout

    return run_python


@pytest.fixture
def new_machine(model_dir, any_pair_dir, tmp_path):
    """The variables of an empty model folder, and of a mirror of the backbones on loopback."""
    files = {}
    for name in SHIPPED:
        bundle = open_bundle(str(SHIPPED_BUNDLES / name))
        home = any_pair_dir if bundle.is_for_any_pair else model_dir
        for spec in bundle.manifest.backbones.values():
            folder = home / backbone_folder(spec).relative_to(model_dir)
            address = f"/{spec.repository}/resolve/{spec.revision}"
            files |= {f"{address}/{file.name}": folder / file.name for file in spec.files}

    class Mirror(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            return str(files[path])

    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield {
            "APEQE_MODEL_DIR": str(tmp_path / "models"),
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_OFFLINE": "0",
            "no_proxy": "127.0.0.1",
        }
        server.shutdown()
    shutil.rmtree(tmp_path / "models", ignore_errors=True)


def test_the_wheel_holds_the_open_bundles_and_the_data_files(site, run):
    assert run("-c", "import apeqe_core; print(apeqe_core.__file__)").startswith(bytes(site))
    bundles = sorted(path.parent.name for path in site.rglob("manifest.json"))
    assert bundles == SHIPPED == ["de-en", "en-de", "en-fr", "en-ro", "fr-en", "multi", "ro-en"]
    recipes = [path.relative_to(ROOT) for path in (ROOT / "training" / "recipes").rglob("*.toml")]
    for data in ("editor_clients/web/static/editor.js", "training/recipes/en-de.toml", *recipes):
        assert (site / data).is_file()
    assert not list(site.rglob("node_modules"))


def test_every_bundle_installs_by_name_and_checking_then_opens_no_connection(
    site, run, new_machine, tmp_path
):
    for name in SHIPPED:
        said = run(site / "bin" / "apeqe", "models", "install", name, **new_machine)
        assert said.decode().strip() == f"{name} is ready."
    shutil.copy(ROOT / "examples" / "backup-app.de.xlf", tmp_path / "job.xlf")
    check = "-c", WITHOUT_NETWORK, "check", "job.xlf", "--format"
    [file] = json.loads(run(*check, "json", **new_machine))["files"]
    assert file["model"] == "en-de"
    assert "word" in {f["kind"] for segment in file["segments"] for f in segment["findings"]}
    others = [
        write(tmp_path / "fr.po", po(("Save the file.", "Enregistrez le fichier."), language="fr")),
        write(tmp_path / "fi.po", po(("Save the file.", "Tallenna tiedosto."), language="fi")),
    ]
    report = json.loads(run(*check, "json", *others, **new_machine))
    assert [file["model"] for file in report["files"]] == ["en-de", "en-fr", "multi"]
    assert b"<style" in run(*check, "html", **new_machine)
