import pytest

from apeqe_core.checker import Checker
from apeqe_core.glossary.own_terms import own_glossary
from apeqe_core.pairs import Languages
from apeqe_core.preferences import add_term, add_word, choose, switch_rule
from apeqe_core.project import preferences_file, project_settings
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


def test_a_new_project_file_takes_over_the_jobs_own_choices(tmp_path):
    (job := tmp_path / "acme" / "de.po").parent.mkdir()
    own, languages = preferences_file(job), Languages("en", "de")
    switch_rule(own, "spelling", is_on=False)
    add_term(own, languages, "=hub", "Nabe", "")
    assert "\n =hub,Nabe" in own_glossary(own, languages).read_text("utf-8-sig")
    assert choose(job, {"target_lang": "de", "memory": "acme"}) == job.with_name("apeqe.toml")
    checker, sibling = Checker.for_path(job), project_settings(job.with_name("fr.po"))
    assert (checker.settings.target_lang, checker.settings.ignore) == ("de", ("spelling",))
    assert set(checker.glossary.texts()) == {"=hub", "Nabe"}
    assert (sibling.target_lang, sibling.memory) == (None, "acme")
    choose(job, {"target_lang": ""})
    assert project_settings(job).target_lang is None


def test_a_choice_in_a_downloads_folder_reaches_no_other_file(tmp_path):
    (folder := tmp_path / "Downloads").mkdir()
    for has_project in (False, True):
        choose(folder / "a.xlf", {"memory": "acme"})
        assert project_settings(folder / "a.xlf").memory == "acme"
        assert project_settings(folder / "b.xlf").memory != "acme"
        assert (folder / "apeqe.toml").exists() == has_project
        (folder / "apeqe.toml").touch()
    with pytest.raises(SettingsError, match="folder of its own"):
        choose(folder, {"memory": "acme"})


def test_named_columns_are_read_in_place_of_the_header(tmp_path):
    (file := tmp_path / "a.csv").write_text("Deck;;;\nid;Theirs;de;max length\nk;Cat;Katze;4\n")
    (tmp_path / "apeqe.toml").write_text('columns = {source = "b", target = "C", first_row = 3}')
    ((segment, checked),) = Checker.for_path(file, no_model=True).check_file(file)
    pair = segment.pair
    assert (pair.source, pair.target, pair.target_lang) == ("Cat", "Katze", "de")
    assert (segment.context, [f.rule for f in checked.review.findings]) == ("k", ["too-long"])
    with pytest.raises(SettingsError, match="different columns"):
        choose(file, {"columns": {"source": "A", "target": "a"}})
