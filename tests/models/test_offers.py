import re

import pytest

from apeqe_core.errors import ModelError
from apeqe_core.models import find_bundle, no_model_message
from apeqe_core.models.marian import language_token
from apeqe_core.models.offers import offers
from apeqe_core.models.opus import candidates, model_name, parse_pair

pytestmark = pytest.mark.usefixtures("hub")

MEASURED = r"\([\d.]+ [GM]B; in tests it found \d+% of the errors, and flagged \d+% of the correct"


@pytest.mark.parametrize(
    ("source", "target", "names"),
    [
        ("en-GB", "ro", ["en-ro"]),
        ("de-AT", "en", ["de-en"]),
        ("en", "nl-BE", ["en-nl", "multi"]),
        ("ja", "ko", ["ja-ko", "multi"]),
        ("en", "hu", ["multi"]),
        ("en", "zh-TW", ["multi"]),
        ("en-US", "en-GB", ["multi"]),
    ],
)
def test_a_pair_is_offered_what_fits_and_nothing_is_fetched(hub, source, target, names):
    assert find_bundle(source, target) is None
    assert [offer.name for offer in offers(source, target)] == names
    assert hub.requests == []


def test_an_offer_gives_the_size_and_only_such_quality_as_was_measured():
    assert re.search(rf"install en-ro {MEASURED}", no_model_message("en", "ro"))
    message = no_model_message("en", "nl")
    assert re.search(r"install en-nl \(about \d+ MB;[^%)]*not known[^%)]*\)", message)
    assert re.search(rf"or multi {MEASURED}", message)
    assert "install" not in no_model_message("en", "nl", "en-de")


@pytest.mark.parametrize(
    ("text", "name", "first"),
    [
        ("en-nl", "en-nl", "en-nl"),
        ("en-pt-BR", "en-pt", "tc-big-en-pt"),
        ("en-no", "en-no", "tc-big-en-gmq"),
        ("zh-Hant-en", "zh-Hant-en", "zh-en"),
        ("en-zh_TW", "en-zh-Hant", "en-zh"),
        ("eng-pol", "en-pl", "en-zlw"),
    ],
)
def test_a_pair_names_a_model_and_a_repository(text, name, first):
    assert model_name(*parse_pair(text)) == name
    assert candidates(*parse_pair(text))[0].repository == f"Helsinki-NLP/opus-mt-{first}"


@pytest.mark.parametrize("text", ["en", "en-xx", "en-en", "my-model", "en-nl.zip", "en-de-wmt16"])
def test_other_names_are_no_pair(text):
    assert parse_pair(text) is None


@pytest.mark.parametrize(
    ("codes", "language", "chosen"),
    [
        ("zho cmn cmn_Hant cmn_Hans yue_Hans", "zh", "cmn_Hans"),
        ("zho cmn cmn_Hant cmn_Hans yue_Hans", "zh-TW", "cmn_Hant"),
        ("pob por", "pt-PT", "por"),
        ("por pob", "pt-BR", "pob"),
        ("pt_br pt_PT pt fr", "pt", "pt"),
        ("dan nno nob", "no", "nob"),
        ("srp_Cyrl srp_Latn", "sr-Latn", "srp_Latn"),
    ],
)
def test_the_token_for_a_language(codes, language, chosen):
    assert language_token([f">>{code}<<" for code in codes.split()], language) == f">>{chosen}<<"


def test_a_model_for_one_language_needs_no_token_and_one_for_others_is_refused():
    assert language_token(["▁de", ">>", "<<"], "nl") is None
    with pytest.raises(ModelError, match="does not write"):
        language_token([">>srp_Latn<<"], "sr-Cyrl")
