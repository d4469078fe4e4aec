"""Each kind of origin, with the faults of its download."""

import dataclasses
import hashlib
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from apeqe_core.errors import ModelError
from apeqe_core.models import backbone_folder
from apeqe_core.models.catalogue import SHIPPED_BUNDLES, bundle_folders, open_bundle
from apeqe_core.models.downloads import download_missing
from apeqe_core.models.estimators import ExtractorSpec, MemberEstimatorSpec
from apeqe_core.models.installing import export, install
from apeqe_core.models.management import install_bundle, remove_bundle, verify_bundle
from apeqe_core.models.origins import Repository, parse_origin
from apeqe_core.paths import model_dir
from tests.models.hub import BACKBONE, FILES, TOTAL, described, write_backbone, write_bundle


@pytest.fixture
def folder(hub, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_bundle(tmp_path / "new")


@pytest.fixture
def url(hub, folder):
    """Of an archive that carries its backbone."""
    write_backbone(folder / "backbone")
    hub.files["tiny.tar"] = Path(shutil.make_archive("tiny", "tar", folder)).read_bytes()
    return f"{hub.address}/tiny.tar"


def assert_ready():
    verify_bundle(open_bundle("tiny"))
    assert not list(model_dir().rglob("*.part"))


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
@pytest.mark.parametrize("where", [("new", "."), (".", "new")])
def test_an_archive(folder, kind, where):
    (folder / ".DS_Store").write_text("litter")
    install(shutil.make_archive("tiny", kind, *where))
    assert_ready()


def test_a_packed_model_installs_with_no_request(hub, folder, tmp_path, monkeypatch):
    archive = export("new")
    assert archive == Path("tiny.zip")
    hub.requests.clear()
    shutil.unpack_archive(archive, "unpacked")
    ways = [("tiny.zip", None), ("unpacked/tiny", None), ("new", archive), ("tiny.zip", archive)]
    for count, way in enumerate(ways):
        monkeypatch.setenv("APEQE_MODEL_DIR", str(tmp_path / f"machine{count}"))
        install(*way)
        assert_ready()
    assert hub.requests == []


@pytest.mark.parametrize(
    ("name", "says"),
    [("mine.zip", "exists already"), ("a.tar", "must end in .zip"), ("no/a.zip", "no folder no")],
)
def test_packing_checks_its_output_before_it_downloads(hub, folder, name, says):
    Path("mine.zip").write_text("mine")
    with pytest.raises(ModelError, match=says):
        export("new", Path(name))
    assert (Path("mine.zip").read_text(), hub.requests) == ("mine", [])


@pytest.mark.parametrize(("name", "revision"), [("me/qe", "main"), ("hf:me/qe@a/b", "a%2Fb")])
def test_a_repository(hub, folder, name, revision):
    with pytest.raises(ModelError, match="refused me/qe: the hub has no public repository"):
        install(name)
    hub.files |= {path.name: path.read_bytes() for path in folder.iterdir()}
    install(name)
    assert_ready()
    assert f"/me/qe/resolve/{revision}/own.bin" in dict(hub.requests)


def test_the_address_of_a_repository_page(hub):
    assert parse_origin("https://huggingface.co/me/qe/tree/v2") == Repository("me/qe", "v2")


@pytest.mark.parametrize("name", ["nope", "new/nope", "./me/qe", "gone/tiny.zip", "x" * 999])
def test_a_mistyped_path_is_sent_nowhere(hub, folder, name):
    with pytest.raises(ModelError, match="there is no model"):
        install(name)
    assert hub.requests == []


@pytest.mark.parametrize(
    ("fault", "says"), [(407, "the proxy wants"), (404, "HTTP 404"), ("stops", "stopped after")]
)
def test_a_fault_of_a_url_is_named_and_does_not_last(hub, url, fault, says):
    hub.fault = fault
    with pytest.raises(ModelError, match=f"cannot download {url}: .*{says}.*install PATH"):
        install(f"{url}?key=made-up")
    assert "tiny" not in bundle_folders()
    hub.fault, hub.requests = None, []
    install(f"{url}?key=made-up")
    assert_ready()
    ((_, headers),) = hub.requests
    half = f"bytes={len(hub.files['tiny.tar']) // 2}-"
    assert headers.get("Range") == (half if fault == "stops" else None)


def test_an_archive_that_changed_is_not_resumed(hub, url):
    archive = hub.files["tiny.tar"]
    hub.fault, hub.files["tiny.tar"] = "stops", archive[::-1]
    with pytest.raises(ModelError):
        install(url)
    hub.fault, hub.files["tiny.tar"] = None, archive
    install(url)
    assert_ready()


def test_an_interruption_after_the_last_byte(url):
    @contextmanager
    def interrupted(what, size):
        yield lambda done, total: None
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        install(url, watch=interrupted)
    install(url)
    assert_ready()


def test_a_url_may_pin_its_archive(hub, url):
    with pytest.raises(ModelError, match="does not have the checksum"):
        install(f"{url}#sha256={'0' * 64}")
    install(f"{url}#sha256={hashlib.sha256(hub.files['tiny.tar']).hexdigest()}")
    assert_ready()


@pytest.mark.parametrize(
    ("old", "new"), [("//", "//anna:made-up@"), ("http", "ftp"), (".tar", ".tar#sha256=1")]
)
def test_an_unfit_url(hub, url, old, new):
    with pytest.raises(ModelError, match="a model's URL") as raised:
        install(url.replace(old, new))
    assert "made-up" not in str(raised.value)
    assert hub.requests == []


def test_a_bundle_is_not_installed_without_its_backbone(hub, folder):
    hub.fault = "stops"
    with pytest.raises(ModelError, match="cannot download acme/tiny"):
        install("new")
    assert "tiny" not in bundle_folders()


def test_installing_mends_a_damaged_backbone(folder):
    install("new")
    (backbone_folder(BACKBONE) / "config.json").write_text("[]")
    install("tiny")
    assert_ready()


def test_only_its_own_model_may_change_a_backbone(hub, folder, tmp_path):
    install("new")
    hub.files["config.json"] = b"[]"
    files = tuple(described(name, hub.files[name]) for name in FILES)
    changed = dataclasses.replace(BACKBONE, files=files)
    with pytest.raises(ModelError, match="the model tiny builds on"):
        install(str(write_bundle(tmp_path / "other", "other", backbone=changed)))
    assert_ready()
    install(str(write_bundle(tmp_path / "next", backbone=changed)))
    assert_ready()
    assert (backbone_folder(BACKBONE) / "config.json").read_text() == "[]"


def test_a_copy_of_a_shipped_bundle_does_not_hide_it(folder, tmp_path):
    install_bundle(open_bundle(str(write_bundle(tmp_path / "other", "en-de"))))
    install_bundle(open_bundle(shutil.copytree(SHIPPED_BUNDLES / "en-de", "copy")))
    assert bundle_folders()["en-de"] == SHIPPED_BUNDLES / "en-de"


def test_a_bundle_with_two_backbones_is_installed_packed_and_removed(hub, tmp_path, monkeypatch):
    backbones = {"one": BACKBONE, "two": dataclasses.replace(BACKBONE, repository="acme/other")}
    estimator = MemberEstimatorSpec(tuple(ExtractorSpec(name, (0,), 0) for name in backbones), 4, 1)
    folder = write_bundle(tmp_path / "new", backbones=backbones, member_estimator=estimator)
    steps = []
    download_missing(open_bundle(str(folder)), lambda *step: steps.append(step))
    assert (steps == sorted(steps), steps[-1]) == (True, (2 * TOTAL, 2 * TOTAL))
    archive = export(str(folder), tmp_path / "both.zip")
    monkeypatch.setenv("APEQE_MODEL_DIR", str(tmp_path / "elsewhere"))
    hub.requests.clear()
    install(str(archive))
    assert_ready()
    assert hub.requests == []
    assert [path.name for path in remove_bundle("tiny")] == ["tiny", "acme--other", "acme--tiny"]
