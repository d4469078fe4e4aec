import pytest
from hypothesis import given
from hypothesis import strategies as st

from apeqe_core.neural.ape.rewriting import rewrite
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Passage
from apeqe_core.spans import OBJECT, apply_edits
from tests.toy import END


def rewritten(tokeniser, target, output):
    sentence = prepare(Passage("Open it .", target), tokeniser)
    return apply_edits(target, rewrite(sentence, (*tokeniser.encode(output).ids, END), tokeniser))


@pytest.mark.parametrize(
    ("target", "output", "expected"),
    [
        ("Wählen Sie Datei .", 'Wählen Sie " Datei " .', None),
        ("Adobe - Ordner 2", "Adobe-Ordner 3", None),
        ("Schließen Sie es .", "Öffnen oder Ändern Sie es .", None),
        ("in C : \\ Temp gehen", "nach D : Ordner gehen", "nach D : \\ Ordner gehen"),
        ("Datei ^ und ~ weg", "weg", "^ ~ weg"),
        (f"Die {OBJECT} da", "Der Ordner da", f"Die {OBJECT} da"),
    ],
)
def test_the_whole_output_is_laid_over_the_target(tokeniser, target, output, expected):
    assert rewritten(tokeniser, target, output).split() == (expected or output).split()


WORDS = st.lists(st.sampled_from(["die", "Datei", ",", '"', "Öffnen", "3", "E-Mail"]), min_size=1)


@given(WORDS, WORDS)
def test_any_output_of_readable_words_comes_back_exactly(tokeniser, target, output):
    assert rewritten(tokeniser, " ".join(target), " ".join(output)) == " ".join(output)
