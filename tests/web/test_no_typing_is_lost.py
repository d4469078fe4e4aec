"""A closed tab, a lost connection, a killed server, a file that changes on disk."""

from playwright.sync_api import expect

from tests.web.jobs import PETS, confirmed

OFFLINE = "Not connected to apeqe"
# Lets a test cut the page's connection, and keep it cut, while the server lives on.
CABLE = """window.WebSocket = class extends WebSocket {
  constructor(address) { super(address); window.socket = this; if (window.cut) this.close(); }
}"""


def test_a_closed_tab(serve, visit, file, user_dir):
    program = serve(PETS)
    editor = visit(program)
    editor.type("Zie: ")
    editor.press("Mod+Enter")
    editor.page.close()

    editor = visit(program)
    expect(editor.banners).to_contain_text("Restored unsaved changes in 1 segment.")
    assert file.read_text() == PETS
    editor.save()
    assert file.read_text() == confirmed(PETS.replace("De kat", "Zie: De kat"), "Zie: De kat.")
    assert list((user_dir / "unsaved").iterdir()) == []


def test_a_lost_connection(serve, visit, context, file):
    context.add_init_script(CABLE)
    editor = visit(serve(PETS))
    editor.type("Een ")
    editor.page.evaluate("() => { window.cut = true; socket.close(); }")
    expect(editor.banners).to_contain_text(OFFLINE)
    editor.type("twee ")
    editor.page.evaluate("() => { window.cut = false; }")
    expect(editor.banners).not_to_contain_text(OFFLINE)
    editor.type("drie ")
    editor.save()
    assert file.read_text() == PETS.replace("De kat", "Een twee drie De kat")


def test_a_killed_server(serve, visit, file):
    program = serve(PETS)
    old = visit(program)
    old.type("Voor: ")
    old.wait_until_sent()
    program.kill()
    expect(old.banners).to_contain_text(OFFLINE)
    old.press("Enter")
    old.type("Na: ")
    expect(old.field).to_have_text("Na: De hond.")

    new = visit(serve())
    expect(new.banners).to_contain_text("Restored unsaved changes in 2 segments.")
    expect(old.banners).to_contain_text("moved to a newer tab")
    new.save()
    expected = PETS.replace("De kat", "Voor: De kat").replace("De hond", "Na: De hond")
    assert file.read_text() == expected


def test_a_file_that_changed_on_disk_is_not_overwritten(edit, file):
    editor = edit(PETS)
    for _ in range(2):
        editor.type("Mijn: ")
        editor.press("Enter")
    editor.wait_until_sent()
    theirs = PETS.replace("De hond", "Hun hond").replace("De vogel", "Hun vogel")
    file.write_text(theirs)
    editor.press("Mod+s")
    expect(editor.banners).to_contain_text("Not saved. The file changed on disk")
    assert file.read_text() == theirs
    expect(editor.field).to_have_text("Hun vogel.")
    expect(editor.row(2)).to_contain_text("Hun hond.")

    editor.row(2).get_by_role("button", name="Use the file’s version").click()
    editor.save()
    assert file.read_text() == theirs.replace("De kat", "Mijn: De kat")


def test_typing_whose_segment_is_gone_is_shown_until_it_is_discarded(edit, file, user_dir):
    editor = edit(PETS)
    editor.type("Mijn: ")
    editor.wait_until_sent()
    file.write_text(PETS.replace("The cat.", "The horse."))
    editor.page.evaluate("() => dispatchEvent(new Event('focus'))")
    expect(editor.banners.get_by_role("listitem")).to_have_text("Mijn: De kat.")
    expect(editor.field).to_have_text("De kat.")
    editor.page.reload()
    editor.banners.get_by_role("button", name="Discard").click()
    expect(editor.banners.get_by_role("listitem")).to_have_count(0)
    editor.page.reload()
    expect(editor.field).to_be_visible()
    expect(editor.banners).to_be_empty()
