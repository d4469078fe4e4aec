"""Checks across segments, and choosing rules and words, in the bilingual editor."""

from playwright.sync_api import expect

from apeqe_core.project import project_settings
from tests.web.jobs import xliff

SAME = ("Keep the old file.", "Bewaar het oude bestand.")


def test_typing_marks_a_repetition_and_its_rule_is_switched_off_and_on(edit, file):
    editor = edit(xliff(SAME, SAME, ("Wait 5 minutes.", "Wacht 7 minuten."), ("Hi %s", "Hoi")))
    editor.press("Home", *["Delete"] * len("Bewaar"))
    editor.type("Behoud")
    expect(editor.row(2).locator(".underline")).to_have_text("Bewaar")
    editor.page.get_by_label("Worst first").check()
    expect(editor.rows.locator(".number")).to_contain_text(["4", "3", "2"])

    editor.row(2).locator(".underline").click()
    expect(editor.card).to_contain_text("Consistency")
    editor.card.get_by_role("button", name="Stop checking “Same source, other").click()
    expect(editor.rows.locator(".underline")).to_have_text(["7"])
    assert project_settings(file).ignore == ("inconsistent-translation",)

    editor.page.get_by_label("Switch a rule on again").select_option("inconsistent-translation")
    expect(editor.row(2).locator(".underline")).to_have_text("Bewaar")
    assert project_settings(file).ignore == ()


def test_a_word_is_added_to_the_projects_own(edit, file):
    file.with_name("nl.aff").write_text("SET UTF-8\n")
    file.with_name("nl.dic").write_text("2\nde\nhond\n")
    file.with_name("apeqe.toml").write_text('dictionary = "nl.dic"\n')
    editor = edit(xliff(("The dog.", "De hond."), ("The dachshund.", "De teckel.")))
    expect(editor.row(2).locator(".underline")).to_have_text("teckel")
    editor.press("F8", "Mod+Shift+D")
    expect(editor.row(2).locator(".underline")).to_have_count(0)
    assert project_settings(file).words == ("teckel",)
