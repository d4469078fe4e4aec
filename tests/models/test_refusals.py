"""Damaged, hostile and too new bundles: each is named, and changes nothing on disk."""

import io
import json
import stat
import tarfile
import zipfile

import pytest

from apeqe_core.errors import ModelError
from apeqe_core.models import download_backbone
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.models.installing import install
from tests.models.hub import write_bundle


@pytest.fixture
def files(hub, tmp_path):
    """Of a sound bundle, which is installed, and which a refused successor must leave alone."""
    folder = write_bundle(tmp_path / "new")
    install(str(folder))
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def refusal(hub, tmp_path):
    def on_disk():
        paths = (path for path in tmp_path.rglob("*") if path.suffix != ".lock")
        return {path: path.read_bytes() for path in paths if path.is_file()}

    def refuse(origin):
        before = on_disk()
        hub.requests.clear()
        with pytest.raises(ModelError) as raised:
            install(str(origin))
        assert on_disk() == before
        assert all(path.endswith("manifest.json") for path, _ in hub.requests)
        assert str(raised.value).startswith("refused ")
        assert "incoming" not in str(raised.value)
        return str(raised.value)

    return refuse


def write_zip(path, files, *extras):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in [*files.items(), *((extra, b"own.bin") for extra in extras)]:
            archive.writestr(name, data)
    return path


def write_tar(path, files, *extras):
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
        for extra in extras:
            archive.addfile(extra)
    return path


def changed(files, keys, value):
    manifest = table = json.loads(files["manifest.json"])
    for key in keys[:-1]:
        table = table[key]
    table[keys[-1]] = value
    return files | {"manifest.json": json.dumps(manifest).encode()}


@pytest.mark.parametrize("write", [write_zip, write_tar])
def test_the_members_of_an_archive(files, refusal, tmp_path, write):
    outside = (tmp_path / "out").as_posix()
    for changes, says in [
        ({"../../../../out": b"x"}, "'../../../../out' leaves the archive's folder"),
        ({outside: b"x"}, f"{outside!r} leaves"),
        ({"..\\out": b"x"}, "leaves the archive's folder"),
        ({"C:out": b"x"}, "leaves the archive's folder"),
        ({"./own.bin": b"own"}, "'./own.bin' is in the archive twice"),
        ({"run.py": b"x"}, "'run.py' is not listed in the manifest"),
        ({"own.bin": bytes(2_000_000)}, "own.bin has 2,000,000 bytes, and the manifest says 3"),
        ({"own.bin": b"bad"}, "own.bin is damaged"),
        ({"own.bin": None}, "own.bin is missing"),
        ({"backbone/config.json": b"{}"}, "backbone/weights.bin is missing"),
        ({"backbone/config.json": b"{}", "backbone/weights.bin": bytes(1_024_000)}, "is damaged"),
        ({"manifest.json": None}, "it holds no manifest.json"),
        ({"manifest.json": b" " * 2_000_000}, "too large for a manifest"),
        ({"manifest.json": b"[" * 100_000}, "manifest.json is damaged"),
        ({f"{n}": b"" for n in range(600)}, "more than a model can"),
    ]:
        members = {name: data for name, data in (files | changes).items() if data is not None}
        assert says in refusal(write(tmp_path / "archive", members))


def test_links_and_special_files(files, refusal, tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = stat.S_IFLNK << 16
    assert "'link' is a link" in refusal(write_zip(tmp_path / "a.zip", files, link))
    for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE, tarfile.CHRTYPE):
        link = tarfile.TarInfo("link")
        link.type, link.linkname = kind, "own.bin"
        assert "'link' is a link" in refusal(write_tar(tmp_path / "a.tgz", files, link))


def test_what_would_fill_the_memory(files, refusal, tmp_path):
    assert "is too large" in refusal(write_tar(tmp_path / "a.tgz", {"x" * 100_000: b""}))
    squeezed = zipfile.ZipInfo("squeezed")
    squeezed.compress_type = zipfile.ZIP_BZIP2
    assert "another method" in refusal(write_zip(tmp_path / "a.zip", files, squeezed))


@pytest.mark.parametrize("write", [write_zip, write_tar])
def test_a_broken_archive(files, refusal, tmp_path, write):
    path = write(tmp_path / "archive", files)
    whole = path.read_bytes()
    for data in (b"", b"<html>Sign in</html>", whole[:900], whole[:500] + bytes(99) + whole[599:]):
        path.write_bytes(data)
        assert str(path) in refusal(path)


@pytest.mark.parametrize(
    ("keys", "value", "says"),
    [
        (["format_version"], 99, "it is a model of format 99"),
        (["name"], "../out", "'../out' cannot be a model's name"),
        (["name"], "NUL", "'NUL' cannot be a model's name"),
        (["members", 0, "name"], "/../out", "cannot be a member's name"),
        (["member_estimator", "extractors", 0, "adapter"], "/../out", "cannot be a member's name"),
        (
            ["member_estimator", "extractors", 0, "backbone"],
            "other",
            "must read each of its backbones",
        ),
        (["files", 0, "name"], "../out", "'../out' is not a plain file name"),
        (["files", 0, "name"], "Manifest.json", "cannot be the name of a file"),
        (["files", 0, "size"], 10**12, "tiny is larger than"),
        (["files", 0, "size"], -1, "impossible size"),
        (["backbones", "backbone", "repository"], "../..", "cannot be a backbone's repository"),
        (["backbones", "backbone", "repository"], "", "cannot be a backbone's repository"),
        (["backbones", "backbone", "revision"], "v1/../../x", "cannot be a revision"),
        (["backbones", "backbone", "files"], [], "lists 0 files"),
    ],
)
def test_a_manifest_from_any_origin(hub, files, refusal, tmp_path, keys, value, says):
    files = changed(files, keys, value)
    (tmp_path / "new" / "manifest.json").write_bytes(files["manifest.json"])
    hub.files |= files
    for origin in (tmp_path / "new", write_zip(tmp_path / "a.zip", files), "hf:me/qe"):
        assert says in refusal(origin)


@pytest.mark.parametrize("repository", ["google-t5/t5-base", "Google-T5--t5-base"])
def test_a_shipped_backbone_cannot_be_swapped(hub, files, refusal, tmp_path, repository):
    files = changed(
        changed(files, ["name"], "en-de"), ["backbones", "backbone", "repository"], repository
    )
    assert "would replace the one that" in refusal(write_zip(tmp_path / "a.zip", files))
    (tmp_path / "new" / "manifest.json").write_bytes(files["manifest.json"])
    with pytest.raises(ModelError, match="would replace the one that"):
        download_backbone(open_bundle(str(tmp_path / "new")).manifest.members_backbone)


@pytest.mark.parametrize("name", ["../out", "nul", "own.bin", ""])
def test_a_backbone_s_name_is_a_plain_folder(files, refusal, tmp_path, name):
    backbones = {name: json.loads(files["manifest.json"])["backbones"]["backbone"]}
    files = changed(files, ["backbones"], backbones)
    files = changed(files, ["member_estimator", "extractors", 0, "backbone"], name)
    assert "cannot be a backbone's name" in refusal(write_zip(tmp_path / "a.zip", files))
