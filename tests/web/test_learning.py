"""The memory, the glossary and the project's settings in the bilingual editor."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from apeqe_core.memory import memory_names, open_memory
from apeqe_core.settings import Settings
from tests.web.jobs import NUMBERS, confirmed, xliff

OPEN = ("Open the folder.", "Open de folder.")
AGAIN = ("Now open the folder again.", "Open de folder nu opnieuw.")
JOB = xliff(OPEN, ("The dog.", "De hond."), AGAIN)
TABLE = "en,nl\n" + "".join(f"{source},{target}\n" for source, target in (OPEN, AGAIN))
CORRECTED = "Open de map."


def correct(editor) -> None:
    editor.press("End", "ArrowLeft", *["Backspace"] * len("folder"))
    editor.type("map")
    expect(editor.field).to_have_text(CORRECTED)


def taught(program) -> list[str]:
    program.process.terminate()
    program.process.wait()
    (name,) = memory_names() or ["unused"]
    with closing(open_memory(Settings(memory=name))) as memory:
        return [lesson.written.target for lesson in memory.lessons()]


def test_correcting_a_word_makes_that_fix_appear_in_a_later_segment(edit, file):
    editor = edit(JOB)
    correct(editor)
    editor.press("Mod+Enter")
    expect(editor.row(3).locator(".underline")).to_have_text("folder")

    editor.press("Mod+z")
    expect(editor.row(3).locator(".underline")).to_have_count(0)
    editor.press("Mod+Enter")
    editor.row(3).locator(".underline").click()
    expect(editor.card).to_contain_text("Your earlier correction")
    expect(editor.row(3).locator(".source .lit")).to_have_text("folder")
    editor.press("Enter")
    editor.save()
    assert "Open de map nu opnieuw." in file.read_text()


def test_a_file_without_statuses_teaches_on_going_on(start, visit, tmp_path):
    (table := tmp_path / "job.csv").write_text(TABLE)
    editor = visit(start("apeqe", "edit", table, "--no-browser"))
    correct(editor)
    editor.press("Mod+Enter")
    expect(editor.row(2).locator(".underline")).to_have_text("folder")


def test_a_corrected_and_confirmed_segment_is_clean(model_dir, serve, connect):
    source, mt = "Save the file to the Cloud.", "Speichern Sie die Datei in der Cloud."
    client = connect(serve(xliff((source, mt), language="de")))
    corrected = mt.replace("Cloud", "Acme Cloud")
    client.change("1", corrected)
    while not client.rows["1"]["findings"]:
        client.receive()
    client.change("1", corrected, confirmed=True)
    while client.rows["1"]["findings"]:
        client.receive()
    client.view("save")
    assert client.rows["1"]["findings"] == []


@pytest.mark.parametrize("options", [(), ("--no-memory",)])
def test_a_finished_correction_is_clean_without_statuses(
    model_dir, start, connect, tmp_path, options
):
    source, mt = "Save the file to the Cloud.", "Speichern Sie die Datei in der Cloud."
    (table := tmp_path / "job.csv").write_text(f"en,de\n{source},{mt}\n")
    client = connect(start("apeqe", "edit", table, "--no-browser", *options))
    (label,) = client.rows
    client.change(label, mt.replace("Cloud", "Acme Cloud"))
    while not client.rows[label]["findings"]:
        client.receive()
    client.view("finish", id=label)
    while client.rows[label]["findings"]:
        client.receive()
    client.view("save")
    assert client.rows[label]["findings"] == []


def test_retyping_a_confirmed_segment_keeps_its_status_and_teaches_nothing_yet(serve, visit):
    editor = visit(program := serve(confirmed(JOB, OPEN[1])))
    status = editor.row(1).get_by_role("checkbox")
    editor.target(1).click()
    editor.expect_open(1)
    editor.press("Mod+a", "Delete")
    editor.wait_until_sent()
    expect(status).not_to_be_checked()
    editor.page.keyboard.insert_text("Open de m")
    editor.wait_until_sent()
    expect(status).to_be_checked()

    editor.press("Mod+z", "Mod+z", "Mod+Shift+Enter", "Mod+a", "Delete", "O")
    expect(editor.field).to_have_text("O")
    expect(status).not_to_be_checked()
    editor.press("Mod+z", "Mod+z", "Mod+z")
    editor.page.wait_for_function("() => localStorage.length === 0")
    editor.press("Mod+a", "Delete")
    editor.wait_until_sent()
    editor.page.keyboard.insert_text("Open de m")
    editor.wait_until_sent()
    expect(status).to_be_checked()
    assert "Open de m" not in taught(program)


def test_a_dismissal_outlasts_the_server(serve, visit):
    editor = visit(program := serve(NUMBERS))
    editor.row(1).locator(".underline").click()
    editor.press("Mod+d", "Mod+Shift+Enter")
    editor.save()
    taught(program)
    editor.page.close()
    editor = visit(serve())
    expect(editor.rows.locator(".underline")).to_have_text(["40"])


def test_the_project_file_and_its_glossary_are_followed(edit, tmp_path):
    (tmp_path / "apeqe.toml").write_text('sensitivity = "high"\nglossary = "terms.csv"')
    editor = edit(JOB)
    expect(editor.page.get_by_label("High")).to_be_checked()
    expect(editor.banners).to_contain_text("terms.csv: cannot be read")
    (tmp_path / "terms.csv").write_text("en,nl\ndog,viervoeter\n")
    expect(editor.row(2)).to_contain_text("1 finding")
    expect(editor.banners).to_be_empty()
    editor.press("F8")
    expect(editor.card).to_contain_text("Glossary")
    expect(editor.card).to_contain_text("viervoeter")


@pytest.mark.parametrize(("saves", "lessons"), [(False, []), (True, [CORRECTED])])
def test_typing_teaches_only_once_it_is_saved(serve, connect, saves, lessons):
    client = connect(program := serve(JOB))
    for text in ("Open de m.", CORRECTED):
        client.change("1", text)
    client.view("focus", id="2")
    if saves:
        client.view("save")
    assert taught(program) == lessons


def test_no_memory_outranks_the_project(serve, connect, tmp_path, user_dir):
    (tmp_path / "apeqe.toml").write_text('memory = "acme"')
    client = connect(program := serve(JOB, "--no-memory"))
    client.change("1", CORRECTED, confirmed=True)
    taught(program)
    assert not (user_dir / "memory").exists()


def test_confirming_in_an_editors_own_view_teaches(start, connect, tmp_path):
    program = start("apeqe-lsp", "--ws", "--project", tmp_path)
    client = connect(program, "file:///job.xlf")
    client.open_text(JOB)
    client.view("open", changes=[])
    client.view("edits", changes=[client.changed("1", CORRECTED, confirmed=True)])
    while not client.rows["3"]["findings"]:
        client.receive()
    assert client.rows["3"]["findings"][0]["kind"] == "memory"


def test_a_websocket_client_chooses_nothing_on_disk(start, connect, tmp_path):
    for name in ("served", "other"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "apeqe.toml").write_text(f'glossary = "{name}.csv"')
    program = start("apeqe-lsp", "--ws", "--project", tmp_path / "served")
    client = connect(program, (tmp_path / "other" / "job.xlf").as_uri())
    wish = {"apeqe": {"glossary": str(tmp_path / "chosen.csv")}}
    client.notify("workspace/didChangeConfiguration", {"settings": wish})
    client.open_text(JOB)
    client.view("open", changes=[])
    (trouble,) = client.update["troubles"]
    assert "served.csv" in trouble
