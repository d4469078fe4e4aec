"""Choosing rules, and what a pipeline needs: statuses, a baseline and its reports."""

import gzip
import json
import re
import shlex
from pathlib import Path

import jsonschema
import openpyxl
import pytest
import yaml

from tests.consistency.jobs import INVOICES, OTHER_TERM
from tests.terminal.command import APEQE, errors, po, report, run, write

ROOT = Path(__file__).parents[2]
BROKEN, NUMBER, DOUBT = (
    ("Hi %s", "Hallo"),
    ("Wait 55 s", "Warte 56 s"),
    ("Save it", "Sparen Sie es"),
)


@pytest.fixture
def job(tmp_path):
    return write(tmp_path / "a job" / "de.po", po(DOUBT, NUMBER, BROKEN))


def rules(*arguments):
    status, files = report(*arguments)
    return status, [f["rule"] for file in files for s in file["segments"] for f in s["findings"]]


@pytest.mark.parametrize(
    ("project", "flags", "status", "found"),
    [
        ("", "--no-model --fail-on error", 1, ["number-changed", "placeholder-missing"]),
        ("", "--select word,number --fail-on error", 0, ["doubtful-word", "number-changed"]),
        ("ignore = ['number']", "--ignore doubtful-word", 1, ["placeholder-missing"]),
        ("ignore = ['number']", "--select number-changed", 1, ["number-changed"]),
        ("no_model = true\nfail-on = 'error'\nignore = 'placeholder'", "", 0, ["number-changed"]),
    ],
)
def test_flags_and_the_project_choose_the_rules_and_the_status(job, project, flags, status, found):
    write(job.with_name("apeqe.toml"), project)
    assert rules(job, *flags.split()) == (status, found)


def test_an_empty_target_is_a_finding_unless_that_rule_is_off(job):
    write(job, po(("Close the window", ""), ("Open", "Öffnen")))
    assert rules(job, "--no-model") == (1, ["target-empty"])
    status, (file,) = report(job, "--no-model", "--ignore", "target-empty")
    assert (status, file["skipped"]) == (0, [{"id": "1", "reason": "empty"}])


def test_a_misspelt_rule_is_refused(job):
    done = run("check", job, "--ignore", "number-chnaged")
    assert done.returncode == 2
    assert "did you mean number-changed?" in done.stderr


def test_without_a_model_torch_is_not_imported(job):
    done = run("check", job, "--no-model", program=APEQE, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "apeqe_core.checker" in imported
    assert not imported & {"torch", "spacy"}
    assert "warning: " not in done.stderr


def test_risk_puts_what_is_broken_first_and_suggestions_can_be_left_out(job):
    _, (file,) = report(job, "--no-suggestions")
    doubt, number, broken = (segment["risk"] for segment in file["segments"])
    assert 0 < doubt < number < broken <= 1
    assert all(segment["post_edit"] == segment["target"] for segment in file["segments"])


def test_a_baseline_hides_known_findings_wherever_they_move(job, tmp_path):
    baseline = tmp_path / "known.json"
    assert run("check", job, "--write-baseline", baseline).returncode == 0
    assert "Hallo" not in baseline.read_text()
    write(job, po(("New", "Neu"), BROKEN, DOUBT, NUMBER).replace("\n", "\r\n"))
    assert rules(job, "--baseline", baseline) == (0, [])
    job.unlink()
    renamed = write(job.with_name("german.po"), po(BROKEN, (NUMBER[0], "Warte 57 s"), BROKEN))
    assert rules(renamed, "--baseline", baseline) == (1, ["number-changed", "placeholder-missing"])


@pytest.mark.parametrize("flag", ["--output", "--write-baseline"])
def test_no_translation_is_overwritten(job, flag):
    other = write(job.with_name("fr.po"), text := po(NUMBER))
    done = run("check", flag, other, job, "--no-model")
    assert (done.returncode, other.read_text()) == (2, text)
    assert "not overwritten" in errors(done)[0]


def test_sarif_follows_its_schema(job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(job, po(DOUBT, NUMBER, ("Hi {0}", "Hallo")))
    assert run("check", job, "gone.po", "--output", "out.sarif").returncode == 2
    log = json.loads(Path("out.sarif").read_text())
    schema = Path(__file__).with_name("sarif") / "sarif-2.1.0.json.gz"
    jsonschema.validate(log, json.loads(gzip.decompress(schema.read_bytes())))
    (only,) = log["runs"]
    assert not only["invocations"][0]["executionSuccessful"]
    assert [result["level"] for result in only["results"]] == ["warning", "warning", "error"]
    assert "{{0}}" in only["results"][2]["message"]["text"]
    place = only["results"][2]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "a%20job/de.po"
    assert job.read_text().splitlines()[place["region"]["startLine"] - 1] == 'msgstr "Hallo"'


def test_github_annotations_are_escaped_and_worst_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("a,b.po"), po(NUMBER, BROKEN))
    first, second = run("check", "a,b.po", "--format", "github").stdout.splitlines()
    assert first.startswith("::error file=a%2Cb.po,line=11,title=apeqe placeholder-missing::")
    assert "%25s" in first
    assert second.startswith("::warning ")


def test_the_hook_refuses_only_a_broken_translation(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hook, _ = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    command = [*hook["entry"].split()[1:], *hook["args"]]
    harmless = {
        "package.json": '{"name": "app"}',
        "main.ts": "let a = 1;",
        "locales/en.json": '{"hi": "Hi {name}"}',
        "new.po": po(("Close the window", "")),
    }
    files = harmless | {"locales/de.json": '{"hi": "Hallo"}'}
    for name, text in files.items():
        assert re.search(hook["files"], name)
        write(Path(name), text)
    assert run(*command, *harmless).returncode == 0
    assert run(*command, *files).returncode == 1
    assert run(*command, "gone.po").returncode == 2


def test_the_documented_job_fails_on_a_broken_translation(job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workflow = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)[0]
    step = yaml.safe_load(workflow)["jobs"]["translations"]["steps"][-1]
    done = run(*shlex.split(step["run"])[1:])
    assert done.returncode == 1
    assert done.stdout.startswith("::error file=a job/de.po,")


def test_in_the_excel_report_text_stays_text(tmp_path):
    texts = ["=1+55", "<r>55</r>", "0055", "http://a.example/ 55"]
    write(tmp_path / "de.po", po(("Skipped", ""), *((f"{t} %s", t) for t in texts)))
    for _ in ("new", "again, when it lies among the files"):
        done = run("check", tmp_path, "--select", "placeholder", "--output", tmp_path / "qa.xlsx")
        assert done.returncode == 1
    head, *rows = openpyxl.load_workbook(tmp_path / "qa.xlsx")["Findings"].rows
    cells = [dict(zip((cell.value for cell in head), row, strict=True)) for row in rows]
    found = [(row["Segment"].value, row["Translation"].value) for row in cells]
    assert sorted(set(found)) == list(enumerate(texts, 2))
    assert not any(cell.data_type == "f" or cell.hyperlink for row in rows for cell in row)


def test_a_projects_files_are_one_job(tmp_path):
    write(tmp_path / "a" / "de.po", po(*INVOICES["de"]))
    write(tmp_path / "b" / "de.po", po(OTHER_TERM))
    assert rules(tmp_path, "--select", "consistency") == (1, ["inconsistent-term"])
    write(tmp_path / "b" / "apeqe.toml", "")
    assert rules(tmp_path, "--select", "consistency") == (0, [])


def test_exported_terms_serve_as_a_glossary(tmp_path):
    old, new = (
        write(tmp_path / "old.po", po(*INVOICES["de"])),
        write(tmp_path / "new.po", po(OTHER_TERM)),
    )
    assert run("terms", old, "--output", tmp_path / "terms.csv").returncode == 0
    assert rules(new, "--no-model", "--glossary", tmp_path / "terms.csv") == (1, ["glossary-term"])
    assert run("terms", new, "--output", tmp_path / "terms.csv").returncode == 2


def test_the_rules_are_listed_with_their_state(job):
    lines = run("rules", job, "--ignore", "number-changed").stdout.splitlines()
    states = {line.split()[0]: line.split()[3] for line in lines}
    assert (states["number-changed"], states["placeholder-missing"]) == ("no", "yes")
