"""Where a change lands once the file has changed under it, and when it is a conflict."""

import json

import pytest

from apeqe_core.formats import ReadOptions
from lsp_server.bilingual.messages import Content, Text
from lsp_server.bilingual.shared_file import SharedFile
from tests.web.jobs import DRAFT, PETS, PLURAL_HEADER, confirmed, po, xliff
from tests.web.tabs import Tab, content


@pytest.fixture
def shared_file(file):
    def write(text: str) -> SharedFile:
        file.write_text(text)
        return SharedFile(file, ReadOptions())

    return write


def row(tab: Tab, number: int):
    return tab.row(tab.copy.drafts.document.segments[number - 1].identity)


def typed(text: str, is_confirmed: bool = False) -> Content:
    return Content(Text(text, []), is_confirmed)


def table(rows: str) -> str:
    """A letter is a row with that source, and an `x` after it is the edited target."""
    return "en\tnl\n" + "".join(f"{w[0]}\t{w[1:] or 'oud'}\n" for w in rows.split())


def units(rows: str) -> str:
    return xliff(*((word[0], word[1:] or "oud") for word in rows.split()))


@pytest.mark.parametrize("make", [table, units])
@pytest.mark.parametrize(
    ("on_disk", "merged"),
    [
        ("N A K B K C", "N A K B Kx C"),
        ("K A K B K C", "K A K B Kx C"),
        ("A K B K C K", "A K B Kx C K"),
        ("A K B N K C", "A K B N Kx C"),
        ("B K C D E", "B Kx C D E"),
        ("A K C D E", None),
    ],
)
def test_a_change_to_a_repeated_segment_finds_its_own(shared_file, file, make, on_disk, merged):
    tab = Tab(shared_file(make("A K B K C")))
    tab.edit(row(tab, 4), typed("x"))
    file.write_text(make(on_disk))
    assert not tab.save()
    assert tab.save()
    assert file.read_text() == make(merged or on_disk)
    assert len(tab.copy.drafts.orphans) == (merged is None)


def test_typing_during_a_save_is_no_conflict_with_that_save(shared_file, file):
    tab = Tab(shared_file(PETS))
    tab.edit(row(tab, 1), typed("De p"))
    late = tab.continued(row(tab, 1), typed("De poes."))
    tab.save()
    tab.copy.change([late])
    tab.save()
    assert file.read_text() == PETS.replace("De kat", "De poes")


def test_a_choice_against_one_version_does_not_count_against_the_next(shared_file, file):
    tab = Tab(shared_file(PETS))
    tab.edit(row(tab, 1), typed("De poes."))
    file.write_text(PETS.replace("De kat", "Hun kat"))
    tab.copy.refresh()
    seen = row(tab, 1)
    file.write_text(PETS.replace("De kat", "Hun kater"))
    tab.copy.refresh()
    tab.copy.resolve(seen.id, content(seen), seen.saved)
    assert row(tab, 1).conflict


def test_the_same_text_on_both_sides_takes_either_ones_confirmation(shared_file, file):
    tab = Tab(shared_file(PETS))
    tab.edit(row(tab, 1), typed("De poes.", True))
    tab.edit(row(tab, 2), typed("De reu."))
    theirs = confirmed(PETS.replace("De kat", "De poes").replace("De hond", "De reu"), "De reu.")
    file.write_text(theirs)
    tab.copy.refresh()
    tab.save()
    assert file.read_text() == confirmed(theirs, "De poes.")
    assert tab.copy.drafts.changes() == []


def test_a_confirmed_plural_does_not_confirm_a_form_that_someone_rewrote(shared_file, file):
    entry = '\n#, fuzzy\nmsgid "A cat"\nmsgid_plural "Cats"\nmsgstr[0] "Kat"\nmsgstr[1] "Katten"\n'
    tab = Tab(shared_file(PLURAL_HEADER + entry))
    tab.edit(row(tab, 1), typed("Poes", True))
    file.write_text(theirs := PLURAL_HEADER + entry.replace("Katten", "Katers"))
    tab.copy.refresh()
    tab.save()
    assert file.read_text() == theirs
    tab.copy.resolve(row(tab, 2).id, None, row(tab, 2).saved)
    assert tab.save()
    assert file.read_text() == theirs.replace('"Kat"', '"Poes"')


def test_undo_restores_an_entry_though_others_changed_on_disk(shared_file, file):
    job = PETS.replace(f"{DRAFT}>De kat.", 'state="new">De k&#97;t.')
    tab = Tab(shared_file(job))
    tab.edit(row(tab, 1), typed("Poes", True))
    tab.save()
    file.write_text(file.read_text().replace("De hond", "Hun hond"))
    tab.copy.refresh()
    tab.undo()
    tab.save()
    assert file.read_text() == job.replace("De hond", "Hun hond")


def test_a_first_version_journal_keeps_its_place_and_overwrites_no_status(shared_file, user_dir):
    entry = '\n{}msgctxt "{}"\nmsgid "Open"\nmsgstr "{}"\n'.format
    fuzzy = "#, fuzzy\n"
    job = po() + entry(fuzzy, "a", "Open") + entry(fuzzy, "b", "Open") + entry("", "c", "Open")
    file = shared_file(job + entry(fuzzy, "d", "Hun"))
    changes = [
        {"id": name, "source": source, "base": "Open", "confirmed": False}
        | {"target": {"text": f"Mijn {name}", "tags": []}}
        for name, source in (("2", "Open"), ("3", "Open"), ("4", "Open"), ("5", "Gone"))
    ]
    (user_dir / "unsaved").mkdir()
    lines = map(json.dumps, [{"format_version": 1}, *changes])
    (user_dir / "unsaved" / f"{file.id}-0.jsonl").write_text("\n".join(lines))
    for _ in ("migrated", "written anew"):
        tab = Tab(file)
        shown = [(row(tab, n).target.text, row(tab, n).conflict) for n in range(1, 5)]
        assert shown == [("Open", False), ("Mijn 2", False), ("Mijn 3", True), ("Mijn 4", True)]
        assert [each.target.text for each in tab.copy.drafts.orphans] == ["Mijn 5"]
        tab.copy.close()
