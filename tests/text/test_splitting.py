import pytest
from hypothesis import given
from hypothesis import strategies as st

from apeqe_core.reviewer import MAX_PASSAGE_LENGTH
from apeqe_core.text.messages import read_pair
from apeqe_core.text.splitting import split_message
from tests.scripted import fixed, pair, replacing, shown


@pytest.mark.parametrize(
    "parts",
    [
        [("Save the file.", "Datei speichern."), ("Is it open?", "Ist sie offen?")],
        [
            ("Stop it now.", "Sofort anhalten."),
            (
                "The disk is full. Nothing more can be written to it.",
                "Die Platte ist voll, und es lässt sich nichts mehr schreiben.",
            ),
            ("Call your administrator.", "Rufen Sie den Administrator an."),
        ],
        [
            (
                "Wait until the copy has ended and then leave.",
                "Warten Sie aufs Ende. Gehen Sie dann.",
            ),
            ("Thank you!", "Vielen Dank!"),
        ],
        [("It rained and we stayed at home.", "Es regnete. Wir blieben daheim.")],
        [("Save the file.", "保存文件。"), ("Close the window.", "关闭这个窗口。")],
    ],
)
def test_sentences_are_paired_with_their_sources(parts):
    assert shown(pair(*map(" ".join, zip(*parts, strict=True)))) == parts


@pytest.mark.parametrize("layout", ["{}\n\n{}", "<ul><li>{}</li><li>{}</li></ul>"])
def test_paragraphs_need_no_full_stop(layout):
    checked = pair(layout.format("Title", "Some text"), layout.format("Titel", "Etwas Text"))
    assert shown(checked) == [("Title", "Titel"), ("Some text", "Etwas Text")]


def test_the_end_of_a_long_sentence_is_checked():
    checked = pair("one word, " * 300 + "the drive", "ein Wort, " * 300 + "die Fahrt")
    assert fixed(checked, replacing("Fahrt", "Platte")).endswith("Wort, die Platte")


_PIECES = st.sampled_from(["Wort ", "Ende. Neu ", "und, ", "x" * 170, "語" * 90, "。", "\n\n"])
_LONG = st.lists(st.tuples(_PIECES, st.integers(1, 30)), min_size=1, max_size=8).map(
    lambda runs: "A" + "".join(piece * times for piece, times in runs)
)


@given(_LONG, _LONG)
def test_parts_fit_the_model_and_cover_both_sides(source, target):
    (message,) = read_pair(pair(source, target))
    sides = zip(*split_message(message), strict=True)
    for text, spans in zip((message.source.text, message.target.text), sides, strict=True):
        pieces = [span.of(text) for span in dict.fromkeys(spans)]
        assert all(0 < len(p) <= MAX_PASSAGE_LENGTH and p == p.strip() for p in pieces)
        assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
