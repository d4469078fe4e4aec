"""Checks across segments, and switching rules off, as one types."""

from apeqe_core.project import project_settings
from tests.consistency.jobs import INVOICES, OTHER_TERM
from tests.consistency.test_job import tmx
from tests.server.texts import name, po, unit, xliff

KIND = "consistency"


def test_an_edit_changes_the_findings_of_other_segments(client):
    units = [unit("Keep the file", "Datei behalten", f'id="{n}"') for n in (1, 2)]
    filler = [unit(f"Part {name(n)}", f"Teil {name(n)}", f'id="x{n}"') for n in range(300)]
    buffer = client.open(xliff("\n".join([units[0], *filler, units[1]])), "file:///job/de.xlf")
    assert buffer.underlined() == []
    buffer.set_text(buffer.text.replace("behalten", "bewahren", 1))
    buffer.shows((KIND, "bewahren"), (KIND, "behalten"))
    buffer.apply(buffer.action("behalten", "Change “behalten” to “bewahren”"))
    buffer.shows()


def test_a_term_and_the_projects_translation_memory(client, tmp_path):
    (tmp_path / "apeqe.toml").write_text('tm = "old.tmx"\nno_model = true')
    (tmp_path / "old.tmx").write_text(tmx(("Keep it", "Behalten")))
    text = po(*INVOICES["de"], OTHER_TERM, ("Keep it", "Bewahren"))
    buffer = client.open(text, (tmp_path / "de.po").as_uri())
    assert buffer.underlined("noModel") == ["Faktura", "Bewahren"]
    assert client.shown() == []


def test_a_rule_is_switched_off_for_one_job_and_not_in_its_folder(client, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
    own, other = (tmp_path / folder / "de.po" for folder in "ab")
    buffer = client.open(po(("Wait 55 s", "Warte 56 s")), own.as_uri())
    assert buffer.underlined() == ["56"]
    buffer.run(buffer.action("56", "Switch off the rule number-changed for this job"))
    buffer.shows()
    assert project_settings(own).ignore == ("number-changed",)
    assert project_settings(other).ignore == ()
    assert list(own.parent.iterdir()) == []
