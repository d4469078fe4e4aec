"""Working through a job in the browser."""

import json
import re

from playwright.sync_api import expect

from tests.web.jobs import NUMBERS, PETS, confirmed, xliff

HOSTILE = '<script>window.hit = 1</script><img src="x" onerror="window.hit = 1">'


def test_markup_in_a_segment_is_text_and_nothing_is_fetched(serve, visit, context):
    requests = []
    context.on("request", lambda request: requests.append(request.url))
    escaped = HOSTILE.replace("<", "&lt;")
    program = serve(xliff((escaped, escaped), (escaped, f'<ph id="1">{escaped}</ph>{escaped}')))
    editor = visit(program)
    expect(editor.field).to_have_text(HOSTILE)
    expect(editor.row(1).locator(".source")).to_have_text(HOSTILE)
    expect(editor.target(2)).to_contain_text(HOSTILE)
    editor.press("F8")
    expect(editor.card).to_be_visible()
    expect(editor.page.locator("body script, img[src], [onerror]")).to_have_count(0)
    assert editor.page.evaluate("() => window.hit") is None
    assert all(url.startswith(f"http://127.0.0.1:{program.port}/") for url in requests)
    assert not any(url.endswith("/x") for url in requests)


def test_findings_from_the_keyboard(edit, file):
    editor = edit(NUMBERS)
    expect(editor.rows.locator(".underline")).to_have_text(["7", "40"])
    editor.press("F8")
    expect(editor.row(1).locator(".source .lit")).to_have_text("5")
    expect(editor.card.get_by_role("option")).to_have_accessible_name("Replace 7 with 5")
    editor.press("Enter")
    expect(editor.field).to_have_text("😋 Wacht 5 minuten, a.u.b.")
    editor.press("F8")
    editor.expect_open(3)
    editor.type("30")
    expect(editor.card).to_be_hidden()
    editor.press("Mod+Enter")
    editor.expect_open(1)
    expect(editor.page.locator(".progress")).to_have_text("1 of 3 confirmed")
    editor.save()
    mended = NUMBERS.replace("Wacht 7", "Wacht 5").replace("40", "30")
    assert file.read_text() == confirmed(mended, "Bewaar 30 kopieën.")


def test_underlines_follow_typing_and_a_dismissal_stays(edit):
    editor = edit(NUMBERS)
    underline = editor.row(1).locator(".underline")
    editor.type("Nu: ")
    expect(underline).to_have_text("7")
    editor.press("F8", "Mod+d", "End")
    editor.page.keyboard.insert_text(" Let op {x}!")
    expect(underline).to_have_text(["{x}"])
    editor.press("Mod+z", "Mod+z")
    expect(underline).to_have_text(["7"])
    editor.press("Mod+.", "Mod+d", "Mod+.")
    expect(editor.page.get_by_text("No finding to show in this segment")).to_be_visible()
    editor.press("Home")
    editor.type("Zo ")
    editor.save()  # Typing may overtake a dismissal on the way to the server, but saving cannot.
    editor.page.reload()
    expect(editor.rows.locator(".underline")).to_have_text(["40"])


def test_undo_crosses_segments_and_restores_the_file_exactly(edit, file):
    editor = edit(PETS)
    editor.page.keyboard.insert_text("Zie: ")
    editor.press("Mod+Enter", "Mod+i")
    expect(editor.field).to_have_text("The dog.")
    editor.save()
    editor.press("Mod+z", "Mod+z", "Mod+z")
    editor.expect_open(1)
    editor.save()
    assert file.read_text() == PETS
    editor.press("Mod+Shift+z", "Mod+y")
    expect(editor.field).to_have_text("Zie: De kat.")
    expect(editor.row(1).get_by_role("checkbox")).to_be_checked()


def test_filter_search_and_go_to(edit):
    editor = edit(NUMBERS)
    editor.page.get_by_label("With findings").check()
    editor.expect_listed(1, 3)
    editor.press("F8", "Enter")
    expect(editor.row(1).locator(".underline")).to_have_count(0)
    editor.expect_listed(1, 3)

    editor.page.get_by_label("All").check()
    editor.press("Mod+f")
    editor.type("KOPIEË")
    editor.expect_listed(3)
    editor.type("x")
    expect(editor.page.get_by_text("No segment matches.")).to_be_visible()
    editor.press("Escape")
    editor.expect_listed(1, 2, 3)
    editor.press("Mod+f")
    editor.type("#2\n")
    editor.expect_open(2)
    editor.press("ArrowUp")
    editor.expect_open(1)


def test_a_locked_segment_cannot_be_changed_and_an_empty_one_can_be_filled(edit, file):
    job = xliff(("Acme", "Acme", ' translate="no"'), ("Wait 5 minutes.", ""))
    editor = edit(job)
    editor.expect_open(2)
    editor.press("ArrowUp")
    editor.type("x")
    expect(editor.page.get_by_text("This segment is read-only (untranslatable)")).to_be_visible()
    editor.press("Mod+i", "Mod+Enter")
    expect(editor.target(1)).to_have_text("Acme")
    expect(editor.row(2)).to_contain_text("Empty")
    editor.type("Wacht 6 minuten.")
    expect(editor.row(2).locator(".underline")).to_have_text("6")
    editor.save()
    assert file.read_text() == job.replace("></target>", ">Wacht 6 minuten.</target>")


def test_an_input_method_composes_undisturbed(edit, file):
    editor = edit(NUMBERS)
    devtools = editor.page.context.new_cdp_session(editor.page)
    editor.press("F8", "Escape", "End")
    for step in ("に", "にほ", "にほん"):
        caret = {"selectionStart": len(step), "selectionEnd": len(step)}
        devtools.send("Input.imeSetComposition", {"text": step, **caret})
        expect(editor.field).to_contain_text(f"a.u.b.{step}")
    # This Enter is the input method's: it must not move on to the next segment.
    devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    devtools.send("Input.insertText", {"text": "日本"})
    editor.expect_open(1)
    expect(editor.field).to_have_text("😋 Wacht 7 minuten, a.u.b.日本")
    editor.save()
    assert file.read_text() == NUMBERS.replace("a.u.b.", "a.u.b.日本")


def test_right_to_left_text(edit, file):
    job = xliff(("Wait 5 minutes.", "USB انتظر 7 دقائق."), language="ar")
    editor = edit(job)
    expect(editor.field).to_have_css("direction", "rtl")
    expect(editor.row(1).locator(".source")).to_have_css("direction", "ltr")
    editor.row(1).locator(".underline").click()
    editor.press("Enter")
    editor.save()
    assert file.read_text() == job.replace("7 د", "5 د")


def test_every_control_has_a_name_and_the_theme_follows_the_system(edit):
    editor = edit(NUMBERS)
    editor.row(3).locator(".underline").click()
    expect(editor.page.locator("[aria-live].spoken")).to_contain_text("Replace 40 with 30")
    for role in ("button", "checkbox", "radio", "radiogroup", "searchbox", "textbox", "grid"):
        controls = editor.page.get_by_role(role)
        named = editor.page.get_by_role(role, name=re.compile(r"\w"))
        assert named.count() == controls.count() > 0
    editor.press("F1")
    expect(editor.page.get_by_role("dialog", name="Keyboard shortcuts")).to_be_visible()
    editor.press("Escape")
    editor.expect_open(3)

    body = editor.page.locator("body")
    expect(body).to_have_css("background-color", "rgb(255, 255, 255)")
    editor.page.emulate_media(color_scheme="dark")
    expect(body).to_have_css("background-color", "rgb(22, 24, 29)")


def test_a_finding_deep_in_a_segment_taller_than_the_window_comes_into_sight(edit):
    filler = "En zo verder. " * 200
    editor = edit(
        xliff(("Hi.", "Hoi."), ("Wait 5 minutes.", f"{filler}Wacht 7 minuten. {filler}Ja."))
    )
    expect(editor.page.locator(".underline")).to_have_text("7")
    editor.press("F8")
    expect(editor.card).to_be_in_viewport(ratio=1)
    expect(editor.page.locator(".underline")).to_be_in_viewport(ratio=1)


def test_a_job_opens_where_work_left_off(edit):
    job = xliff(*(("Done.", "Klaar." if n < 90 else "Nog niet.") for n in range(100)))
    editor = edit(confirmed(job, "Klaar."))
    editor.expect_open(91)
    expect(editor.row(91)).to_be_in_viewport(ratio=1)
    editor.press("PageUp", "Mod+Shift+Enter")
    expect(editor.page.locator(".progress")).to_have_text("89 of 100 confirmed")
    editor.page.get_by_label("Unconfirmed").check()
    editor.expect_listed(81, *range(91, 101))


def test_ten_thousand_segments_keep_the_page_small(edit, file):
    job = xliff(*((f"Page {n}.", f"Pagina {n * (1 + (n == 9876))}.") for n in range(1, 10_001)))
    editor = edit(job)
    expect(editor.page.get_by_label("With findings 1")).to_be_visible()
    editor.press("F8")
    editor.expect_open(9876)
    expect(editor.card).to_be_in_viewport(ratio=1)
    assert editor.rows.count() < 50
    editor.press("Enter")
    editor.page.mouse.move(600, 400)
    editor.page.mouse.wheel(0, -1_000_000)
    expect(editor.row(1)).to_be_in_viewport()
    editor.type("!")
    expect(editor.row(9876)).to_be_in_viewport()
    editor.save()
    assert file.read_text() == job.replace("Pagina 19752.", "Pagina 9876!.")
    editor.press("Mod+f", *"Page 4711", "Enter")
    editor.expect_open(4711)
    editor.press("Mod+f", *"Page 815.")
    editor.expect_listed(815)


def test_a_report_under_way_does_not_undo_the_choice_of_sensitivity(serve, visit, context):
    held, reports, ends = [], [], []

    def relay(page):
        server = page.connect_to_server()
        ends.extend([page, server])
        page.on_message(lambda text: (held.append if "/sensitivity" in text else server.send)(text))
        server.on_message(lambda text: (reports.append(json.loads(text)), page.send(text)))

    context.route_web_socket(re.compile(""), relay)
    editor = visit(serve(NUMBERS))
    low = editor.page.get_by_label("Low")
    low.check()
    old = next(one["params"] for one in reversed(reports) if "checking" in one.get("params", {}))
    stale = old | {"rows": [], "warning": "An old report"}
    page, server = ends
    page.send(json.dumps({"jsonrpc": "2.0", "method": "apeqe/bilingual/rows", "params": stale}))
    expect(editor.banners).to_contain_text("An old report")
    assert low.is_checked()
    server.send(*held)
    expect(editor.banners).not_to_contain_text("An old report")
    assert low.is_checked()


def test_without_a_model_the_page_says_so_in_full_at_any_width(edit):
    editor = edit(PETS)
    explanation = editor.page.locator(".checking")
    expect(explanation).to_contain_text("No model has seen this text")
    for width in (1280, 900, 480):
        editor.page.set_viewport_size({"width": width, "height": 800})
        expect(explanation).to_be_in_viewport(ratio=1)
        assert explanation.evaluate("(e) => e.scrollWidth <= e.clientWidth")
    editor.press("F8")
    expect(editor.page.locator(".hint")).to_contain_text("No model has checked the meaning")


def test_the_memory_in_use_is_named(edit, tmp_path):
    (tmp_path / "apeqe.toml").write_text('memory = "acme"')
    editor = edit(PETS)
    footer = editor.page.get_by_role("contentinfo")
    expect(footer).to_contain_text("Memory: acme")
    (tmp_path / "apeqe.toml").write_text("memory = false")
    expect(footer).to_contain_text("Memory off")
