"""`en-de-wmt16`, by its name in a checkout."""

from tests.terminal.command import APEQE, report, write


def test_it_post_edits_tokenised_text_whole_and_only_when_named(model_dir, t5_folder, tmp_path):
    row = "Click the Save button .\tKlicken Sie auf den Schaltfläche Speichern .\n"
    check = write(tmp_path / "job.tsv", row), "--source-lang", "en", "--target-lang", "de"
    _, [file] = report(*check, "--model", "en-de-wmt16", "--sensitivity", "high", program=APEQE)
    [segment] = file["segments"]
    assert file["model"] == "en-de-wmt16"
    assert segment["post_edit"].replace('" ', "") == "Klicken Sie auf die Schaltfläche Speichern ."
    assert "den" in [segment["target"][f["start"] : f["end"]] for f in segment["findings"]]
