import pytest

from apeqe_core.checker import Checker
from apeqe_core.preferences import add_word, switch_rule
from apeqe_core.project import project_settings
from apeqe_core.settings import SettingsError


def test_the_project_file_keeps_its_comments_line_ends_and_tables(tmp_path):
    text = '\ufeff# Acme\r\nwords = ["a"]  # names\r\n\r\n[[patterns]]\r\ntarget = "x"\r\n'
    (file := tmp_path / "apeqe.toml").write_bytes(text.encode())
    for word in ('Grö"ße', 'Grö"ße'):
        add_word(file, word)
    assert file.read_bytes().decode() == text.replace('"a"', '"a", "Grö\\"ße"')
    for rule, is_on in [("number", False), ("word", False), ("number", True)]:
        switch_rule(file, rule, is_on)
    settings = project_settings(file)
    assert (settings.ignore, len(settings.patterns)) == (("word",), 1)


@pytest.mark.parametrize(("text", "rule"), [("words = [", "word"), ("", "no-such-rule")])
def test_nothing_wrong_is_written(tmp_path, text, rule):
    (file := tmp_path / "apeqe.toml").write_text(text)
    with pytest.raises(SettingsError):
        switch_rule(file, rule, is_on=False)
    assert file.read_text() == text


def test_words_come_from_the_project_its_lists_and_its_glossary(tmp_path):
    settings = 'words = ["Acme"]\nword_list = "CUSTOM.DIC"\nglossary = "terms.csv"'
    (tmp_path / "apeqe.toml").write_text(settings)
    (tmp_path / "CUSTOM.DIC").write_text("#LID 1031\r\nO\u0308kofon/S\r\n", "utf-16")
    (tmp_path / "terms.csv").write_text("en,de\nhub,Nabe\n")
    assert Checker.for_path(tmp_path / "de.po").rules.words == {"Acme", "Ökofon", "hub", "Nabe"}


@pytest.mark.parametrize(
    ("pattern", "message"),
    [("target = '('", "patterns: number 1: missing \\)"), ("taget = 'a'", "taget is not a known")],
)
def test_a_wrong_pattern_is_named(tmp_path, pattern, message):
    (tmp_path / "apeqe.toml").write_text(f"[[patterns]]\n{pattern}")
    with pytest.raises(SettingsError, match=message):
        project_settings(tmp_path / "de.po")
