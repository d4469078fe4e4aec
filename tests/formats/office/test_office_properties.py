"""Any edit of an Office file reads back as typed, by another parser, with all else the same."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from apeqe_core.formats import open_file, save_file
from apeqe_core.spans import OBJECT, Edit, apply_edits
from tests.formats.office.files import (
    OFFICE_SAMPLES,
    changed_members,
    excel_cells,
    stored,
    unzipped,
    word_cells,
)

SYNTAX = [*"&<\"'=+ \t\n\u00ad\u2011aä😋1", "]]>", "&amp;", "_x0041_", "</w:t>", "=1+1", "<9"]
TEXT = st.lists(st.sampled_from(SYNTAX), max_size=4).map("".join)
WORD_FILES = [name for name in OFFICE_SAMPLES if name.endswith(".docx")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("office")


def edited_at_random(document, segment, data):
    """By a fix or by typing. Returns the document, and the target with its tags spelled out."""
    old, tags = segment.pair.target, segment.pair.target_tags
    ends = sorted(data.draw(st.lists(st.integers(0, len(old)), min_size=2, max_size=6)))
    fixes = [
        Edit(start, end, OBJECT.join(data.draw(TEXT) for _ in old[start:end].split(OBJECT)))
        for start, end in zip(ends[::2], ends[1::2], strict=False)
    ]
    target = apply_edits(old, fixes)
    if data.draw(st.booleans()):
        edits = document.file_edits(segment, fixes)
    else:
        tags = data.draw(st.permutations(segment.pair.source_tags))[: data.draw(st.integers(0, 3))]
        target = target.replace(OBJECT, "")
        for _ in tags:
            place = data.draw(st.integers(0, len(target)))
            target = target[:place] + OBJECT + target[place:]
        edits = document.rewrite(segment, target, tags)
    labels = iter(tag.label for tag in tags)
    return document.edited(edits), re.sub(OBJECT, lambda _: next(labels), target)


@settings(max_examples=30)
@given(data=st.data())
def test_any_edit_of_a_workbook_is_text_in_that_cell_alone(folder, data):
    path = stored(folder, "job.xlsx", OFFICE_SAMPLES["job.xlsx"])
    expected, opened = excel_cells(path), open_file(path)
    for _ in range(2):
        segment = data.draw(st.sampled_from(opened.document.segments))
        document, target = edited_at_random(opened.document, segment, data)
        opened = save_file(opened, document, backup=False)
        expected[segment.id] = target, "s"
    # openpyxl leaves the standard's escapes to its caller.
    found = {
        name: (unescape(value) if kind == "s" else value, kind)
        for name, (value, kind) in excel_cells(path).items()
    }
    assert found == {name: cell for name, cell in expected.items() if cell[0] != ""}
    assert all("worksheets/" in name for name in changed_members(OFFICE_SAMPLES["job.xlsx"], path))


@pytest.mark.parametrize("name", WORD_FILES)
@settings(max_examples=15)
@given(data=st.data())
def test_any_edit_of_a_word_table_reads_back_and_can_be_rejected_if_tracked(folder, name, data):
    path = stored(folder, name, OFFICE_SAMPLES[name])
    expected, rejected, opened = word_cells(path), word_cells(path, "ins"), open_file(path)
    index = data.draw(st.integers(0, len(opened.document.segments) - 1))
    row = opened.document.locator()(opened.document.segments[index].extent.start).line - 1
    column = {"memoq.docx": 2, "phrase.docx": 4}.get(name, 3)
    is_tracked = name == "tracked.docx" or rejected[row] != expected[row]
    for _ in range(2):
        document, target = edited_at_random(opened.document, opened.document.segments[index], data)
        opened = save_file(opened, document, backup=False)
        expected[row][column] = target
        assert word_cells(path) == expected
    if not is_tracked:
        rejected[row] = expected[row]
    assert word_cells(path, "ins") == rejected
    assert set(changed_members(OFFICE_SAMPLES[name], path)) <= {"word/document.xml"}
    xml = unzipped(path)["word/document.xml"].decode()
    ids = re.findall(r'<w:(?:ins|del) w:id="(\d+)"', xml)
    assert len(set(ids)) == len(ids) == len(re.findall("<w:(?:ins|del) ", xml))
    if name in ("trados.docx", "tracked.docx"):
        assert reviewers_text(xml) == "die Fahrtdas LaufwerkBitte"
        assert all(mark in xml for mark in ("bookmarkStart", "bookmarkEnd", "lastRendered"))


def reviewers_text(xml):
    changes = re.findall(r'<w:(ins|del) w:id="\d+" w:author="Kim">(.*?)</w:\1>', xml, re.DOTALL)
    return re.sub("<[^>]*>", "", "".join(content for _, content in changes))


@pytest.mark.parametrize("name", OFFICE_SAMPLES)
def test_a_save_without_a_change_gives_the_same_bytes(tmp_path, name):
    opened = open_file(stored(tmp_path, name, OFFICE_SAMPLES[name]))
    saved = save_file(opened, opened.document, tmp_path / f"copy-{name}")
    assert saved.path.read_bytes() == OFFICE_SAMPLES[name]
