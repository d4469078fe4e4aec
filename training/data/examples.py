"""What the estimator learns from: passages with marked words, or with one known change."""

from dataclasses import dataclass

from apeqe_core.neural.qe.questions import Question
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Edit, Span, apply_edits

OF_MEANING = frozenset({Question.CONTRADICTION, Question.MAJOR_ERROR})


@dataclass(frozen=True, slots=True)
class Mark(Span):
    question: Question
    share: float = 1.0
    """Of those who judged the passage. Marks on one word add up."""
    is_in_source: bool = False


@dataclass(frozen=True, slots=True)
class Change:
    """Makes a correct translation wrong, whichever of its sides is then taken for the source."""

    correct: Passage
    edit: Edit
    is_in_source: bool = False
    counterpart: Span | None = None
    """What the replaced words render on the other side. If it is not known, an aligner says."""

    @property
    def passage(self) -> Passage:
        source, target = self.correct.source, self.correct.target
        if self.is_in_source:
            return Passage(apply_edits(source, [self.edit]), target)
        return Passage(source, apply_edits(target, [self.edit]))


@dataclass(frozen=True, slots=True)
class Example:
    passage: Passage
    languages: tuple[str, str]
    questions: frozenset[Question] = OF_MEANING
    """Those that it answers. For a word without a mark, the answer is no."""
    marks: tuple[Mark, ...] = ()
    change: Change | None = None

    @property
    def is_correct(self) -> bool:
        return self.questions >= OF_MEANING and not (self.marks or self.change)

    def swapped(self) -> "Example":
        """The other way round, which holds for any that has no marks."""
        change = self.change and Change(
            self.change.correct.swapped(),
            self.change.edit,
            not self.change.is_in_source,
            self.change.counterpart,
        )
        return Example(self.passage.swapped(), self.languages[::-1], self.questions, (), change)


def changed(change: Change, languages: tuple[str, str]) -> Example:
    return Example(change.passage, languages, frozenset({Question.CONTRADICTION}), (), change)
