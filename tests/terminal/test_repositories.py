"""Resource files and subtitles through the command line."""

import json

from apeqe_core.walking import walk
from tests.formats.paired.samples import SAMPLES
from tests.terminal.command import errors, report, run, write


def test_a_repositorys_translations_are_found_and_all_else_is_left_alone(tmp_path):
    translations = {str(each.written(tmp_path / name)) for name, each in SAMPLES.items()}
    write(tmp_path / ".gitignore", "build/\n")
    SAMPLES["json"].written(tmp_path / "build")
    others = {"package.json": "{broken", "ci.yml": "a: [", "pom.xml": "<project>", "id.json": "[]"}
    for name, text in others.items():
        write(tmp_path / name, text)
    done = run("check", tmp_path, "--format", "json", "--no-model")
    assert {each["path"] for each in json.loads(done.stdout)["files"]} == translations
    assert not errors(done) and "de.json: lacks 1 key: new" in done.stderr
    assert [name for name in others if name in done.stdout + done.stderr] == ["id.json"]


def test_a_projects_pattern_and_language_choose_the_files(tmp_path):
    write(tmp_path / "apeqe.toml", 'target-lang = "de"\n[sources]\n"out/{lang}.yml" = "master.yml"')
    write(tmp_path / "master.yml", "a: Page 3")
    german, _ = (write(tmp_path / f"out/{name}.yml", "a: Seite 4") for name in ("de", "fr"))
    status, (file,) = report(tmp_path, "--no-model")
    assert (status, file["path"]) == (1, str(german))


def test_a_fix_with_a_named_source_changes_only_its_own_text(tmp_path):
    cue = "1\r\n00:00:01,000 --> 00:00:04,000\r\n{}\r\n"
    source = write(tmp_path / "original.srt", cue.format("Take 3 steps."))
    path = write(tmp_path / "job.srt", cue.format("Geh 4 Schritte."))
    run("fix", path, "--source", source, "--target-lang", "de", "--unsafe-fixes", "--no-model")
    assert path.read_bytes() == cue.format("Geh 3 Schritte.").encode()


def test_a_copy_of_the_mt_is_read_with_the_source_of_its_post_edit(tmp_path):
    path = SAMPLES["chrome"].written(tmp_path)
    mt = write(tmp_path / "before.json", SAMPLES["chrome"].text.replace("Haus", "Bau"))
    assert "1 corrected" in run("learn", path, "--from", mt, "--memory", "acme").stdout


def test_ignore_files_count_as_they_do_in_git(tmp_path):
    write(tmp_path / ".git/info/exclude", "private.po\n")
    write(tmp_path / ".gitignore", "*.gen.po\n/app/out/\n!\nbad\\\n")
    write(tmp_path / "app/sub/.gitignore", "!kept.gen.po\n")
    kept = ["app/de.po", "app/sub/kept.gen.po", "app/sub/out/de.po"]
    for name in [*kept, "app/a.gen.po", "app/private.po", "app/out/de.po"]:
        write(tmp_path / name, "")

    def found(folder):
        return [each.relative_to(tmp_path).as_posix() for each in walk(tmp_path / folder, print)]

    assert found("") == found("app") == kept
    assert found("app/out") == ["app/out/de.po"]
