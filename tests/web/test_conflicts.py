"""A segment that was changed in two places, and what a save and an undo make of statuses."""

import json
import shutil

from playwright.sync_api import expect

from tests.web.jobs import DRAFT, PETS, PLURAL_HEADER, TAGGED, confirmed, po, xliff

THEIRS, MINE = "Use the file’s version", "Keep mine"


def come_back(editor):
    editor.page.evaluate("() => dispatchEvent(new Event('focus'))")


def conflict(editor, number):
    return editor.row(number).get_by_role("group", name="Conflict")


def choose(editor, number, choice):
    conflict(editor, number).get_by_role("button", name=choice).click()
    expect(conflict(editor, number)).to_have_count(0)


def signed_off(job, target, new=None):
    return job.replace(f"{DRAFT}>{target}<", f'state="signed-off">{new or target}<')


def test_a_sign_off_or_a_lock_on_disk_stays_unless_it_is_overruled(edit, file):
    job = xliff(*((f"Source {letter}.", f"Tekst {letter}.") for letter in "abcde"))
    editor = edit(job)
    for _ in range(4):
        editor.type("Mijn: ")
        editor.press("Enter")
    editor.wait_until_sent()
    theirs = signed_off(signed_off(job, "Tekst a."), "Tekst b.", "Hun b.")
    theirs = signed_off(theirs, "Tekst c.").replace('id="4"', 'id="4" translate="no"')
    file.write_text(theirs)
    editor.page.locator(".save").dblclick()
    expect(editor.page.locator(".hint")).to_have_text("Saved, except 4 conflicts")
    assert file.read_text() == theirs
    expect(conflict(editor, 1)).to_contain_text("In the file, signed offTekst a.")
    expect(conflict(editor, 4).get_by_role("button")).to_have_text([THEIRS])

    for number, choice in enumerate([THEIRS, THEIRS, MINE, THEIRS], 1):
        choose(editor, number, choice)
    expect(editor.target(2)).to_have_text("Hun b.")
    editor.save()
    overruled = theirs.replace('state="signed-off">Tekst c.', f"{DRAFT}>Mijn: Tekst c.")
    assert file.read_text() == overruled


def test_a_conflict_outlasts_typing_saving_a_reload_and_a_restart(serve, visit, file):
    program = serve(PETS)
    editor = visit(program)
    editor.type("Mijn: ")
    theirs = PETS.replace("De kat", "Hun kat")
    file.write_text(theirs)
    come_back(editor)
    expect(conflict(editor, 1)).to_contain_text("Hun kat.")
    editor.type("x")
    editor.press("Enter")
    editor.type("Ook: ")
    editor.press("Mod+s")
    expect(editor.page.locator(".hint")).to_have_text("Saved, except 1 conflict")
    theirs = theirs.replace("De hond", "Ook: De hond")
    assert file.read_text() == theirs

    editor.page.reload()
    expect(conflict(editor, 1)).to_be_visible()
    program.kill()
    editor = visit(serve())
    expect(conflict(editor, 1).locator(".text")).to_have_text(["Hun kat.", "Mijn: xDe kat."])
    conflict(editor, 1).get_by_role("button", name=MINE).press("Enter")
    expect(conflict(editor, 1)).to_have_count(0)
    editor.expect_open(1)
    editor.save()
    assert file.read_text() == theirs.replace("Hun kat", "Mijn: xDe kat")


def test_typing_and_undo_follow_an_entry_that_differs_only_in_its_context(edit, file):
    entry = '\n#, fuzzy\nmsgctxt "{}"\nmsgid "Open"\nmsgstr "{}"\n'.format
    editor = edit(po() + entry("door", "Open") + entry("file", "Open"))
    editor.press("Enter", "End")
    editor.type("en")
    theirs = po() + entry("shop", "Open") + entry("door", "Open")
    file.write_text(theirs + entry("file", "Open"))
    come_back(editor)
    expect(editor.target(3)).to_have_text("Openen")
    editor.expect_open(3)
    editor.save()
    assert file.read_text() == theirs + entry("file", "Openen")
    editor.press("Mod+z")
    editor.save()
    assert file.read_text() == theirs + entry("file", "Open")


def test_what_two_tabs_and_a_stale_one_typed_is_kept_until_one_is_chosen(serve, visit, file):
    program = serve(PETS)
    one, stale = visit(program), visit(program)
    for editor, text in ((one, "Een: "), (stale, "Twee: ")):
        editor.type(text)
        editor.wait_until_sent()
    one.page.close()
    program.kill()
    expect(stale.banners).to_contain_text("Not connected")

    new = visit(serve())
    versions = conflict(new, 1).locator(".text")
    expect(versions).to_have_text(["De kat.", "Een: De kat.", "Twee: De kat."])
    new.type("Nieuw ")
    new.wait_until_sent()
    stale.type("oud ")
    come_back(new)
    kept = ["De kat.", "Een: De kat.", "Twee: oud De kat.", "Nieuw Twee: De kat."]
    expect(versions).to_have_text(kept)
    new.press("Mod+s")
    expect(new.page.locator(".hint")).to_have_text("Saved, except 1 conflict")
    assert file.read_text() == PETS

    conflict(new, 1).get_by_role("button", name="Use this one").first.click()
    new.save()
    assert file.read_text() == PETS.replace("De kat", "Een: De kat")


def test_undo_does_not_overwrite_what_a_reviewer_did_after_the_save(edit, file):
    editor = edit(PETS)
    editor.type("Mijn")
    editor.press("Enter")
    editor.type("Ook")
    editor.save()
    theirs = signed_off(file.read_text(), "MijnDe kat.").replace("OokDe hond", "Hun hond")
    file.write_text(theirs)
    come_back(editor)
    expect(editor.target(2)).to_have_text("Hun hond.")
    editor.press("Mod+z", "Mod+z", "Mod+s")
    expect(editor.page.locator(".hint")).to_have_text("Saved, except 2 conflicts")
    assert file.read_text() == theirs


def test_a_rejection_is_shown_and_comes_back_on_undo(shared, serve, visit, file):
    name = "formats/sdlxliff/matecat__Test_stati_sdlxliff.txt_it-IT_en-US.sdlxliff"
    shutil.copyfile(shared / name, file)
    first = file.read_bytes()
    editor = visit(serve(None, "--target-lang", "nl"))
    rejected = editor.rows.filter(has_text="Rejected by a reviewer")
    expect(rejected).to_have_count(4)
    rejected.first.locator(".target > .text").click()
    editor.type("x")
    editor.press("Mod+Shift+Enter")
    expect(rejected).to_have_count(3)
    editor.save()
    assert file.read_bytes().count(b'conf="Rejected') == 3
    editor.press("Mod+z", "Mod+z")
    expect(rejected).to_have_count(4)
    editor.save()
    assert file.read_bytes() == first


def test_the_statuses_shown_for_plural_forms_are_those_that_are_saved(edit, file):
    job = PLURAL_HEADER + '\nmsgid "A cat"\nmsgid_plural "Cats"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    editor = edit(job)

    def shown_and_saved(*statuses):
        ticks = editor.page.locator(".confirm")
        for _ in range(2):
            for index, status in enumerate(statuses):
                expect(ticks.nth(index)).to_be_checked(checked=status)
            editor.press("Mod+s")
            expect(editor.page.locator(".save")).to_have_text("Saved")

    editor.type("Kat")
    editor.press("Mod+Enter")
    expect(editor.page.locator(".hint")).to_contain_text("confirmed together")
    shown_and_saved(False, False)
    editor.type("Katten")
    shown_and_saved(False, False)
    editor.press("Mod+Enter")
    shown_and_saved(True, True)
    assert file.read_text() == job.replace('[0] ""', '[0] "Kat"').replace('[1] ""', '[1] "Katten"')
    editor.press(*["Mod+z"] * 4)
    editor.save()
    assert file.read_text() == job


def test_a_confirmed_po_entry_gets_the_line_break_that_its_source_ends_in(edit, file):
    job = po(("One\\n", "Een\\n"), ("Two\\n", "Twee\\n"), ("Three\\n", "")).replace(
        "#, fuzzy\n", ""
    )
    editor = edit(job)
    editor.type("Drie")
    editor.press("Mod+Shift+Enter", "Alt+ArrowUp", "Mod+a")
    for letter in "Duo":
        editor.type(letter)
        editor.wait_until_sent()
    editor.save()
    saved = po(("One\\n", "Een\\n"), ("Two\\n", "Duo\\n"), ("Three\\n", "Drie\\n"))
    assert file.read_text() == saved.replace("#, fuzzy\n", "")
    editor.press(*["Mod+z"] * 8)
    editor.save()
    assert file.read_text() == job


def test_a_mended_or_emptied_segment_does_not_hold_up_the_save(edit, file):
    job = confirmed(TAGGED, "De hond.")
    editor = edit(job)
    editor.press("End", "ArrowLeft", "ArrowLeft", "Backspace", "Mod+s")
    expect(editor.banners).to_contain_text("left out segment 1")
    editor.press("Mod+z")
    expect(editor.banners).not_to_contain_text("left out")

    editor.press("Enter", "Mod+a", "Delete")
    expect(editor.row(2).get_by_role("checkbox")).not_to_be_checked()
    editor.save()
    assert file.read_text() == TAGGED.replace("De hond.", "")
    editor.press("Mod+z")
    editor.save()
    assert file.read_text() == job


def test_a_file_whose_direction_is_a_guess_says_so_and_takes_no_typing(serve, context):
    page = context.new_page()
    page.goto(serve("id,nl,en\n1,De kat.,The cat.\n").address)
    expect(page.locator(".banners")).to_contain_text("Read-only")
    expect(page.locator(".banners")).to_contain_text("a guess: name them in Settings")
    page.locator(".target > .text").click()
    page.keyboard.type("x")
    expect(page.locator(".target > .text")).to_have_text("The cat.")


def test_typing_that_the_first_version_left_in_the_browser_is_restored(serve, visit, context, file):
    program = serve(PETS)
    old = {"id": "2", "source": "The dog.", "base": "De hond.", "confirmed": True}
    stored = json.dumps([{**old, "target": {"text": "Het hondje.", "tags": []}}])
    key = f"apeqe.unsent.v1.{program.file_id}.0"
    context.add_init_script(f"if (location.port) localStorage.setItem({key!r}, {stored!r})")
    editor = visit(program)
    editor.save()
    assert file.read_text() == confirmed(PETS.replace("De hond", "Het hondje"), "Het hondje.")
    assert editor.page.evaluate("() => localStorage.length") == 0
