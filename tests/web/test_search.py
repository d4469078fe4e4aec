"""Searching finds words as they read, and does not lose the translator's place."""

from playwright.sync_api import expect

from tests.web.jobs import xliff

# A text, a search that finds it and no other, and what is then highlighted.
CASES = [
    ("Insert _ChangeLog", "Insert ChangeLog", "Insert _ChangeLog"),
    ("E&amp;xit now", "exit", "E&xit"),
    ("Paste ~Special", "paste special", "Paste ~Special"),
    ("開く(&amp;O)...", "開く...", "開く(&O)..."),
    ('Click <g id="1">He</g>re', "click here", None),
    ('One<x id="1"/>two', "one two", None),
    ("Prix\xa0: 5\u202f000", "prix : 5 000", "Prix\xa0: 5\u202f000"),
    ("Die Straße", "STRASSE", "Straße"),
    ("Cafe\u0301 noir", "café", "Cafe\u0301"),
    ("Tiếng Việt", "vie\u0323\u0302t", "Việt"),
    ("Daten\xadbank", "datenbank", "Daten\xadbank"),
    ("İptal et", "iptal", "İptal"),
    ("l\u2019élément", "l'élément", "l\u2019élément"),
    ("The file_name (a+b)", "_name (a+", "_name (a+"),
]


def test_a_search_reads_past_marks_tags_spaces_case_and_composition(edit):
    editor = edit(xliff(*((text, "-") for text, _, _ in CASES)))
    for number, (_, search, hit) in enumerate(CASES, 1):
        editor.page.get_by_role("searchbox").fill(search)
        editor.expect_listed(number)
        (highlighted,) = editor.row(number).locator(".source .hit").all_text_contents()
        assert hit in (None, highlighted)


def test_leaving_a_search_without_hits_returns_to_the_place(edit):
    editor = edit(xliff(*((f"Page {n}.", f"Blad {n}.") for n in range(1, 121))))
    editor.press("Mod+f")
    editor.type("#90\n")
    editor.press("End", "ArrowLeft")
    search = "Page 3x"
    show_all = editor.page.get_by_role("button", name="Show all segments")
    for leave in (
        lambda: editor.press("Escape"),
        lambda: editor.press(*["Backspace"] * len(search), "Enter"),
        show_all.click,
    ):
        editor.press("Mod+f")
        editor.type(search)
        expect(show_all).to_be_visible()
        leave()
        editor.expect_open(90)
        expect(editor.row(90)).to_be_in_viewport(ratio=1)
        editor.type("a")
    expect(editor.field).to_have_text("Blad 90aaa.")

    editor.press("Mod+f")
    editor.type("Page 47")
    editor.press("Escape")
    editor.expect_open(47)
    expect(editor.row(48)).to_be_in_viewport()
