from apeqe_core.checker import Checker
from apeqe_core.consistency import Job, Member, Reference
from apeqe_core.pairs import Pair
from apeqe_core.settings import Settings
from tests.terminal.command import po, write


def entry(number, end=""):
    return f"The room {number} is free.", f"Der Raum {number} ist frei{end}"


def test_a_habit_is_reported_once_and_slips_each(tmp_path):
    def found(dropped, kept, **values):
        entries = [entry(n, "." * (n >= dropped)) for n in range(dropped + kept)]
        path = write(tmp_path / "de.po", po(*entries, ("Is it free?", "Ist er frei")))
        checked = Checker(Settings(no_model=True).updated(values)).check_file(path)
        findings = [finding for _, (review, _) in checked for finding in review.findings]
        assert {finding.rule for finding in findings} == {"end-punctuation"}
        return findings

    habit, question = found(20, 20)
    assert "the job's style" in habit.message and habit.suggestions[0].text == "."
    assert "question mark" in question.message
    assert len(found(19, 0)) == 20
    assert len(found(20, 101)) == 21
    assert len(found(20, 20, select="default,end-punctuation-differs")) == 21


def test_the_habit_follows_edits():
    job = Job({"end-punctuation"}, lambda _: Reference())

    def after(numbers, end):
        for n in numbers:
            job.put(n, Member(Pair(*entry(n, end), "en", "de"), str(n), n))
        job.settle()
        shown = [n for n, (one,) in job.findings.items() if one.rule == "end-punctuation"]
        return shown, len(job.findings)

    assert after(range(21), "") == ([0], 21)
    assert after([0], ".") == ([1], 20)
    assert after([5], ".") == ([], 0)
    assert after([5, 30], "") == ([1], 21)
