"""Any edit reads back as it was typed, also to another parser, and all else stays as it is."""

import random
import re

import pytest

from apeqe_core.formats import EditError, SkipReason, save_file
from apeqe_core.spans import OBJECT, Edit, Span, apply_edits
from tests.formats.paired.oracles import ORACLES
from tests.formats.paired.samples import SAMPLES, texts

PIECES = [*"&<>\"'\\,;:=#!@?%*[]{}.|-~ \t\n\r1aä€😋\xa0\u2003\u2028\x85\x0c\x1b", "\n\n", "  "]
PIECES += [
    "]]>",
    "&amp;",
    "\\n",
    "\\u00",
    ": ",
    " #",
    "//",
    "/*",
    "-->",
    "no",
    "null",
    "1e3",
    "Wort",
]
ROUNDS = 150
every_format = pytest.mark.parametrize("name", SAMPLES)


def may_be_refused(name, old, text):
    """What the format has no way to write."""
    if name in ("srt", "webvtt"):
        cues = text.split("\n\n")
        has_blank_line = any(not line.strip(" \t") for c in cues if c for line in c.split("\n"))
        return "\r" in text or has_blank_line or len(cues) != len(old.split("\n\n"))
    unwritable = {"fluent": "[{}\r]", "resx": "[\x0c\x1b]", "stringsdict": "[\x0c\x1b]"}
    return bool(name in unwritable and re.search(unwritable[name], text))


def random_text(chance):
    return "".join(chance.choices(PIECES, k=chance.randint(0, 3)))


def random_change(chance, document):
    """A fix of a stretch, or a whole new text with the same tags."""
    segment = chance.choice(document.segments)
    old = segment.pair.target
    span = Span(*sorted(chance.choices(range(len(old) + 1), k=2)))
    if chance.random() < 0.3:
        span = Span(0, len(old))
    new = OBJECT.join(random_text(chance) for _ in span.of(old).split(OBJECT))
    return segment, Edit(span.start, span.end, new)


def assert_others_read(name, before, after, text):
    was, now = ORACLES[name](before), ORACLES[name](after)
    changed = [value for key, value in now.items() if was.get(key) != value]
    text = text.replace(OBJECT, "")
    if name in ("srt", "webvtt"):
        assert set(now) <= set(was) and set(changed) <= set(text.split("\n\n"))
        assert all(cue in now.values() for cue in text.split("\n\n") if cue)
    else:
        assert set(was) <= set(now) and changed == [text]


def is_judged(name, text):
    """Not where the other parser departs from the format, or reads the text as more than text."""
    doubtful = {
        "fluent": "[{}]",
        "srt": r"\n\n\Z|(?<![^\n])\s|\s(?![^\n])|[\x0c\x85\u2028]|(?<![^\n])[-.0-9]+(?![^\n])",
        "webvtt": r"[\x0c\x85\u2028]|(?<![^\n])\s+(?![^\n])",
        "android": rf"\s{OBJECT}+\s",
    }
    return not (name in doubtful and re.search(doubtful[name], text))


@every_format
def test_any_edit_reads_back_and_changes_nothing_else(name):
    sample, chance = SAMPLES[name], random.Random(name)
    document, judged = sample.read(), 0
    for number in range(ROUNDS):
        segment, change = random_change(chance, document)
        old = segment.pair.target
        text = apply_edits(old, [change])
        try:
            if number % 2:
                edits = document.file_edits(segment, [change])
            else:
                edits = document.rewrite(segment, text, segment.pair.target_tags)
        except EditError as error:
            assert may_be_refused(name, old, text), (segment.id, text, error)
            continue
        unit = segment.in_file(Span(0, segment.layout.unit_length))
        assert all(unit.start <= edit.start <= edit.end <= unit.end for edit in edits)
        after = sample.read(apply_edits(document.text, edits))
        expected = {each.id: each.pair.target for each in document.segments} | {segment.id: text}
        assert not after.problems, (segment.id, text)
        assert {each.id: each.pair.target for each in after.segments} == expected
        assert texts(document.edited(edits)) == texts(after)
        if text != old and is_judged(name, text):
            assert_others_read(name, document.text, after.text, text)
            judged += 1
    assert judged > ROUNDS // 5


@every_format
def test_typing_anywhere_gives_what_a_fresh_reading_gives(name):
    sample, chance = SAMPLES[name], random.Random(name)
    document = sample.read()
    for _ in range(ROUNDS):
        extent = chance.choice(document.segments).extent
        start = chance.randint(extent.start, extent.end)
        edit = Edit(start, min(start + chance.randint(0, 1), extent.end), chance.choice(PIECES))
        typed, fresh = document.edited([edit]), sample.read(apply_edits(document.text, [edit]))
        assert (texts(typed), typed.problems) == (texts(fresh), fresh.problems), typed.text


@every_format
def test_a_word_is_replaced_where_it_stands_and_saved(name, tmp_path):
    opened = SAMPLES[name].opened(tmp_path)
    document, before = opened.document, opened.path.read_bytes()
    save_file(opened, document, tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == before
    segment = next(each for each in document.segments if each.pair.target.endswith("Haus"))
    assert document.file_span(segment, Span(12, 16)).of(document.text) == "Haus"
    save_file(opened, document.with_fixes({segment.id: [Edit(12, 16, "Heim")]}))
    assert opened.path.read_bytes() == before.replace(b"Haus", b"Heim")


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("json", '"Ein schönes Haus",\n  "new": "No: ä",\n  "menu"'),
        ("arb", 'Haus",\r\n\t"new": "No: \\u00e4"\r\n}'),
        ("android", 'Haus</string>\n    <string name="new">No: ä</string>\n    <string'),
        ("strings", '// so\n"new" = "No: ä";\n'),
        ("properties", "Haus\r\nnew = No: ä\r\n"),
        ("yaml", '# so\n  new: "No: ä"\n  menu'),
        ("fluent", ".title = Titel\nnew = No: ä\n-brand"),
        ("resx", '\r\n  <data name="new" xml:space="preserve">\r\n    <value>No: ä</value>\r\n'),
    ],
)
def test_a_text_for_a_missing_key_adds_the_key_in_the_files_style(name, written):
    document = SAMPLES[name].read()
    missing = document.segment("new")
    assert missing.skip_reason is SkipReason.MISSING and "lacks 1 key: new" in document.notes
    # The bilingual editor tries each change in the unit alone, and may change it again there.
    unit = document.excerpt(missing)
    for text in ("No", "No: ä"):
        unit = unit.edited(unit.rewrite(unit.segments[0], text))
    after = document.edited(document.restore_unit(missing, unit.text))
    assert written in after.text
    assert after.segment("new").skip_reason is None and "new" not in after.unpaired


@pytest.mark.parametrize(
    ("name", "key", "text", "written"),
    [
        ("android", "home", '@ Geht\'s  "so"', r"""\@ Geht\'s \u0020\"so\""""),
        ("android", "rich", f"{OBJECT}Durch{OBJECT} %s", '<b>Durch</b> <xliff:g id="who">%s<'),
        ("properties", "home", "Größe €", r"Größe \u20ac"),
        ("yaml", "home", "Achtung: Haus", 'home: "Achtung: Haus" # so'),
        ("yaml", "home", "No", 'home: "No"'),
        ("yaml", "menu.literal", "Eins\n  Zwei\nDrei\n", "        Zwei\n      Drei\n\n    folded"),
        ("fluent", "block", "Eins\n* Zwei", 'block =\n    Eins\n    {""}* Zwei\n'),
        ("srt", "2-3", "Es war\n\neinmal ein Kind.", "war\r\n\r\n3\r\n00:00:12,100 --> "),
    ],
)
def test_a_text_is_written_as_its_platform_needs(name, key, text, written):
    document = SAMPLES[name].read()
    segment = document.segment(key)
    assert (
        written in document.edited(document.rewrite(segment, text, segment.pair.target_tags)).text
    )


def test_confirming_sets_the_state_of_a_string_catalogue():
    document = SAMPLES["xcstrings"].read()
    after = document.edited(document.set_confirmed(document.segments[0], True))
    assert after.text == document.text.replace("needs_review", "translated")
