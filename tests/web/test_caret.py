"""The caret goes where it would in the browser's own text area, in either direction of writing."""

import random

import pytest
from playwright.sync_api import expect

from tests.web.editor import Editor
from tests.web.jobs import xliff

TAG = "\ufffc"
TEXTS = {
    "ar": [
        "تقرير عام 2024",
        "PDF ملف بصيغة PDF",
        "12 שלום, עולם (USB 3)",
        "سطر أول 1\n\nPDF سطر ثانٍ 22\n",
        "افتح ملف Acme Cloud Backup 2024 ثم احفظ 15 نسخة بصيغة PDF " * 3 + "2024",
    ],
    "nl": [
        "  Het woord שלום",
        "مرحبا is een groet 12 سلام",
        "日本語の文章を入力します。😋 हिन्दी",
        "Dit is een zin met שלום עולם ומלואו en meer woorden erin " * 3 + "שלום",
    ],
}
MOTIONS = ["Home", "End", "ArrowLeft", "ArrowRight", "Control+ArrowLeft", "Control+ArrowRight"]
KEYS = [*MOTIONS, *(f"Shift+{key}" for key in MOTIONS), "Shift+ArrowUp", "Shift+ArrowDown"]
ADD_TEXT_AREA = """(field, text) => {
    const area = document.querySelector("textarea") ?? document.createElement("textarea");
    const style = getComputedStyle(field);
    for (const name of ["fontFamily", "fontSize", "fontVariantLigatures", "lineHeight",
        "direction", "padding", "whiteSpace", "overflowWrap"]) area.style[name] = style[name];
    const { width, height } = field.getBoundingClientRect();
    Object.assign(area.style, { position: "fixed", left: 0, top: "560px", border: 0, resize: "none",
        boxSizing: "border-box", overflow: "hidden", width: `${width}px`, height: `${height}px` });
    area.value = text;
    area.ariaHidden = "true";
    document.body.append(area);
}"""


def job_of(texts: list[str], language: str) -> str:
    tag = '<x id="1"/>'
    units = [(f"Text{tag}", text.replace(TAG, tag), ' xml:space="preserve"') for text in texts]
    return xliff(*units, language=language)


def go_to(editor: Editor, number: int) -> None:
    editor.press("Mod+f")
    editor.page.keyboard.insert_text(f"#{number}")
    editor.press("Enter")
    editor.expect_open(number)


def marked(editor: Editor) -> str:
    """The text with a bar for the selection. The field is left as it was."""
    editor.page.keyboard.insert_text("|")
    text = editor.text()
    editor.press("Mod+z")
    return text


def marked_natively(editor: Editor) -> str:
    return editor.page.locator("textarea").evaluate(
        "(a) => a.value.slice(0, a.selectionStart) + '|' + a.value.slice(a.selectionEnd)"
    )


@pytest.mark.parametrize("language", TEXTS)
def test_keys_and_clicks_lead_where_they_do_in_a_text_area(edit, language):
    editor = edit(job_of(TEXTS[language], language))
    area = editor.page.locator("textarea")
    chance = random.Random(1)
    for number, text in enumerate(TEXTS[language], 1):
        go_to(editor, number)
        editor.field.evaluate(ADD_TEXT_AREA, text)
        box = area.bounding_box()
        edges = [(x, y) for x in (4, box["width"] - 4) for y in (19, box["height"] - 19)]
        trials = [(edge, []) for edge in dict.fromkeys(edges)]
        trials += [((box["width"] / 2, 19), [key]) for key in ("Home", "End", "Shift+End")]
        trials += [(chance.choice(edges), chance.choices(KEYS, k=4)) for _ in range(3)]
        for (x, y), keys in trials:
            results = []
            for place, read in ((editor.field, marked), (area, marked_natively)):
                editor.press("Control+Home")
                origin = place.bounding_box()
                editor.page.mouse.click(origin["x"] + x, origin["y"] + y)
                editor.press(*keys)
                results.append(read(editor))
            assert results[0] == results[1], (x, y, keys)


@pytest.mark.parametrize("language", ["ar", "nl"])
def test_the_ends_of_a_text_are_reached_whatever_stands_there(edit, language):
    word, other = ("تقرير", "PDF") if language == "ar" else ("Verslag", "שלום")
    ends = [
        ("2024", other),
        (other, "2024"),
        (other, TAG),
        (TAG + other, other),
        ("2", TAG + other),
    ]
    texts = [f"{first} {word} {last}" for first, last in ends]
    editor = edit(job_of([*texts, word], language))
    onwards, back = ("ArrowLeft", "ArrowRight")[:: 1 if language == "ar" else -1]
    go_to(editor, len(texts) + 1)
    for number, text in enumerate(texts, 1):
        box = editor.target(number).bounding_box()
        sides = [box["x"] + 4, box["x"] + box["width"] - 4]
        past_the_end, before_the_start = sides if language == "ar" else sides[::-1]
        # The first of these clicks opens the segment.
        for x, wanted in ((past_the_end, f"{text}|"), (before_the_start, f"|{text}")) * 2:
            editor.page.mouse.click(x, box["y"] + 19)
            editor.expect_open(number)
            assert marked(editor) == wanted
        for keys, wanted in (
            (["End"], f"{text}|"),
            (["Home"], f"|{text}"),
            (["Shift+End"], "|"),
            (["End", "Shift+Home"], "|"),
            (["End", back], f"{text[:-1]}|{text[-1]}"),
            (["Home", onwards], f"{text[0]}|{text[1:]}"),
        ):
            editor.press(*keys)
            assert marked(editor) == wanted, keys


def test_up_and_down_pass_every_wrapped_line_before_they_leave(edit):
    text = "افتح ملف 2024 ثم احفظ نسخة بصيغة PDF " * 3
    editor = edit(job_of(["أول", text, "آخر"], "ar"))
    editor.press("ArrowDown")
    lines = round((editor.field.bounding_box()["height"] - 14) / 24)
    assert lines > 1
    for key in ("End", "Home"):
        editor.press("Mod+Home", key, *["ArrowDown"] * (lines - 1))
        editor.expect_open(2)
        editor.press(key, *["ArrowUp"] * (lines - 1))
        editor.expect_open(2)
        editor.press(key, "ArrowUp")
        editor.expect_open(1)
        editor.press("ArrowDown")
    editor.press("End", *["ArrowDown"] * lines)
    editor.expect_open(3)


def test_line_breaks_are_shown_and_are_one_step_for_the_caret(edit):
    unit = ("\nUsage:\n", "\nGebruik:\n", ' xml:space="preserve"')
    editor = edit(xliff(unit, unit))
    for cell in (editor.row(1).locator(".source"), editor.target(1), editor.target(2)):
        expect(cell.locator(".break")).to_have_count(2)
        assert "line break" in cell.aria_snapshot()
    editor.press("ArrowRight", "End")
    assert marked(editor) == "\nGebruik:|\n"
    editor.press("ArrowRight")
    assert marked(editor) == "\nGebruik:\n|"
    editor.press("Backspace")
    expect(editor.target(1).locator(".break")).to_have_count(1)
