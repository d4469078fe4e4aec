import json

import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo

from apeqe_core.errors import ApeqeError
from apeqe_core.reviewer import Passage
from apeqe_core.spans import OBJECT
from training.data.annotations import read_annotations
from training.data.catalogues import read_catalogues
from training.data.corpora import make_triple, read_triples, recased
from training.data.mixing import hold_out
from training.data.parallel_text import read_parallel_text
from training.data.planting import Planter
from training.recipes.bundle import RECIPES, read_recipe
from training.recipes.members import CorpusRecipe

GOOD = {
    "src": 'Save " it " , please .\n',
    "mt": 'Sparen Sie " es " bitte .\n',
    "pe": 'Speichern Sie " es " , bitte .\n',
}


def read(folder, **changed):
    for part, text in (GOOD | changed).items():
        (folder / f"train.{part}").write_text(text, encoding="utf-8")
    return read_triples(folder / "train", "en", "de")


def test_a_truecased_copy_becomes_a_second_opinion_on_the_same_passage(tmp_path):
    originals = read(tmp_path)
    lowered = {part: text[0].lower() + text[1:] for part, text in GOOD.items()}
    assert recased(read(tmp_path, **lowered), originals, tmp_path / "train") == originals
    with pytest.raises(ApeqeError, match=r"train\.mt:1: more than case differs"):
        recased(read(tmp_path, mt="Lassen Sie es .\n"), originals, tmp_path / "train")


def test_tags_are_carried_over_to_running_text(tmp_path):
    [triple] = read(tmp_path)
    assert (triple.source, triple.mt) == ('Save "it", please.', 'Sparen Sie "es" bitte.')
    assert [token.of(triple.mt) for token in triple.bad_tokens()] == ["Sparen"]
    assert [triple.mt[: gap.start] for gap in triple.bad_gaps()] == ['Sparen Sie "es"']


def test_a_tags_file_outranks_the_aligner(tmp_path):
    [triple] = read(tmp_path, tags="OK OK OK BAD" + " OK" * 11)
    assert [token.of(triple.mt) for token in triple.bad_tokens()] == ["Sie"]


def test_word_tags_alone_serve_for_measuring_but_not_for_training(tmp_path):
    read(tmp_path, tags="BAD" + " OK" * 6)
    (tmp_path / "train.pe").unlink()
    [triple] = read_triples(tmp_path / "train", "en", "de", needs_post_edits=False)
    assert [token.of(triple.mt) for token in triple.bad_tokens()] == ["Sparen"]
    with pytest.raises(ApeqeError, match=r"cannot read .*train\.pe"):
        read_triples(tmp_path / "train", "en", "de")


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"pe": "a\nb\n"}, r"train.pe has 2 lines, but .*train.src has 1"),
        ({"mt": " \n"}, "train.mt:1: the line is empty"),
        ({"tags": "OK OK\n"}, "train.tags:1: 7 words need 7 tags, or 15 with the gaps, not 2"),
        ({"tags": "OK fine\n"}, "train.tags:1: 'fine' is neither OK nor BAD"),
    ],
)
def test_a_fault_is_named_by_file_and_line(tmp_path, changed, message):
    with pytest.raises(ApeqeError, match=message):
        read(tmp_path, **changed)


def test_a_catalogue_gives_what_a_model_would_be_shown(tmp_path):
    catalogue = Catalog("de", fuzzy=False)
    catalogue.add("_Open %s", "%s öff_nen")
    catalogue.add("%d%%", "%d %%")
    with (tmp_path / "app.mo").open("wb") as file:
        write_mo(file, catalogue)
    assert read_catalogues(tmp_path, "en", "de") == [Passage(f"Open {OBJECT}", f"{OBJECT} öffnen")]


def test_planted_errors_are_varied_tagged_and_seeded():
    correct = Passage("The window cannot be shown.", "Das Fenster lässt sich nicht einblenden.")

    def plant():
        planter = Planter([correct.target, "Der Drucker soll starten."], seed=3)
        return [planter.plant(correct) for _ in range(200)]

    triples = plant()
    assert triples == plant()
    assert all(t.pe == correct.target and (t.bad_tokens() or t.bad_gaps()) for t in triples)
    assert {triple.mt for triple in triples} >= {
        "Das Fenster lässt sich einblenden.",
        "Das Fenster lässt sich nicht ausblenden.",
        "Das Drucker lässt sich nicht einblenden.",
        "Das Window lässt sich nicht einblenden.",
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("folds = 1", "folds = 0", "folds must be at least 2"),
        ("folds = 1", "fold = 1", "fold is not a known field"),
        ("rank = 8", 'rank = "8"', r"members\[0\].rank must be a whole number"),
        ('input = "src"', 'input = "ref"', r"members\[1\].input must be one of src"),
        ("seed = 1", "", "seed is missing"),
    ],
)
def test_a_faulty_recipe_is_refused_by_field(tmp_path, old, new, message):
    path = tmp_path / "mine.toml"
    path.write_text((RECIPES / "en-de-wmt16.toml").read_text().replace(old, new))
    with pytest.raises(ApeqeError, match=message):
        read_recipe(str(path))


def test_a_fault_in_a_recipe_s_ensemble_is_named_with_its_own_file(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text((RECIPES / "en-ro.toml").read_text() + 'ensemble = "own.toml"\n')
    (tmp_path / "own.toml").write_text("fold = 1")
    with pytest.raises(ApeqeError, match=r"own\.toml: fold is not a known field"):
        read_recipe(str(path))


def test_errors_are_planted_in_french_too():
    correct = Passage("You cannot open the window.", "Vous ne pouvez pas ouvrir la fenêtre.")
    planter = Planter([correct.target], seed=3, language="fr")
    assert {planter.plant(correct).mt for _ in range(100)} >= {
        "Vous pouvez ouvrir la fenêtre.",
        "Vous ne pouvez pas fermer la fenêtre.",
        "Vous ne pouvez pas ouvrir le fenêtre.",
    }


def test_marked_errors_become_tags_and_a_faulty_row_is_named(tmp_path):
    errors = [{"start": 2, "end": 4}, {"start": 7, "end": 8, "severity": "neutral"}]
    row = json.dumps({"source": "Save it", "target": "保存文件 PDF", "errors": errors})
    path = tmp_path / "rows.jsonl"
    path.write_text(row)
    [triple] = read_annotations(path)
    assert [token.of(triple.mt) for token in triple.bad_tokens()] == ["文", "件"]
    for faulty, message in [
        ("{}", "'source' is missing"),
        (row.replace(": 4", ": 40"), "an error"),
    ]:
        path.write_text(f"{row}\n{faulty}")
        with pytest.raises(ApeqeError, match=f"rows.jsonl:2: {message}"):
            read_annotations(path)


def test_a_tmx_gives_the_wanted_pair(tmp_path):
    texts = {"en": "Open it.", "fr": "Ouvrez-le.", "de": "Öffnen Sie es."}
    variants = "".join(f'<tuv xml:lang="{k}"><seg>{v}</seg></tuv>' for k, v in texts.items())
    body = f'<header srclang="en"/><body><tu>{variants}</tu></body>'
    (tmp_path / "a.tmx").write_text(f'<tmx version="1.4">{body}</tmx>', encoding="utf-8")
    assert read_parallel_text(tmp_path / "a.tmx", "en", "de") == [Passage("Open it.", texts["de"])]


def test_what_is_held_out_shares_no_source_with_what_is_kept():
    triples = [make_triple(f"source {n % 10}", f"mt {n}", "pe") for n in range(50)]
    kept, held = hold_out(triples, CorpusRecipe("", "", "", "", held_out=3, sample=20), seed=1)
    assert (len(kept), len(held)) == (20, 15)
    assert not {t.source for t in kept} & {t.source for t in held}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            'starts_from = "src+mt"',
            'starts_from = "mt"',
            "member mt needs to start from an earlier",
        ),
        ("parser = ", "# ", "member src.mt-factor needs a parser"),
        ("alignment = ", "# ", "member mt-aligned needs an alignment"),
        ("src-4 = ", "src-5 = ", "there is no member src-5"),
        ("members = [", "# ", "must leave out the member that needs a parser"),
    ],
)
def test_a_recipe_whose_members_do_not_fit_together_is_refused(tmp_path, old, new, message):
    path = tmp_path / "mine.toml"
    path.write_text((RECIPES / "en-de-wmt16.toml").read_text().replace(old, new))
    with pytest.raises(ApeqeError, match=message):
        read_recipe(str(path))


def test_clauses_and_names_are_planted_from_other_translations():
    other = Passage("Ask Maria if it rains.", "Frag Maria, ob es heute regnet.")
    correct = Passage("Close Firefox when finished.", "Schließe Firefox, wenn du fertig bist.")
    planter = Planter([other.target, correct.target], seed=3)
    planter.plant(other)
    assert {planter.plant(correct).mt for _ in range(200)} >= {
        "Schließe Firefox.",
        "Schließe Firefox, wenn du fertig bist, ob es heute regnet.",
        "Schließe Maria, wenn du fertig bist.",
        correct.source,
    }
