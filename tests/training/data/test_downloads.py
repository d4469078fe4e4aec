"""`apeqe-train download`, from a server on loopback."""

import hashlib
import io
import tarfile

import pytest

from tests.models.hub import hub
from tests.terminal.command import run
from tests.training.workshop import BIN
from training.data.downloads import read_index
from training.recipes.bundle import read_recipe

__all__ = ["hub"]

TEXT = b"Hello .\n"
CHECKSUM = hashlib.sha256(f"{hashlib.sha256(TEXT).hexdigest()}  train.src\n".encode()).hexdigest()


def archive(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tarred:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tarred.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def download(hub, tmp_path):
    (tmp_path / "index.toml").write_text(
        f"""[corpora.toy]
        path = "toy/en-de"
        terms = "CC0-1.0"
        archives = ["{hub.address}/toy.tar.gz"]
        files = ["*.src"]
        below = "release/"
        sha256 = "{CHECKSUM}"
        """
    )
    options = "--index", tmp_path / "index.toml", "--data", tmp_path / "data"
    return lambda *names: run("download", *names, *options, program=[BIN / "apeqe-train"])


def test_a_corpus_is_fetched_by_name_once(hub, download, tmp_path):
    hub.files["toy.tar.gz"] = archive({"release/train.src": TEXT, "release/README": b"no"})
    assert download().stdout.split() == ["toy", "CC0-1.0", "toy/en-de"]
    assert [download("toy").returncode for _ in range(2)] == [0, 0]
    assert [path.read_bytes() for path in (tmp_path / "data/toy/en-de").iterdir()] == [TEXT]
    assert len(hub.requests) == 1
    assert "there is no corpus nope" in download("nope").stderr


@pytest.mark.parametrize(
    ("served", "message"),
    [
        (archive({"release/train.src": b"Other .\n"}), "toy has the checksum"),
        (archive({"release/../../up.src": TEXT}), "would lie outside its folder"),
        (b"<html>", "cannot download toy"),
        (None, "answered with HTTP 404"),
    ],
    ids=["changed", "escaping", "no archive", "absent"],
)
def test_a_faulty_download_leaves_nothing(hub, download, tmp_path, served, message):
    if served:
        hub.files["toy.tar.gz"] = served
    done = download("toy")
    assert (done.returncode, message in done.stderr) == (2, True)
    assert not list(tmp_path.rglob("*.src"))


@pytest.mark.parametrize("name", ["en-de", "en-de-wmt16"])
def test_all_parallel_text_of_a_shipped_recipe_can_be_downloaded(name):
    recipe = read_recipe(name)
    wanted = {
        c.path
        for c in getattr(recipe, "ensemble", recipe).corpora
        if c.format in ("catalogues", "manual")
    }
    assert wanted and wanted <= {corpus.path for corpus in read_index().values()}
