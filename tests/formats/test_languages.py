import pytest

from apeqe_core.languages import base_language, language_name, likely_subtags, normalize_language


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
        ("sr@latin", "sr-Latn"),
        ("sr_RS.UTF-8@latin", "sr-Latn-RS"),
        ("sr@ijekavianlatin", "sr-Latn-ijekavsk"),
        ("uz@cyrillic", "uz-Cyrl"),
        ("ca_ES@valencia", "ca-ES-valencia"),
        ("zh-rTW", "zh-TW"),
        ("zh-CHT", "zh-Hant"),
        ("iw_IL", "he-IL"),
        ("Chinese (Traditional)", "zh-Hant"),
        ("Serbian (Latin, Serbia)", "sr-Latn-RS"),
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


@pytest.mark.parametrize(
    ("meaning", "tags"),
    [
        (("zh", "Hant", "TW", ""), "zh_TW zh-Hant zh-hant-tw"),
        (("zh", "Hant", "HK", ""), "zh-HK"),
        (("zh", "Hans", "CN", ""), "zh zh_CN zh-Hans"),
        (("sr", "Latn", "RS", ""), "sr@latin sr-Latn sr@Latn sh"),
        (("sr", "Cyrl", "RS", ""), "sr sr_RS"),
        (("ca", "Latn", "ES", "valencia"), "ca@valencia ca-ES-valencia"),
        (("he", "Hebr", "IL", ""), "iw he iw-IL"),
        (("id", "Latn", "ID", ""), "in id"),
        (("fil", "Latn", "PH", ""), "tl fil"),
        (("nb", "Latn", "NO", ""), "no nb no-NO nb_NO"),
        (("pt", "Latn", "BR", ""), "pt pt-BR"),
        (("en", "Latn", "GB", ""), "en-UK en-GB"),
        (("qqq", "", "", ""), "qqq"),
    ],
)
def test_tags_that_mean_the_same_have_the_same_likely_subtags(meaning, tags):
    assert {likely_subtags(tag) for tag in tags.split()} == {meaning}
