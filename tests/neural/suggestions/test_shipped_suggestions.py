"""Suggestions by the shipped models, through the checker."""

from dataclasses import replace

import pytest

from apeqe_core.checker import Checker
from apeqe_core.findings import Kind
from apeqe_core.memory import open_memory
from apeqe_core.pairs import Pair
from apeqe_core.resources import ModelLibrary, Resources
from apeqe_core.settings import Settings
from apeqe_core.spans import Span, apply_edits
from tests.glossary.terms import glossary, offers
from tests.scripted import pair

SETTINGS = Settings(cache=False, memory=None)
MUSEUM = pair(
    "The museum was closed after a fire had destroyed the roof.",
    "Das Museum wurde geschlossen, nachdem ein Brand das Dach zerstört hatte.",
)


@pytest.fixture(scope="module")
def resources(shipped):
    def load(bundle, device):
        return shipped if bundle.name == "en-de" else ModelLibrary().load(bundle, device)

    return Resources(ModelLibrary(load=load))


@pytest.fixture
def checker(resources):
    return Checker(SETTINGS, resources)


def place(words, checked):
    return Span(start := checked.target.index(words), start + len(words))


@pytest.mark.parametrize(
    ("languages", "source", "target", "fixed"),
    [
        (
            "en de",
            "She put the keys on the table.",
            "Sie legte die Schlüssel auf das Pferd.",
            "Sie legte die Schlüssel auf den Tisch.",
        ),
        (
            "en de",
            "He sold the house and the car last year.",
            "Er hat das Haus letztes Jahr verkauft.",
            "Er hat das Haus und das Auto letztes Jahr verkauft.",
        ),
        (
            "en fr",
            "They painted the house last summer.",
            "Ils ont peint le bateau l'été dernier.",
            "Ils ont peint la maison l'été dernier.",
        ),
        (
            "de en",
            "Herr Baumgartner hat den Vertrag unterschrieben.",
            "Mr Jefferson has signed the contract.",
            "Mr Baumgartner has signed the contract.",
        ),
        (
            "de en",
            "Die Kinder spielen im Garten.",
            "The children are playing in the kitchen.",
            "The children are playing in the garden.",
        ),
    ],
)
def test_the_right_words_are_offered_in_a_grammatical_sentence(
    checker, languages, source, target, fixed
):
    checked = Pair(source, target, *languages.split())
    [(review, model)] = checker.check([checked])
    assert model == languages.replace(" ", "-")
    assert fixed in [text for finding in review.findings for text in offers(checked, finding)]


def test_a_term_changes_the_words_around_it_in_a_language_with_no_grammar_here(checker):
    checker.glossary = glossary("drive,unité")
    checked = pair("The drive is full.", "Le lecteur est plein.", target_lang="fr")
    [(review, _)] = checker.check([checked])
    [finding] = [one for one in review.findings if one.kind is Kind.TERM]
    assert offers(checked, finding)[0] == "L'unité est pleine."


def test_so_does_a_correction_from_the_memory(resources):
    settings = replace(SETTINGS, memory="client")
    memory = open_memory(settings)
    for verb, own in (("Open", "Ouvrir"), ("Close", "Fermer"), ("Copy", "Copier")):
        learnt = pair(f"{verb} a drive", f"{own} un lecteur", target_lang="fr")
        memory.learn(learnt, f"{own} une unité")
    checked = pair("The drive is full.", "Le lecteur est plein.", target_lang="fr")
    [(review, _)] = Checker(settings, resources).check([checked])
    [finding] = [one for one in review.findings if one.kind is Kind.MEMORY]
    assert offers(checked, finding)[0] == "L'unité est pleine."
    assert "Le unité est plein." not in offers(checked, finding)


def test_any_words_have_other_wordings_but_none_against_the_glossary(checker):
    model, words = checker.find_model(MUSEUM.languages), place("Brand", MUSEUM)
    wordings = checker.wordings(MUSEUM, words, model)
    assert apply_edits(MUSEUM.target, wordings[:1]) == MUSEUM.target.replace("Brand", "Feuer")
    checker.glossary = glossary("fire,Brand")
    assert not any("Feuer" in edit.text for edit in checker.wordings(MUSEUM, words, model))


def test_a_request_leaves_tags_and_placeholders_alone(checker):
    checked = pair(
        "Hello! {name} sleeps in the <b>garden</b>.", "Hallo! {name} schläft im <b>Fahrrad</b>."
    )
    model = checker.find_model(checked.languages)
    whole = apply_edits(checked.target, checker.post_edit(checked, model))
    assert whole == checked.target.replace("Fahrrad", "Garten")
    [best, *_] = checker.wordings(checked, place("Fahrrad", checked), model)
    assert apply_edits(checked.target, [best]) == whole
    found = checker.wordings(checked, place("{name} schläft", checked), model)
    assert all("{name}" in apply_edits(checked.target, [edit]) for edit in found)
