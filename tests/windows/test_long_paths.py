"""Paths of more than 260 characters."""

import sys
from pathlib import Path

from apeqe_core.windows import extended
from tests.terminal.command import po, report, run, write

LIMITED = [sys.executable, str(Path(__file__).with_name("short_paths.py"))]
BROKEN = po(("Save {name}", "Speichern {Name}"), ("3 doors", "4 Türen"))


def test_a_deep_job_is_found_checked_with_its_settings_and_fixed(tmp_path):
    folder = tmp_path.joinpath(*["Übersetzung für einen Kunden mit einem langen Namen"] * 6)
    write(extended(folder / "de.po"), BROKEN)
    write(extended(folder / "apeqe.toml"), 'ignore = ["number"]\nno-model = true\n')
    write(extended(folder / "i18n" / "en.json"), '{"save": "Save"}')
    write(extended(folder / "i18n" / "de.json"), '{"save": "Speichern"}')
    _, [file, resources] = report(tmp_path, program=LIMITED)
    assert resources["segments"][0]["source"] == "Save"
    assert file["path"] == str(folder / "de.po")
    assert [f["kind"] for s in file["segments"] for f in s["findings"]] == ["placeholder"]
    assert run("check", folder, "--output", folder / "a.html", program=LIMITED).returncode == 1
    assert b"Speichern" in extended(folder / "a.html").read_bytes()
    done = run("fix", folder / "de.po", program=LIMITED)
    assert (done.returncode, "?" in done.stdout) == (0, False)
    assert extended(folder / "de.po.bak").read_bytes() == BROKEN.encode()
    assert "Speichern {name}" in extended(folder / "de.po").read_text("utf-8")
