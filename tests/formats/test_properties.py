"""In every format, any edit reads back as intended and leaves everything else alone."""

import csv
import io
import re
import subprocess

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from lxml import etree

from apeqe_core.formats import EditError, FormatError
from apeqe_core.spans import OBJECT, Edit, Span, apply_edits
from tests.formats.samples import SAMPLES, read_sample

DOCUMENTS = {name: read_sample(name) for name in SAMPLES}
SYNTAX = [*"&<>\"'\\,;|\t\n\r ]1aä😋\u2028\x85\x0c\x1b", "]]>", "&amp;", "<![CDATA[", "\\n", "\r\n"]
ANY_TEXT = st.lists(
    st.sampled_from(SYNTAX) | st.characters(exclude_characters=OBJECT), max_size=5
).map("".join)
SURROGATE = "\ud800-\udfff"
UNWRITABLE = {
    "po": "\0\x04",
    "csv": "\0\r",
    "tsv": "\0\r",
    "lines": "\0\r\n",
    "xliff-2": "",
    "qt": "",
    "trados": "\0",
}
NOT_IN_XML = "\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
every_format = pytest.mark.parametrize("name", SAMPLES)


def spans_in(text):
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=4).map(sorted)
    return ends.map(lambda ends: [Span(*pair) for pair in zip(ends[::2], ends[1::2], strict=False)])


def of_text(edits):
    """Without those that mark the segment as edited."""
    marks = "interactive|prev-origin|PartiallyEdited|level-edited"
    return [edit for edit in edits if not re.search(marks, edit.text)]


def assert_refusal_is_right(document, error, text):
    if "cannot hold" in str(error):
        unwritable = UNWRITABLE.get(document.format, NOT_IN_XML) + SURROGATE
        named = chr(int(re.search(r"U\+(\w+)", str(error))[1], 16))
        assert named in text and re.match(f"[{unwritable}]", named)
    elif "formula" in str(error):
        assert document.format in ("csv", "tsv") and re.match(r"\t|\s*[-=+@]", text)
    else:
        assert document.format == "po" and "\n" in (text[:1], text[-1:]), error


def assert_only_target_changed(name, index, edits, target):
    before = DOCUMENTS[name]
    after = read_sample(name, apply_edits(before.text, edits))
    assert not after.problems
    expected = [(each.id, each.pair.source, each.pair.target) for each in before.segments]
    expected[index] = (*expected[index][:2], target)
    assert [(each.id, each.pair.source, each.pair.target) for each in after.segments] == expected
    assert list(before.edited(edits).segments) == list(after.segments)
    assert_others_can_read(after, index)
    return after.segments[index]


def assert_others_can_read(document, index):
    if document.format == "csv":
        rows = list(csv.reader(io.StringIO(document.text, newline=""), strict=True))
        cell = "".join(rows[index + 1][2:3]).replace("\r\n", "\n")
        assert cell == document.segments[index].pair.target
    elif document.format not in ("po", "tsv", "lines"):
        text = document.text
        if document.format == "trados":  # Only Trados reads references to control codes.
            text = re.sub("&#x(1?[0-9A-F]|FFF[EF]);", "", text)
        assert etree.fromstring(text.encode()) is not None


@every_format
@settings(max_examples=120)
@given(data=st.data())
def test_a_fix_reads_back_and_leaves_tags_and_other_bytes_alone(name, data):
    document = DOCUMENTS[name]
    index = data.draw(st.integers(0, len(document.segments) - 1))
    segment = document.segments[index]
    old = segment.pair.target
    fixes = []
    for span in data.draw(spans_in(old)):
        stretches = [data.draw(ANY_TEXT) for _ in span.of(old).split(OBJECT)]
        fixes.append(Edit(span.start, span.end, OBJECT.join(stretches)))
    target = apply_edits(old, fixes)
    try:
        edits = document.file_edits(segment, fixes)
    except EditError as error:
        assert_refusal_is_right(document, error, target)
        return
    after = assert_only_target_changed(name, index, edits, target)
    assert after.layout.target.markup == segment.layout.target.markup
    if old:
        written = document.file_span(segment, Span(0, len(old)))
        edits = of_text(edits)
        assert all(written.start <= edit.start <= edit.end <= written.end for edit in edits)


@every_format
@settings(max_examples=60)
@given(data=st.data())
def test_plain_words_change_no_byte_outside_the_span_they_replace(name, data):
    document = DOCUMENTS[name]
    segment = data.draw(st.sampled_from([each for each in document.segments if each.pair.target]))
    span = data.draw(spans_in(segment.pair.target))[0]
    # A cell that starts with a quote may have to be quoted as a whole.
    assume(not (name == "a.tsv" and segment.pair.target.startswith('"')))
    edits = of_text(document.file_edits(segment, [Edit(span.start, span.end, "zü")]))
    written = document.file_span(segment, span)
    assert all(written.start <= edit.start <= edit.end <= written.end for edit in edits)
    assert "".join(edit.text for edit in edits) in ("zü", "z")


@every_format
@settings(max_examples=80)
@given(data=st.data())
def test_a_typed_target_reads_back_with_its_tags_and_status(name, data):
    document = DOCUMENTS[name]
    index = data.draw(st.integers(0, len(document.segments) - 1))
    segment = document.segments[index]
    pair = segment.pair
    orders = [(), pair.source_tags, pair.target_tags]
    tags = data.draw(st.sampled_from([*orders, *(order[::-1] for order in orders)]))
    kept = pair.target.split(OBJECT)
    target = OBJECT.join(data.draw(ANY_TEXT | st.sampled_from(kept)) for _ in range(len(tags) + 1))
    status = None if segment.confirmed is None or not target else data.draw(st.booleans())
    try:
        edits = document.rewrite(segment, target, tags, status)
    except EditError as error:
        if "nested" in str(error):
            assert tags not in orders
        else:
            assert_refusal_is_right(document, error, target)
        return
    after = assert_only_target_changed(name, index, edits, target)
    assert [tag.key for tag in after.pair.target_tags] == [tag.key for tag in tags]
    lacks_form = name == "a.ts" and segment.id == "2[0]"
    assert status is None or after.confirmed == (status and not lacks_form)


@every_format
@settings(max_examples=80)
@given(data=st.data())
def test_following_raw_edits_gives_what_a_fresh_read_gives(name, data):
    document = DOCUMENTS[name]
    for _ in range(3):
        if not document.segments:
            break
        segment = data.draw(st.sampled_from(list(document.segments)))
        extent = segment.extent
        if document.format == "tmx":  # Its languages are chosen anew only in a full read.
            extent = document.file_span(segment, Span(0, len(segment.pair.target)))
        start = data.draw(st.integers(extent.start, extent.end))
        end = min(start + data.draw(st.integers(0, 2)), len(document.text))
        edit = Edit(start, end, data.draw(st.just("z") | ANY_TEXT))
        try:
            document = document.edited([edit])
        except FormatError:
            break
        fresh = read_sample(name, document.text)
        assert list(document.segments) == list(fresh.segments)
        assert document.problems == fresh.problems


@settings(max_examples=40)
@given(data=st.data())
def test_a_fixed_po_file_passes_msgfmt(data):
    document = DOCUMENTS["a.po"]
    fixes = {}
    for segment in document.segments:
        span = data.draw(spans_in(segment.pair.target))[0]
        fix = Edit(span.start, span.end, data.draw(ANY_TEXT))
        try:
            document.file_edits(segment, [fix])
        except EditError:
            continue
        fixes[segment.id] = [fix]
    text = document.with_fixes(fixes).text
    command = ["msgfmt", "-c", "--use-fuzzy", "-o", "-", "-"]
    result = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    assert result.returncode == 0, result.stderr
