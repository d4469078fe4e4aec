"""What the server writes, and what it keeps, for the changes that a client sends."""

import shutil

import pytest

from tests.web.jobs import PETS, PLURAL_HEADER, confirmed, po, xliff
from tests.web.programs import Refused

CAT, DOG = ("The cat.", "De kat."), ("The dog.", "De hond.")


def test_po_keeps_its_line_ends_and_loses_only_the_confirmed_fuzzy_flag(serve, connect, file):
    job = po(CAT, DOG).replace("\n", "\r\n")
    client = connect(serve(job))
    client.change("1", 'De "poes".')
    client.change("2", confirmed=True)
    client.view("save")
    expected = job.replace("De kat.", r"De \"poes\".")
    expected = expected.replace('#, fuzzy\r\nmsgid "The dog."', 'msgid "The dog."')
    assert file.read_bytes().decode() == expected
    assert [row["saved"] for row in client.rows.values()] == [None, None]


def test_plural_forms_are_confirmed_together_as_the_file_has_one_flag(serve, connect, file):
    entry = 'msgid "A cat"\nmsgid_plural "Cats"\nmsgstr[0] "Een kat"\nmsgstr[1] "Katten"\n'
    client = connect(serve(f"{PLURAL_HEADER}\n#, fuzzy\n{entry}"))
    client.change("1[1]", "Poezen")
    client.change("1[0]", confirmed=True)
    assert [row["confirmed"] for row in client.rows.values()] == [True, True]
    client.view("save")
    assert file.read_text() == f"{PLURAL_HEADER}\n{entry.replace('Katten', 'Poezen')}"


def test_a_table_has_no_status_to_confirm(serve, connect, file):
    client = connect(serve("en\tnl\nThe cat.\tDe kat.\n"))
    (row,) = client.rows.values()
    assert not row["confirmable"]
    client.change(row["label"], "De poes.")
    client.view("save")
    assert file.read_text() == "en\tnl\nThe cat.\tDe poes.\n"


def test_a_character_that_the_charset_lacks_is_named_and_kept(serve, connect, file):
    job = po(CAT, DOG, charset="ISO-8859-1")
    client = connect(serve(job))
    client.change("2", "De „hond.")
    assert "„" in client.rows["2"]["problem"]
    client.change("1", "De poes.")
    client.view("save")
    assert file.read_text() == job.replace("De kat.", "De poes.")
    assert client.targets() == ["De poes.", "De „hond."]
    assert "„" in client.rows["2"]["problem"]


def test_a_plural_with_a_faulty_form_is_left_out_whole(serve, connect, file):
    job = PLURAL_HEADER + (
        '\n#, c-format\nmsgid "%d dog"\nmsgid_plural "%d dogs"\n'
        'msgstr[0] "%d hond"\nmsgstr[1] "%d honden"\n'
    )
    client = connect(serve(job))
    one, many = client.rows
    client.change(many, "", confirmed=False)
    client.change(many, "reuen", confirmed=True)
    client.change(one, "%d reu")
    client.view("save")
    assert file.read_text() == job
    client.change(many, "%d reuen")
    client.view("save")
    assert file.read_text() == job.replace("hond", "reu")


def test_a_draft_follows_its_entry_when_another_is_inserted_above(serve, connect, file):
    client = connect(serve(po(CAT, DOG)))
    client.change("1", "De poes.")
    late = client.changed("2", "Het hondje.")
    file.write_text(po(("New.", "Nieuw."), CAT, DOG))
    assert client.view("save") == {"reloaded": True}
    client.view("change", changes=[late])
    assert client.view("save") == {"reloaded": False}
    assert file.read_text() == po(("New.", "Nieuw."), (CAT[0], "De poes."), (DOG[0], "Het hondje."))


def test_a_confirmation_does_not_pass_to_a_text_that_the_translator_never_saw(serve, connect, file):
    client = connect(serve(PETS))
    client.change("1", confirmed=True)
    file.write_text(PETS.replace("De kat", "Hun kat"))
    client.view("refresh")
    assert client.rows["1"]["conflict"]
    client.view("save")
    assert file.read_text() == PETS.replace("De kat", "Hun kat")


def test_two_clients_save_in_turn_and_only_the_first_save_keeps_a_backup(serve, connect, file):
    program = serve(PETS)
    one, two = connect(program), connect(program)
    one.change("1", "De poes.")
    two.change("2", confirmed=True)
    one.view("save")
    assert two.view("save") == {"reloaded": True}
    two.view("save")
    assert file.read_text() == confirmed(PETS.replace("De kat", "De poes"), "De hond.")
    assert sorted(path.name for path in file.parent.iterdir()) == ["job.xlf", "job.xlf.bak"]


def test_a_locked_segment_is_never_written(serve, connect, file):
    job = xliff(("Acme", "Acme", ' translate="no"'))
    client = connect(serve(job))
    client.change("1", "Anders")
    client.view("save")
    assert file.read_text() == job


def test_a_deleted_file_refuses_the_save_and_keeps_the_typing(serve, connect, file):
    client = connect(serve(PETS))
    client.change("1", "De poes.")
    file.unlink()
    with pytest.raises(Refused, match=r"job\.xlf"):
        client.view("save")
    file.write_text(PETS)
    client.view("refresh")
    client.view("save")
    assert file.read_text() == PETS.replace("De kat", "De poes")


def test_a_journal_cut_short_gives_what_it_has_and_a_newer_one_is_left(serve, connect, user_dir):
    program = serve(PETS)
    client = connect(program)
    for text in ("De p", "De poes.", "De poes!"):
        client.change("1", text)
    program.kill()
    (journal,) = (user_dir / "unsaved").glob("*.jsonl")
    newer = journal.with_stem(journal.stem + "0")
    newer.write_text(journal.read_text().replace('"format_version": 2', '"format_version": 3'))
    journal.write_bytes(journal.read_bytes()[:-20])
    assert connect(serve()).targets()[0] == "De poes."
    assert newer.exists()
    assert not journal.exists()


def test_a_journal_of_the_first_version_is_read(serve, connect, user_dir):
    program = serve(PETS)
    (user_dir / "unsaved").mkdir()
    (user_dir / "unsaved" / f"{program.file_id}-0.jsonl").write_text(
        '{"format_version": 1}\n{"target": {"text": "De poes.", "tags": []}, "confirmed": true,'
        ' "id": "1", "source": "The cat.", "base": "De kat."}\n'
    )
    row = connect(program).rows["1"]
    assert (row["target"]["text"], row["confirmed"], row["conflict"]) == ("De poes.", True, False)


def test_without_a_journal_the_user_is_warned_and_can_still_save(serve, connect, file, user_dir):
    (user_dir / "unsaved").write_text("in the way")
    client = connect(serve(PETS))
    client.change("1", "De poes.")
    assert "Save often" in client.update["warning"]
    client.view("save")
    assert file.read_text() == PETS.replace("De kat", "De poes")


def test_trados_gets_its_own_status(shared, serve, connect, file):
    shutil.copyfile(shared / "formats/sdlxliff/okapi__test1.docx.sdlxliff", file)
    before = file.read_bytes()
    client = connect(serve())
    row = next(row for row in client.rows.values() if row["editable"] and row["confirmed"])
    client.change(row["label"], confirmed=False)
    client.view("save")
    assert file.read_bytes().count(b'conf="Draft"') == before.count(b'conf="Draft"') + 1
    client.change(row["label"], confirmed=True)
    client.view("save")
    assert file.read_bytes() == before
