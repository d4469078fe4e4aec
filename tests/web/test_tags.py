"""Inline tags are chips: they move and go as a whole, and a broken pair never reaches the file."""

from playwright.sync_api import expect

from tests.web.jobs import TAGGED


def test_a_chip_is_one_step_for_the_caret_and_for_backspace(edit, file):
    editor = edit(TAGGED)
    chips = editor.field.locator(".chip")
    expect(chips).to_have_count(3)
    editor.press("End", "Backspace")
    expect(chips).to_have_count(2)
    expect(editor.row(1).locator(".source .missing")).to_have_count(1)
    editor.press("ArrowLeft", "ArrowLeft")
    editor.type(" als")
    editor.press("Home", "Mod+,")
    editor.save()
    moved = '<x id="2"/>Klik nu op <g id="1">Opslaan als</g>.'
    assert file.read_text() == TAGGED.replace('Klik nu op <g id="1">Opslaan</g>.<x id="2"/>', moved)


def test_tags_survive_cut_and_paste_in_their_segment_only(edit, file):
    editor = edit(TAGGED)
    editor.press("End", *["Shift+ArrowLeft"] * 11, "Mod+x", "Home", "Mod+v", "Enter", "Mod+v")
    editor.save()
    assert file.read_text() == TAGGED.replace(
        'Klik nu op <g id="1">Opslaan</g>.<x id="2"/>',
        '<g id="1">Opslaan</g>.<x id="2"/>Klik nu op ',
    ).replace("De hond", "Opslaan.De hond")


def test_half_a_pair_is_kept_but_not_saved(edit, file):
    editor = edit(TAGGED)
    editor.press("End", "ArrowLeft", "ArrowLeft", "Backspace")
    expect(editor.row(1)).to_contain_text("Cannot be saved")
    editor.press("Mod+s")
    expect(editor.banners).to_contain_text("Not saved, because of segment 1")
    assert file.read_text() == TAGGED

    editor.press("ArrowRight")
    editor.row(1).locator(".source .missing").click()
    editor.save()
    assert file.read_text() == TAGGED.replace("Opslaan</g>.", "Opslaan.</g>")
