"""What holds for every format: detection, limits, keys and cheap updates."""

import gc
import random

import pytest

from apeqe_core.formats import (
    EditError,
    FormatError,
    UnknownFormatError,
    limits,
    open_file,
    read_document,
)
from apeqe_core.formats.registry import EXCEL, FORMATS, PACKAGE, WORD, XCSTRINGS
from apeqe_core.formats.units import TextFile
from apeqe_core.spans import Edit, Span
from tests.formats.samples import SAMPLES, po, read_sample, reasons, texts, unit, xliff


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "a.txt"])
@pytest.mark.parametrize("disguise", ["job", "job.xml", "job.csv", "job.po"])
def test_the_format_is_told_by_the_content(name, disguise):
    document, expected = read_document(SAMPLES[name], disguise), read_sample(name)
    assert (document.format, texts(document)) == (expected.format, texts(expected))


def test_every_format_has_a_sample():
    files = [TextFile(read_sample(name).text, name) for name in SAMPLES]
    readers = {next((each for each in FORMATS if each.recognises(file)), None) for file in files}
    # Archives and string catalogues have samples of their own.
    assert readers >= set(FORMATS) - {PACKAGE, EXCEL, WORD, XCSTRINGS}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("app.ts", "export function f(a, b) {\n\treturn a;\n}\n"),
        ("pom.xml", '<?xml version="1.0"?><project/>'),
        ("notes.txt", "Dear all, hello.\nSee you, soon.\n"),
        ("empty.po", " \n"),
    ],
)
def test_other_files_are_told_apart_from_broken_ones(name, text):
    with pytest.raises(UnknownFormatError, match=f"^{name}: "):
        read_document(text, name)


@pytest.mark.parametrize("declaration", ['<!ENTITY a "b">', '<!ENTITY % a SYSTEM "own.dtd">'])
def test_entity_declarations_are_refused(declaration):
    text = xliff(unit("&a;")).replace("<xliff", f"<!DOCTYPE xliff [{declaration}]><xliff")
    with pytest.raises(FormatError, match="declares XML entities"):
        read_document(text, "a.xlf")


def test_an_external_dtd_is_not_loaded(tmp_path):
    dtd = tmp_path / "own.dtd"
    dtd.write_text('<!ENTITY a "loaded">')
    doctype = f'<!DOCTYPE xliff SYSTEM "{dtd.as_uri()}"><xliff'
    document = read_document(xliff(unit("&a;")).replace("<xliff", doctype), "a.xlf")
    assert not document.segments
    assert "undefined entity" in document.problems[0].message


def test_a_file_over_the_size_limit_is_refused_unread(tmp_path):
    path = tmp_path / "huge.po"
    with path.open("wb") as sparse:
        sparse.truncate(limits.MAX_MEGABYTES * 2**20 + 1)
    with pytest.raises(FormatError, match="larger than the limit of 256 MB"):
        open_file(path)


@pytest.mark.parametrize(
    ("name", "repeated"),
    [
        ("a.po", 'msgid "a"\nmsgstr "b"\n'),
        ("a.tsv", "a\tb\n"),
        ("a.xlf", "<trans-unit></trans-unit>"),
    ],
)
def test_too_many_segments_are_refused(name, repeated):
    text = repeated * (limits.MAX_SEGMENTS + 100)
    with pytest.raises(FormatError, match="limit of 500,000 segments"):
        read_document(xliff(text) if name == "a.xlf" else text, name)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("a" * (limits.MAX_SEGMENT_LENGTH + 1), "limit of 1,000,000 characters"),
        ("<g>" * 5000 + "</g>" * 5000, "nested deeper"),
    ],
    ids=["long", "deep"],
)
def test_an_outsized_unit_costs_only_itself(target, message):
    document = read_document(xliff(unit(target) + unit("Gut")), "a.xlf")
    assert texts(document) == [("Source", "Gut")]
    assert message in document.problems[0].message


def test_reading_ends_after_very_many_problems():
    document = read_document('msgid "a"\n' * 5000, "a.po")
    assert len(document.problems) == limits.MAX_PROBLEMS + 1
    assert "the rest is not read" in document.problems[-1].message


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["menu.save", "not_found", "TITLE_MAIN", "note", "Real text"], ["key"] * 4 + [None]),
        (["Sa_ve", "E_xit", "node.js", "read_only", "Open", "app.menu.save"], [None] * 5 + ["key"]),
    ],
)
def test_sources_that_are_keys_are_skipped(sources, expected):
    text = po("".join(f'msgid "{source}"\nmsgstr "Text"\n\n' for source in sources))
    assert reasons(read_document(text, "a.po")) == expected


def test_an_edit_within_a_unit_reads_only_that_unit_and_moves_the_rest():
    document = read_document(xliff("\n".join(unit(f"Wort {n}", unit_id=n) for n in range(9))), "a")
    for index, word in [(4, "Langes Wort"), (0, "W"), (8, "Ende"), (4, "Kurz")]:
        document = document.edited(document.rewrite(document.segments[index], f"{word} {index}"))
        assert document.changed == range(index, index + 1)
    assert list(document.segments) == list(read_document(document.text, "a").segments)
    segment = document.segment("7")
    assert document.file_span(segment, Span(0, 6)).of(document.text) == "Wort 7"
    assert document.index_at(segment.extent.start + 1) == 7
    assert document.index_at(0) is None


def test_an_edit_that_adds_an_entry_reads_everything():
    document = read_document('msgid "a"\nmsgstr "A"', "a.po")
    end = len(document.text)
    document = document.edited([Edit(end, end, '\nmsgid "b"\nmsgstr "B"')])
    assert (document.changed, texts(document)) == (None, [("a", "A"), ("b", "B")])


def test_fixes_that_would_change_how_the_file_is_read_are_refused():
    document = read_document("source\tQuelle\nOpen\tÖffnen\n", "a.tsv")
    with pytest.raises(EditError, match="more than their own text"):
        document.with_fixes({"1": [Edit(0, 6, "target")]})


def long_file(name):
    rows = range(250)
    if name == "a.po":
        plural = 'msgid "One {0}"\nmsgid_plural "Many"\nmsgstr[0] "Wort {0}"\nmsgstr[1] "Worte"\n\n'
        return po("".join(map(plural.format, rows)))
    if name == "a.csv":
        return "source,target\n" + "".join(f"Word {n},Wort {n}\n" for n in rows)
    return xliff("\n".join(unit(f"Wort {n}<![CDATA[!]]>", unit_id=n) for n in rows))


def typed_into(document, number, text, deleted=0):
    place = document.text.index(f"Wort {number}") + len(f"Wort {number}")
    return document.edited([Edit(place, place + deleted, text)])


def assert_as_if_fresh(document):
    fresh = read_document(document.text, document.name)
    assert (list(document.segments), document.problems) == (list(fresh.segments), fresh.problems)
    for segment in fresh.segments[-30:]:
        assert document.segment(segment.id) == document.by_identity(segment.identity) == segment


@pytest.mark.parametrize(("name", "breaking"), [("a.xlf", "<"), ("a.po", '"'), ("a.csv", ",x")])
def test_breaking_and_mending_a_unit_reads_only_that_unit(name, breaking):
    document = read_document(long_file(name), name)
    document = typed_into(document, 210, breaking)
    document = document.with_text(document.text)
    for number, text, deleted, problems in [
        (245, " mehr", 0, 1),
        (230, breaking, 0, 2),
        (230, "e", 0, 2),
        (230, "", 1 + len(breaking), 1),
        (205, " mehr", 0, 1),
    ]:
        document = typed_into(document, number, text, deleted)
        assert document.changed is not None
        assert len(document.problems) == problems
        assert_as_if_fresh(document)


@pytest.mark.parametrize(
    ("name", "typings"),
    [
        (
            "a.xlf",
            ["<", "<!--", "-->", "<![CDATA[", "</trans-unit>", "<group translate='no'>", "a"],
        ),
        ("a.po", ['"', "\\", "\n", '"\nmsgid "', "\n#", "a"]),
        ("a.csv", [",", ',"', '"', "\n", "a"]),
    ],
)
def test_typing_that_reaches_beyond_its_unit_gives_what_a_fresh_read_gives(name, typings):
    rng, first = random.Random(name), read_document(long_file(name), name)
    for _ in range(6):
        document = first
        for _ in range(3):
            document = typed_into(document, rng.choice([220, 230]), rng.choice(typings))
            assert_as_if_fresh(document)


@pytest.mark.parametrize(
    "text",
    [
        '#: a.c:1\n#. A verb\nmsgctxt "menu"\nmsgid "Open"\nmsgstr "Auf"\n',
        '<xliff version="1.2"><file><body><trans-unit id="1" resname="menu"><source>Open</source>'
        "<note>A verb</note></trans-unit></body></file></xliff>",
        '<xliff version="2.0"><file><unit id="1" name="menu"><notes><note>A verb</note></notes>'
        "<segment><source>Open</source></segment></unit></file></xliff>",
        "<TS><context><message><source>Open</source><comment>menu</comment>"
        "<extracomment>A verb</extracomment></message></context></TS>",
    ],
)
def test_a_segment_has_its_files_note_and_context(text):
    (segment,) = read_document(text, "job").segments
    assert (segment.note, segment.context) == ("A verb", "menu")


def test_garbage_is_collected_again_after_a_file_is_read_or_refused():
    read_sample("a.tmx")
    assert gc.isenabled()
    with pytest.raises(FormatError):
        read_document("<xliff", "job.xlf")
    assert gc.isenabled()
