"""`apeqe doctor`."""

import os

from tests.terminal.command import FORKED, run, write


def test_it_names_what_is_wrong_and_no_client(model_dir, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "Geheim"))
    monkeypatch.setenv("APEQE_USER_DIR", str(user_dir := tmp_path / "Geheim" / "user"))
    monkeypatch.setenv("HTTPS_PROXY", "http://Geheim:Geheim@127.0.0.1")
    project = write(tmp_path / "Geheim" / "job" / "apeqe.toml", 'words = ["Geheim"]\n')
    monkeypatch.chdir(project.parent)
    sound = run("doctor", program=FORKED)
    assert (sound.returncode, sound.stdout.splitlines()[-1]) == (0, "Nothing is wrong.")
    facts = {line[:14].strip(): line[14:] for line in sound.stdout.splitlines()}
    assert "en-de" in facts["Models"].split(", ")
    assert "cpu" in facts["Device"]
    assert facts["User folder"].startswith(f"~{os.sep}user, ")
    assert "torch 2." in facts["Libraries"]

    write(project, 'Geheim = "Geheim"\n')
    write(user_dir / "memory" / "Geheim.sqlite", "Geheim" * 999)
    ill = run("doctor", program=FORKED, APEQE_MODEL_DIR=str(write(tmp_path / "a", "") / "models"))
    wrong = [line for line in ill.stdout.splitlines() if line.startswith("Wrong: ")]
    assert ill.returncode == 1
    for line, says in zip(wrong, ("APEQE_MODEL_DIR", "1 of the memories", "settings"), strict=True):
        assert says in line
    assert "geheim" not in f"{sound.stdout}{sound.stderr}{ill.stdout}{ill.stderr}".lower()
