"""What `apeqe fix` may change unasked, and what it must never lose."""

import signal
import subprocess
import sys

import pytest

from tests.terminal.command import APEQE, environment, errors, po, run, unit, write, xliff

DONE = ' state="translated"'
OPEN = ' state="needs-review-translation"'
SOURCES = ["Open {name}", "Save", "Wait 30 days", "Close"]
BEFORE = ["{Name} öffnen", "Sparen", "13 Tage warten", "Schließen"]
AFTER = ["{name} öffnen", "Speichern", "30 Tage warten", "Schließen"]


def job(targets, states=(DONE,) * 4):
    rows = enumerate(zip(SOURCES, targets, states, strict=True))
    return xliff("".join(unit(source, target, n, state) for n, (source, target, state) in rows))


def test_only_safe_fixes_are_applied_and_they_are_listed(tmp_path):
    path = write(tmp_path / "a.xlf", job(BEFORE))
    done = run("fix", path, program=APEQE, APEQE_MODEL_DIR=str(tmp_path), HF_HUB_OFFLINE="1")
    assert (done.returncode, done.stderr) == (0, "")
    assert path.read_text("utf-8") == job([AFTER[0], *BEFORE[1:]])
    assert "- {Name} öffnen\n+ {name} öffnen\n1 fix in 1 segment." in done.stdout
    assert all(part in done.stdout for part in ("1 finding left", "no model saw", "Memory: "))


def test_unsafe_fixes_take_the_confirmation_off_what_they_change(tmp_path):
    path = write(tmp_path / "a.xlf", job(BEFORE))
    assert "for you to review: 3 segments" in run("fix", path, "--unsafe-fixes").stdout
    assert path.read_text("utf-8") == job(AFTER, [OPEN, OPEN, OPEN, DONE])


@pytest.mark.parametrize(
    ("answers", "taken"),
    [("y\nn\n1\n", [0, 2]), ("what\n\nYES\nq\ny\n", [1]), ("y\n", [0]), ("", [])],
)
def test_interactive_applies_what_was_accepted(tmp_path, answers, taken):
    path = write(tmp_path / "a.xlf", job(BEFORE))
    done = run("fix", path, "--interactive", answers=answers)
    assert done.returncode == 0
    assert "1: {Name} -> {name} (safe)" in done.stderr
    expected = [AFTER[n] if n in taken else BEFORE[n] for n in range(4)]
    assert path.read_text("utf-8") == job(expected)


def test_an_existing_output_is_kept(tmp_path):
    path = write(tmp_path / "a.po", po(("Open {name}", "{Name} öffnen")))
    output = write(tmp_path / "b.po", "a day's work")
    assert f"is in {output}.bak" in run("fix", path, "--output", output).stdout
    assert (tmp_path / "b.po.bak").read_text() == "a day's work"


def test_a_guessed_direction_is_said_and_not_written_on(tmp_path):
    original = "id,nl,en\n1,{Naam} openen,Open {name}\n"
    path = write(tmp_path / "a.csv", original)
    done = run("fix", path)
    assert (done.returncode, path.read_text()) == (2, original)
    assert "--source-lang" in errors(done)[0]
    assert run("fix", path, "--source-lang", "en", "--target-lang", "nl").returncode == 0
    assert path.read_text() == original.replace("Naam", "name")


STOPPED_WHILE_SAVING = """
import os, signal
os.fsync = lambda handle: signal.raise_signal(signal.SIGTERM)
from editor_clients.terminal.cli import main
main()
"""


def test_a_run_that_is_stopped_while_it_saves_leaves_no_copy(tmp_path):
    path = write(tmp_path / "a.xlf", job(BEFORE))
    command = [sys.executable, "-c", STOPPED_WHILE_SAVING, "fix", path]
    assert subprocess.run(command, env=environment()).returncode == 128 + signal.SIGTERM
    assert [each.read_text("utf-8") for each in tmp_path.iterdir()] == [job(BEFORE)]
