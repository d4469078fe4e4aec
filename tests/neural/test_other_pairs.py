"""The shipped models for other pairs than English to German, through `apeqe check`."""

import json
import re

from tests.terminal.command import APEQE, po, report, run, write


def underlined(segment):
    return [segment["target"][f["start"] : f["end"]] for f in segment["findings"]]


def test_multi_suggests_by_its_dictionary_and_underlines_scripts_without_spaces(
    any_pair_dir, tmp_path
):
    source = "The old bridge was destroyed by a flood in the spring."
    cases = {
        "zh": ("这座旧桥在春天被洪水摧毁了。", "洪水", "香蕉"),
        "ja": ("古い橋は春に洪水によって破壊された。", "洪水", "猫"),
    }
    paths = [
        write(
            tmp_path / f"{language}.po",
            po((source, right), (f"{source} ", right.replace(word, wrong)), language=language),
        )
        for language, (right, word, wrong) in cases.items()
    ]
    spanish = "El viejo puente fue destruido por una inundación en la cocina."
    paths.append(write(tmp_path / "es.po", po((source, spanish), language="es")))
    arguments = *paths, "--ignore", "inconsistent-translation"
    status, [*files, with_dictionary] = report(
        *arguments, program=APEQE, APEQE_MODEL_DIR=str(any_pair_dir)
    )
    assert status == 1
    [[finding]] = (segment["findings"] for segment in with_dictionary["segments"])
    assert "primavera" in [suggestion["text"] for suggestion in finding["suggestions"]]
    for file, (*_, wrong) in zip(files, cases.values(), strict=True):
        good, bad = file["segments"]
        assert file["model"] == "multi"
        assert good["findings"] == []
        assert any(wrong in words and len(words) < 7 for words in underlined(bad))


def test_multi_is_not_downloaded_until_it_is_asked_for(model_dir, tmp_path):
    path = write(tmp_path / "fi.po", po(("Save", "Tallenna"), language="fi"))
    done = run("check", path, "--format", "json", program=APEQE, HF_HUB_OFFLINE="1")
    assert (done.returncode, json.loads(done.stdout)["files"][0]["model"]) == (0, None)
    assert re.search(r"apeqe models install en-fi \(.+\) or multi \(1\.9 GB", done.stderr)


def test_french_gets_underlines_and_suggestions(model_dir, tmp_path):
    entries = [
        ("Open the file in a new window.", "Ouvrir le fichier dans une nouvelle fenêtre."),
        (
            "The patients were treated for three weeks.",
            "Les chiens ont été traités pendant trois semaines.",
        ),
    ]
    path = write(tmp_path / "fr.po", po(*entries, language="fr"))
    _, [file] = report(path, "--sensitivity", "high", program=APEQE)
    good, bad = file["segments"]
    assert (file["model"], good["findings"], underlined(bad)) == ("en-fr", [], ["chiens"])
    assert bad["findings"][0]["suggestions"][0]["text"] == "patients"
