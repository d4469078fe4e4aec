from tests.terminal.command import APEQE, errors, run


def test_a_missing_file_gets_one_line(tmp_path):
    done = run("edit", tmp_path / "gone.xlf", "--no-browser", program=APEQE)
    (error,) = errors(done)
    assert done.returncode == 2
    assert "gone.xlf: cannot be read" in error
