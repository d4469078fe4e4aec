"""Undo takes back what it would in any editor, and an input method's draft is never the text."""

from playwright.sync_api import expect

from tests.web.editor import Editor
from tests.web.jobs import PETS, po, xliff


class InputMethod:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.devtools = editor.page.context.new_cdp_session(editor.page)

    def compose(self, *drafts: str) -> None:
        for draft in drafts:
            caret = {"selectionStart": len(draft), "selectionEnd": len(draft)}
            self.devtools.send("Input.imeSetComposition", {"text": draft, **caret})
            expect(self.editor.field).to_contain_text(draft)

    def commit(self, text: str) -> None:
        self.devtools.send("Input.insertText", {"text": text})


def expect_steps(editor: Editor, *texts: str) -> None:
    """Undoes and redoes all the steps between these texts, then undoes them for good."""
    assert editor.text() == texts[-1]
    for key, wanted in (("Mod+z", texts[-2::-1]), ("Mod+y", texts[1:]), ("Mod+z", texts[-2::-1])):
        seen = []
        for _ in wanted:
            editor.press(key)
            seen.append(editor.text())
        assert tuple(seen) == wanted


def test_words_replacements_deletions_pastes_and_moves_are_steps(edit):
    editor = edit(PETS)
    editor.press("End")
    editor.type(" Hij slaapt")
    editor.press("Mod+a")
    editor.type("xy")
    expect_steps(editor, "De kat.", "De kat. ", "De kat. Hij ", "De kat. Hij slaapt", "xy")

    editor.type("abc")
    editor.press("Backspace", "Backspace", "d", "Home", "Delete", "Delete")
    expect_steps(editor, "De kat.", "De kat.abc", "De kat.a", "De kat.ad", " kat.ad")

    editor.press("Home", "a", "ArrowLeft", "ArrowRight", "b")
    editor.press("Shift+Home", "Mod+x", "Mod+v", "Mod+v", "c")
    starts = ("", "a", "ab", "", "ab", "abab", "ababc")
    expect_steps(editor, *(f"{start}De kat." for start in starts))

    editor.press("End", "Mod+x", "Control+Backspace", "Control+Backspace")
    expect_steps(editor, "De kat.", "De kat", "De ")


def test_undo_brings_back_the_selection_and_stops_at_a_save(edit, file):
    editor = edit(PETS)
    editor.press("Shift+ArrowRight", "Shift+ArrowRight", "x", "Mod+z")
    editor.type("Een")
    editor.save()
    editor.press("e")
    expect_steps(editor, "De kat.", "Een kat.", "Eene kat.")


def test_a_composition_is_one_step_and_nothing_until_it_ends(edit, file):
    editor = edit(PETS)
    method = InputMethod(editor)
    editor.press("End", "a")
    method.compose("に", "にほ")
    editor.page.get_by_role("button", name="Save").dispatch_event("click")
    expect(editor.page.locator(".save")).to_have_text("Saved")
    assert file.read_text() == PETS.replace("De kat.", "De kat.a")
    method.compose("にほん")
    method.commit("日本")
    method.compose("ご")
    method.commit("語")
    method.compose("を", "")
    editor.press("b")
    expect_steps(editor, *(f"De kat.{end}" for end in ("", "a", "a日本", "a日本語", "a日本語b")))

    editor.press("Mod+a")
    method.compose("ね", "ねこ")
    method.commit("猫")
    expect_steps(editor, "De kat.", "猫")


def test_dead_keys_and_korean_syllables_belong_to_their_word(edit):
    editor = edit(PETS)
    method = InputMethod(editor)
    editor.type("caf")
    method.compose("\N{ACUTE ACCENT}")
    method.commit("é")
    editor.type("s ")
    for drafts in ("ㅎ하한", "ㄱ그글"):
        method.compose(*drafts)
        method.commit(drafts[-1])
    expect_steps(editor, "De kat.", "cafés De kat.", "cafés 한글De kat.")


def test_a_change_on_disk_during_a_composition_is_kept(edit, file):
    editor = edit(PETS)
    method = InputMethod(editor)
    editor.press("End")
    method.compose("ね")
    file.write_text(PETS.replace("De kat.", "Een kat."))
    editor.page.evaluate("() => dispatchEvent(new Event('focus'))")
    expect(editor.banners).to_contain_text("changed on disk")
    method.compose("ねこ")
    method.commit("猫")
    editor.save()
    assert file.read_text() == PETS.replace("De kat.", "Een kat.猫")


def test_composing_works_over_a_finding_beside_tags_and_in_an_empty_target(edit, file):
    tag, exact = '<x id="1"/>', ' xml:space="preserve"'
    source = f"Wait 5{tag}\n"
    units = [(source, target, exact) for target in (f"7{tag}\n", f"5{tag}\n", "")]
    editor = edit(xliff(*units, language="ja"))
    method = InputMethod(editor)
    expect(editor.row(1).locator(".underline")).to_have_text("7")
    for keys, draft, text in (
        (["F8"], "ご", "5分"),
        (["Enter", "End"], "ま", "待つ"),
        (["Enter"], "か", ""),
    ):
        editor.press(*keys)
        method.compose(draft, draft * 2)
        if text:
            method.commit(text)
    # As in any text field, leaving it keeps what was being composed.
    editor.target(1).click()
    editor.save()
    units = [(source, target, exact) for target in (f"5分{tag}\n", f"5{tag}待つ\n", "かか")]
    assert file.read_text() == xliff(*units, language="ja")


def test_composing_over_several_lines_is_one_step_and_keeps_the_confirmation(edit):
    editor = edit(po(("One\\nTwo", "Een\\nTwee")).replace("#, fuzzy\n", ""))
    method = InputMethod(editor)
    editor.press("Mod+a")
    method.compose("い", "いち")
    method.commit("一")
    expect(editor.row(1).get_by_role("checkbox")).to_be_checked()
    expect_steps(editor, "Een\nTwee", "一")


def test_a_line_break_that_the_file_needs_does_not_get_in_the_way_of_undo(edit, file):
    job = po(("Done\\n", "Klaar\\n")).replace("#, fuzzy\n", "")
    editor = edit(job)
    editor.press("Mod+a", "G")
    expect(editor.field.locator(".break")).to_have_count(1)
    editor.type("oed zo")
    expect_steps(editor, "Klaar\n", "Goed \n", "Goed zo\n")
    expect(editor.page.locator(".save")).to_have_text("Saved")
    expect(editor.page.get_by_role("group", name="Conflict")).to_have_count(0)
