import json
import shutil

import pytest

from apeqe_core.models.catalogue import SHIPPED_BUNDLES
from apeqe_core.project import project_settings, settings_stamp
from apeqe_core.reviewer import Sensitivity
from apeqe_core.settings import Settings, SettingsError


def project(folder, text=""):
    """Writes a project file, and gives the path of a job below it."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "apeqe.toml").write_text(text, encoding="utf-8")
    return folder / "jobs" / "de.po"


def test_the_nearest_project_file_counts_and_its_paths_start_at_its_folder(tmp_path):
    project(tmp_path, 'sensitivity = "low"\nall = true')
    text = '\ufeffversion = 1\nglossary = ["a.tbx", "../b.csv"]\nmemory = "Acme"'
    folder = tmp_path / "acme"
    assert project_settings(project(folder, text)) == Settings(
        glossary=(folder / "a.tbx", folder / "../b.csv"), memory="acme"
    )


def test_explicit_settings_outrank_the_project_s_and_empty_ones_do_not(tmp_path):
    job = project(tmp_path, 'sensitivity = "low"\ntarget-lang = "de"\nglossary = "a.csv"')
    explicit = {"sensitivity": "normal", "targetLang": None, "glossary": [], "memory": False}
    assert project_settings(job, explicit) == Settings(
        target_lang="de",
        sensitivity=Sensitivity.NORMAL,
        glossary=(tmp_path / "a.csv",),
        memory=None,
    )


def test_a_project_has_a_memory_of_its_own(tmp_path):
    jobs = [project(tmp_path / client / "Über setzung") for client in "ab"]
    names = [project_settings(job).memory for job in (*jobs, tmp_path / "loose.po")]
    assert len(set(names)) == 3
    assert names[0].startswith("über-setzung-")
    assert [Settings().updated({"memory": name}).memory for name in names] == names


@pytest.mark.parametrize("value", ["false", '"off"'])
def test_memory_can_be_switched_off(tmp_path, value):
    assert project_settings(project(tmp_path, f"memory = {value}")).memory is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2\nfuture = 1", "has version 2, and this apeqe reads up to 1: upgrade apeqe"),
        ('version = "1"', "version must be a whole number"),
        ("colour = 1", "there is no setting 'colour'"),
        ("glossary = [1]", "glossary must be a file or a list of files"),
        ("glossary = ", "is not valid TOML"),
        ('memory = "../../elsewhere"', "memory must be off, or a name"),
        ('memory = "nul"', "memory must be off, or a name"),
        ('glossary = "https://example.invalid/a.tbx"', "glossary must be on this machine"),
        ("glossary = ['\\\\host\\share\\a.tbx']", "glossary must be on this machine"),
        ('model = "absent"', "model: there is no model"),
    ],
)
def test_an_error_names_the_file_and_the_key(tmp_path, text, message):
    with pytest.raises(SettingsError) as raised:
        project_settings(project(tmp_path, text))
    assert str(raised.value).startswith(f"{tmp_path / 'apeqe.toml'}: {message}")


def test_a_project_may_name_a_model_only_if_that_needs_no_download(tmp_path, model_dir):
    folder = shutil.copytree(SHIPPED_BUNDLES / "en-de", tmp_path / "own")
    job = project(tmp_path, 'model = "own"')
    assert project_settings(job).model == str(folder)
    manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
    manifest["backbones"]["encoder"]["repository"] = "someone/else"
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(SettingsError, match="needs a download, which a project file cannot start"):
        project_settings(job)
    assert project_settings(job, {"model": "en-de"}).model == "en-de"


def test_the_stamp_changes_with_the_project_file_and_with_a_glossary(tmp_path):
    job = project(tmp_path, 'glossary = "a.csv"')
    settings = project_settings(job)
    stamps = [settings_stamp(job, settings)]
    assert settings_stamp(job, settings) == stamps[0]
    for change in (
        lambda: (tmp_path / "a.csv").write_text("a,b"),
        lambda: (tmp_path / "a.csv").write_text("a,bc"),
        lambda: project(tmp_path, ""),
        lambda: project(job.parent, ""),
    ):
        change()
        stamps.append(settings_stamp(job, settings))
    assert len(set(stamps)) == 5
