"""The core's one door, and its registry of rules."""

import re
import runpy
from pathlib import Path

import pytest

from apeqe_core.checker import Checker
from apeqe_core.errors import ModelError
from apeqe_core.formats import FormatError
from apeqe_core.resources import ModelLibrary, Resources
from apeqe_core.rules.quantities import reading
from apeqe_core.rules.registry import rule_of
from apeqe_core.settings import Settings
from tests.scripted import pair, replacing, review_of
from tests.terminal.command import po, write

ROOT = Path(__file__).parents[1]


def scripted_checker():
    library = ModelLibrary(load=lambda bundle, device: replacing("Sparen", "Speichern"))
    return Checker(Settings(), Resources(library))


def test_the_documented_examples_run(model_dir, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, {})
    printed = capsys.readouterr().out
    assert "“Fahrt” may be wrong" in printed
    assert printed.endswith("30 Tage warten.\n")


def test_each_pair_gets_its_own_languages_model():
    pairs = [pair("Save", "Sparen"), pair("Save", "Sparen", target_lang="fi")]
    with pytest.warns(UserWarning, match="no model for en to fi"):
        found = scripted_checker().check(pairs)
    assert [(len(review.findings), model) for review, model in found] == [
        (1, "scripted"),
        (0, None),
    ]


def test_what_is_missing_or_malformed_is_raised(tmp_path, monkeypatch):
    monkeypatch.setenv("APEQE_MODEL_DIR", str(tmp_path))
    with pytest.raises(ModelError):
        Checker(Settings()).check([pair("Save", "Sparen")])
    with pytest.raises(FormatError, match="line"):
        scripted_checker().check_file(write(tmp_path / "a.po", po(("a", "b"), 'msgid "a\n')))


def test_the_rules_run_once_for_all_steps_of_a_check(monkeypatch):
    read, find = [], reading.find_numerals
    monkeypatch.setattr(reading, "find_numerals", lambda *text: read.append(text[0]) or find(*text))
    checker, checked = scripted_checker(), pair("Save 7 once", "Sparen Sie 7 einmal")
    checker.review([checked])
    checker.check([checked])
    checker.review([checked], checker.find_model(checked.languages), suggest=False)
    assert read.count(checked.target) == 1


def test_a_rule_is_found_under_its_name():
    examples = {
        "plural-syntax": ("{n, plural, other {a}}", "{n, plural, other {a}"),
        "placeholder-missing": ("a %s", "a"),
        "placeholder-added": ("a", "a %s"),
        "placeholder-changed": ("a %s", "a %d"),
        "placeholder-order": ("%s %d", "%d %s"),
        "number-missing": ("a 55", "a"),
        "number-added": ("a", "a 55"),
        "number-changed": ("a 55", "a 56"),
    }
    for name, texts in examples.items():
        assert [rule_of(finding).name for finding in review_of(pair(*texts)).findings] == [name]


def test_the_docs_list_the_registrys_rules():
    script = runpy.run_path(str(ROOT / "scripts" / "list_rules.py"))
    page = script["PAGE"].read_text("utf-8")
    assert script["with_rules"](page) == page, "run scripts/list_rules.py"
