"""Shortcuts on keyboards other than the American one."""

from playwright.sync_api import expect

from tests.web.editor import Editor
from tests.web.jobs import xliff

JOB = xliff(('Wait 5<x id="1"/>', "Wacht 7"))
ALT, CONTROL, SHIFT = 1, 2, 8
CODES = {"Comma": 188, "Period": 190, "Semicolon": 186, "Slash": 191}
PLACES = ["Comma", "Period", "KeyZ", "KeyY", "KeyI", "KeyF", "KeyA"]
# What the keys at those places type, and last what Shift and the key of Z does.
LAYOUTS = {
    "Arabic": "وزئغهبش~",
    "Persian": "و.ظغهبشك",
    "Hebrew": "תץזטןכשZ",
    "Russian": "бюяншафЯ",
    "Greek": ",.ζυιφαΖ",
    "Thai": "มใผัรดฟ(",
}


def strike(editor: Editor, key: str, place: str, held: int = CONTROL, like: str = "") -> None:
    """`like` is the American key that the system takes this one for, if not the one at `place`."""
    name = like or place
    code = CODES.get(name) or ord(name[-1])
    event = {"key": key, "code": place, "windowsVirtualKeyCode": code, "modifiers": held}
    devtools = editor.page.context.new_cdp_session(editor.page)
    for phase in ("rawKeyDown", "keyUp"):
        devtools.send("Input.dispatchKeyEvent", {"type": phase, **event})
    devtools.detach()


def test_keys_count_by_their_place_where_they_type_no_latin_letters(edit):
    editor = edit(JOB)
    for layout, letters in LAYOUTS.items():
        keys = dict(zip(PLACES, letters, strict=False))
        editor.press("End")
        for key, place, held, wanted in (
            (keys["Comma"], "Comma", CONTROL, "Wacht 7\ufffc"),
            (keys["KeyZ"], "KeyZ", CONTROL, "Wacht 7"),
            (letters[-1], "KeyZ", CONTROL | SHIFT, "Wacht 7\ufffc"),
            (keys["KeyZ"], "KeyZ", CONTROL, "Wacht 7"),
            (keys["KeyY"], "KeyY", CONTROL, "Wacht 7\ufffc"),
            (keys["KeyZ"], "KeyZ", CONTROL, "Wacht 7"),
            (keys["KeyI"], "KeyI", CONTROL, "Wait 5\ufffc"),
            (keys["KeyZ"], "KeyZ", CONTROL, "Wacht 7"),
        ):
            strike(editor, key, place, held)
            assert editor.text() == wanted, (layout, place)
        strike(editor, keys["KeyA"], "KeyA")
        assert editor.page.evaluate("() => getSelection().toString()") == "Wacht 7", layout
        expect(editor.row(1)).to_contain_text("2 findings")
        strike(editor, keys["Period"], "Period")
        expect(editor.card).to_be_visible()
        strike(editor, keys["KeyF"], "KeyF")
        expect(editor.page.get_by_role("searchbox")).to_be_focused()
        editor.press("Escape")


def test_keys_count_by_what_they_type_on_latin_layouts(edit):
    editor = edit(JOB)
    editor.press("End", "!", "Mod+Home", "?", "Mod+z", "End")
    for name, *stroke in (
        ("AZERTY's w", "w", "KeyZ", CONTROL, "KeyW"),
        ("AZERTY's semicolon", ";", "Comma", CONTROL, "Period"),
        ("Dvorak's semicolon", ";", "KeyZ", CONTROL, "Semicolon"),
        ("Dvorak's colon", ":", "KeyZ", CONTROL | SHIFT, "Semicolon"),
        ("Turkish ö", "ö", "Comma", CONTROL, "Slash"),
        ("Polish AltGr", "ż", "KeyZ", CONTROL | ALT),
        ("Hungarian AltGr", "Í", "KeyI", CONTROL | ALT),
        ("Russian AltGr", "б", "Comma", CONTROL | ALT),
    ):
        strike(editor, *stroke)
        assert editor.text() == "Wacht 7!", name
    strike(editor, ",", "KeyW", like="Comma")
    assert editor.text() == "Wacht 7!\ufffc"
    strike(editor, "z", "Slash", like="KeyZ")
    assert editor.text() == "Wacht 7!"
    expect(editor.row(1)).to_contain_text("2 findings")
    strike(editor, ".", "Comma", CONTROL | SHIFT, "Period")
    expect(editor.card).to_be_visible()
