"""The whole product: a browser, `apeqe edit` and the model that ships."""

import re

from playwright.sync_api import expect

from tests.web.axe import expect_accessible
from tests.web.jobs import confirmed, xliff

JOB = xliff(
    ("Save the file.", "Speichern Sie die Datei."),
    ("Enter your password.", "Geben Sie Ihr Fahrrad ein."),
    ("Fish &amp; chips", "Fisch &#38; Pommes"),
    language="de",
)


def test_accept_type_confirm_and_save(model_dir, edit, file):
    editor = edit(JOB)
    editor.row(2).locator(".underline", has_text="Fahrrad").click()
    expect(editor.row(2).locator(".source .lit").first).to_be_visible()
    offer = editor.card.get_by_role("option").first
    old, new = offer.locator("del").inner_text(), offer.locator("ins").inner_text()
    offer.click()
    fixed = "Geben Sie Ihr Fahrrad ein.".replace(old, new)
    expect(editor.field).to_have_text(fixed)

    editor.press("End", "ArrowLeft")
    editor.type(" <jetzt>")
    expect(editor.row(2).locator(".risk")).to_contain_text("risk")
    editor.press("Mod+Enter")
    editor.expect_open(3)
    assert file.read_text() == JOB
    editor.save()

    written = fixed[:-1] + " &lt;jetzt&gt;."
    assert file.read_text() == confirmed(
        JOB.replace("Geben Sie Ihr Fahrrad ein.", written), written
    )
    assert file.with_name("job.xlf.bak").read_text() == JOB


def test_scores_sort_the_list_and_sensitivity_checks_again(model_dir, serve, visit):
    editor = visit(program := serve(JOB))
    done = editor.page.get_by_text("3 of 3 checked")
    expect(done).to_be_visible()
    expect(editor.row(1)).to_contain_text("Nothing flagged")
    expect(editor.page.locator(".checking")).to_contain_text("can still be wrong")
    editor.page.get_by_label("Worst first").check()
    titles = [risk.get_attribute("title") for risk in editor.rows.locator(".risk").all()]
    numbers = [int(re.search(r"\d+", title)[0]) for title in titles]
    assert numbers == sorted(numbers, reverse=True)
    assert numbers[0] > numbers[-1]

    editor.page.get_by_label("High").check()
    editor.page.get_by_label("All").check()
    expect(editor.row(2).locator(".underline").first).to_be_visible()
    expect(done).to_be_visible()
    expect(editor.page.get_by_label("High")).to_be_checked()

    editor.page.get_by_label("Low").check()
    program.process.terminate()
    assert program.process.wait() == 0


def test_a_missing_model_is_offered_and_nothing_looks_checked(edit, tmp_path, monkeypatch):
    monkeypatch.setenv("APEQE_MODEL_DIR", str(tmp_path / "models"))
    editor = edit(JOB)
    expect(editor.banners.get_by_role("button", name="Download the model")).to_be_visible()
    expect(editor.rows.locator(".check")).to_have_text(["Rules only"] * 3)
    editor.press("Mod+j")
    expect(editor.page.get_by_role("dialog")).to_contain_text("This needs a model.")
    assert not list(tmp_path.glob("models/**/*.safetensors"))


def test_other_wordings_and_the_post_edit_on_request(model_dir, edit):
    target = "Der Hund schlief, nachdem ein Brand das Fahrrad zerstört hatte."
    source = "The dog slept after a fire had destroyed the garden."
    editor = edit(xliff((source, target), language="de"))
    page = editor.page
    expect(page.get_by_text("1 of 1 checked")).to_be_visible()
    editor.press("Mod+j")
    whole = page.get_by_role("dialog", name="post-edit").get_by_role("option").first
    expect(whole.locator(".difference")).to_contain_text("Der Hund schlief")
    expect(whole.locator("ins", has_text="Garten")).to_be_visible()
    expect_accessible(page)
    editor.press("Enter")
    expect(editor.field).to_contain_text("den Garten")

    editor.press("Mod+z", "Mod+Home", *["ArrowRight"] * target.index("rand"), "Shift+ArrowRight")
    editor.press("Mod+j")
    best = page.get_by_role("dialog", name="Other wordings").get_by_role("option").first
    expect(best).to_have_accessible_name("Replace Brand with Feuer")
    editor.press("Enter")
    expect(editor.field).to_have_text(target.replace("Brand", "Feuer"))
