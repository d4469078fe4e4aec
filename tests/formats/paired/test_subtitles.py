"""Cues are joined into sentences and paired by time, and their times are never touched."""

import pytest

from apeqe_core.formats import EditError, ReadOptions, read_document
from apeqe_core.formats.subtitles.cues import clock
from apeqe_core.pairs import Timing
from apeqe_core.rules.registry import apply_rules
from tests.formats.paired.samples import SAMPLES, texts


def subrip(*cues):
    """Each is its start and its end in seconds, and its text."""
    return "".join(
        f"{number}\n{clock(1000 * start)} --> {clock(1000 * end)}\n{text}\n\n".replace(".0", ",0")
        for number, (start, end, text) in enumerate(cues, 1)
    )


def read(target, source):
    return read_document(target, "a.srt", ReadOptions("en", "de"), source)


SOURCE = subrip((1, 3, "One is"), (3, 5, "long."), (5, 7, "Two."), (7, 9, "Three."))


@pytest.mark.parametrize(
    ("cues", "found"),
    [
        (
            [(1, 3, "a"), (3, 5, "b"), (5, 7, "c"), (7, 9, "d")],
            {"1-2": ("One is\n\nlong.", "a\n\nb"), "3": ("Two.", "c"), "4": ("Three.", "d")},
        ),
        (
            [(1, 5.3, "a"), (5.3, 9, "b")],
            {"1": ("One is\n\nlong.", "a"), "2": ("Two.\n\nThree.", "b")},
        ),
        (
            [(1, 4, "a"), (4, 6, "b"), (6, 7, "c"), (7, 8, "d"), (8, 9, "e")],
            {"1-3": ("One is\n\nlong.\n\nTwo.", "a\n\nb\n\nc"), "4-5": ("Three.", "d\n\ne")},
        ),
        (
            [(31, 33, "a"), (33, 35, "b"), (35, 37, "c"), (37, 39, "d")],
            {"1-2": ("One is\n\nlong.", "a\n\nb"), "3": ("Two.", "c"), "4": ("Three.", "d")},
        ),
    ],
    ids=["alike", "fewer", "across sentences", "delayed"],
)
def test_cues_are_paired_by_time(cues, found):
    document = read(subrip(*cues), SOURCE)
    assert (texts(document), document.notes) == (found, ())


def test_cues_without_a_partner_are_named():
    document = read(subrip((1, 5, "a"), (7, 9, "b"), (20, 22, "c")), SOURCE)
    assert document.notes == (
        "lacks 1 cue: 00:00:05.000",
        "its source shows nothing during 1 cue: 00:00:20.000",
    )
    first = document.segments[0]
    assert first.pair.timing == Timing((4000,), (2000, 2000))
    assert first.context == "00:00:01.000 → 00:00:05.000"


@pytest.mark.parametrize(
    "text",
    [
        "0:00:05.000,0:00:07.000\nZwei.\n\n0:00:07.000,0:00:09.000\nDrei.",
        "1\n0:0:5,0-->0:0:7,0 X1:1\n{\\an8}Zwei.\n"
        "2\n00:00:07.000 --> 00:00:09.000\nDrei.\n \n\n\x1a",
        subrip((5, 7, "Zwei."), (7, 9, "Drei.")).replace("\n", "\r\r\n"),
    ],
)
def test_cues_are_read_as_tools_and_people_write_them(text):
    document = read(text, SOURCE)
    assert list(texts(document).values()) == [("Two.", "Zwei."), ("Three.", "Drei.")]
    assert not document.problems


def test_the_sources_lines_in_a_bilingual_subtitle_are_left_alone():
    text = subrip((1, 3, "a\nOne is"), (3, 5, "b\nlong."), (5, 7, "c\nTwo."), (7, 9, "d\nThree."))
    document = read(text, SOURCE)
    assert [target for _, target in texts(document).values()] == ["a\n\nb", "c", "d"]
    edited = document.edited(document.rewrite(document.segments[0], "x y\n\nz"))
    assert edited.text == text.replace("\na\n", "\nx y\n").replace("\nb\n", "\nz\n")


@pytest.mark.parametrize("text", ["Es war einmal.", "Es\n\nwar\n\neinmal."])
def test_no_cue_can_be_added_or_removed(text):
    document = SAMPLES["srt"].read()
    with pytest.raises(EditError, match="2 cues, whose times stay"):
        document.rewrite(document.segment("2-3"), text)


def test_a_blank_line_inside_a_subrip_cue_is_a_line_break_and_stays():
    text = subrip((5, 7, "Zwei\n \n\nund so."), (7, 9, "\nDrei."))
    document = read(text, subrip((5, 7, "Two\n\nand so."), (7, 9, "Three.")))
    assert texts(document) == {"1": ("Two\nand so.", "Zwei\nund so."), "2": ("Three.", "Drei.")}
    assert not document.problems
    assert "blank line inside 2 cues" in document.notes[0]
    edited = document.edited(document.rewrite(document.segment("1"), "Zwo\nund so!"))
    assert edited.text == text.replace("Zwei", "Zwo").replace("so.", "so!")
    edited = document.edited(document.rewrite(document.segment("1"), "Zwei\n2"))
    assert texts(read(edited.text, SOURCE))["1"] == ("Two.", "Zwei\n2")
    assert read(f"WEBVTT\n\n{text}", SOURCE).problems


@pytest.mark.parametrize("heads", [("WEBVTT\n\n", ""), ("", "WEBVTT\n\n")])
def test_subrip_and_webvtt_have_the_same_emphasis(heads):
    def rules(target):
        cues = subrip((1, 3, target)), subrip((1, 3, "<i>Two.</i>"))
        (segment,) = read(*map(str.__add__, heads, cues)).segments
        return {finding.rule for finding in apply_rules(segment.pair)}

    assert rules("<i>Zwei.</i>") == set()
    assert rules("<i>Zwei.") == {"placeholder-missing"}
