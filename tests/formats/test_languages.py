import pytest

from apeqe_core.languages import base_language, language_name, normalize_language


@pytest.mark.parametrize(
    ("written", "tag"),
    [
        ("de_DE", "de-DE"),
        (" EN-us ", "en-US"),
        ("de_DE.UTF-8@euro", "de-DE"),
        ("zh_hant_tw", "zh-Hant-TW"),
        ("es-419", "es-419"),
        ("deu", "de"),
        ("ger", "de"),
        ("German", "de"),
        ("DEUTSCH", "de"),
        ("Französisch", "fr"),
        ("Brazilian Portuguese", "pt-BR"),
        ("English (United Kingdom)", "en-GB"),
        ("German (de-AT)", "de-AT"),
        ("", None),
        ("xx", None),
        ("Comment", None),
    ],
)
def test_codes_and_names_are_normalised(written, tag):
    assert normalize_language(written) == tag


def test_a_tag_has_a_base_and_a_name():
    assert base_language("de-DE") == "de"
    assert [language_name(tag) for tag in ("de-DE", "qqq")] == ["German", "qqq"]
