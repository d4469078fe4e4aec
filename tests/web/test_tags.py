"""Inline tags are chips: they move and go as a whole, and a broken pair never reaches the file."""

from playwright.sync_api import expect

from tests.web.jobs import TAGGED, xliff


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
    expect(editor.banners).to_contain_text("left out segment 1")
    assert file.read_text() == TAGGED

    editor.press("ArrowRight")
    editor.row(1).locator(".source .missing").click()
    editor.save()
    assert file.read_text() == TAGGED.replace("Opslaan</g>.", "Opslaan.</g>")


def test_tags_that_are_copied_from_a_source_are_pasted_as_tags(edit, file):
    source = 'Click <g id="1">Save</g> now.<x id="2"/>'
    job = xliff((source, "A"), (source, "B"), (source, "C"))
    editor = edit(job)
    editor.row(1).locator(".source").click(click_count=3, position={"x": 20, "y": 24})
    editor.press("Mod+c", "Escape", "End", "Mod+v")

    chips = editor.row(2).locator(".source .chip")
    first, last = chips.nth(0).bounding_box(), chips.nth(1).bounding_box()
    editor.page.mouse.move(first["x"] + 8, first["y"] + 9)
    editor.page.mouse.down()
    editor.page.mouse.move(last["x"] + last["width"] - 8, last["y"] + 9, steps=3)
    editor.page.mouse.up()
    editor.press("Mod+c")
    for number in (2, 3):
        editor.target(number).click()
        editor.press("Mod+v")
    editor.save()
    wanted = job.replace(">A<", f">A{source}<")
    for letter in "BC":
        wanted = wanted.replace(f">{letter}<", f'>{letter}<g id="1">Save</g><')
    assert file.read_text() == wanted


def test_a_tag_that_stands_just_outside_the_segment_is_not_offered_again(
    serve, visit, file, shared, monkeypatch
):
    monkeypatch.setenv("APEQE_MODEL_DIR", str(file.parent / "models"))
    file.write_bytes((shared / "formats/sdlxliff/okapi__TS09-12-Test01.sdlxliff").read_bytes())
    editor = visit(serve(None, "--all"))
    editor.press("Mod+f")
    editor.type("#7\n")
    editor.expect_open(7)
    editor.press("Mod+,")
    expect(editor.page.get_by_text("No tag is missing")).to_be_visible()
    expect(editor.row(7).locator(".missing")).to_have_count(0)
