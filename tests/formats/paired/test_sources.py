"""How the source of a translation, and the two languages, are found."""

import pytest

from apeqe_core.formats import ReadOptions, UnknownFormatError, locate_source, open_file
from apeqe_core.settings import Settings, SettingsError
from tests.terminal.command import write


def located(folder, path, *others, **options):
    for name in (path, *others):
        write(folder / name, "x")
    location = locate_source(folder / path, ReadOptions(**options))
    if location is None or location.is_source:
        return location and "itself"
    return *(each.relative_to(folder).as_posix() for each in location.files), *location.languages


@pytest.mark.parametrize(
    ("path", "source", "source_lang", "target_lang"),
    [
        ("i18n/pt-BR.json", "i18n/en.json", "en", "pt-BR"),
        ("i18n/zh_hant.yml", "i18n/en_us.yml", "en-US", "zh-Hant"),
        ("i18n/en-GB.json", "i18n/en-US.json", "en-US", "en-GB"),
        ("locales/fil/ui/common.json", "locales/en/ui/common.json", "en", "fil"),
        ("de/it.json", "en/it.json", "en", "de"),
        ("de.common.json", "en.common.json", "en", "de"),
        ("package.nls.ja.json", "package.nls.json", None, "ja"),
        ("my_de.arb", "my_en.arb", "en", "de"),
        ("messages+intl-icu.es_419.yaml", "messages+intl-icu.en.yaml", "en", "es-419"),
        ("Messages_pt_BR.properties", "Messages.properties", None, "pt-BR"),
        ("Messages_de.properties", "Messages_en.properties", "en", "de"),
        ("Form.sr-Latn-RS.resx", "Form.resx", None, "sr-Latn-RS"),
        ("Strings/fr-FR/Resources.resw", "Strings/en-US/Resources.resw", "en-US", "fr-FR"),
        ("res/values-zh-rTW/strings.xml", "res/values/strings.xml", None, "zh-TW"),
        ("res/values-b+sr+Latn/strings.xml", "res/values/strings.xml", None, "sr-Latn"),
        ("res/values-iw-land/strings.xml", "res/values/strings.xml", None, "he"),
        ("MR/de/strings.xml", "MR/base/strings.xml", None, "de"),
        ("German.lproj/A.strings", "English.lproj/A.strings", "en", "de"),
        ("Film (2020).ger.forced.srt", "Film (2020).eng.forced.srt", "en", "de"),
        ("Film_DE.srt", "Film_EN.srt", "en", "de"),
        ("Film.fr.vtt", "Film.vtt", None, "fr"),
        ("Film (fr).srt", "Film.srt", None, "fr"),
        ("Film.fr.vtt", "Film.en.srt", "en", "fr"),
        ("de-DE/app_de-DE.json", "en-US/app_en-US.json", "en-US", "de-DE"),
        ("locales/de.schema.json", "locales/en.default.schema.json", "en", "de"),
        ("i18n/shop_de.json", "i18n/shop.json", None, "de"),
        ("strings_de.i18n.json", "strings.i18n.json", None, "de"),
        ("messages-de.properties", "messages.properties", None, "de"),
        ("fr-CA.json", "en-CA.json", "en-CA", "fr-CA"),
    ],
)
def test_each_platforms_convention(tmp_path, path, source, source_lang, target_lang):
    found, *languages = located(tmp_path, path, source)
    # Where names have no case, the first spelling that is tried finds the file.
    assert (tmp_path / found).samefile(tmp_path / source)
    assert languages == [source_lang, target_lang]


@pytest.mark.parametrize(
    ("path", "other"),
    [
        ("package.json", "en.json"),
        ("tsconfig.es.json", "tsconfig.json"),
        ("compose.it.yml", "compose.yml"),
        ("application-it.properties", "application.properties"),
        ("src/config.json", "base/config.json"),
        ("res/values-night/strings.xml", "res/values/strings.xml"),
        ("res/values-car/strings.xml", "res/values/strings.xml"),
        ("de.yml", "fr.yml"),
    ],
)
def test_other_files_have_no_source(tmp_path, path, other):
    assert located(tmp_path, path, other) is None


def test_the_source_is_no_translation_unless_another_language_is_named(tmp_path):
    assert located(tmp_path, "en.yml", "de.yml") == "itself"
    assert located(tmp_path, "en.yml", source_lang="de") == ("de.yml", "de", "en")
    with pytest.raises(UnknownFormatError, match="is taken for a source"):
        open_file(tmp_path / "en.yml")
    with pytest.raises(UnknownFormatError, match=r"no source was found.*--source"):
        open_file(write(tmp_path / "texts.yml", "a: b"))


def test_a_project_may_declare_its_source_language(tmp_path):
    write(tmp_path / "manifest.json", '{"default_locale": "fr"}')
    french = "_locales/fr/messages.json"
    assert located(tmp_path, "_locales/en/messages.json", french) == (french, "fr", "en")
    write(tmp_path / "l10n.yaml", "template-arb-file: app_es.arb\n")
    spanish = "lib/l10n/app_es.arb"
    assert located(tmp_path, "lib/l10n/app_en.arb", spanish) == (spanish, "es", "en")


def test_androids_source_may_be_cut_into_other_files(tmp_path):
    plural = '<plurals name="n"><item quantity="other">{}</item></plurals>'
    write(tmp_path / "values/strings.xml", "<resources/>")
    write(tmp_path / "values/plurals.xml", f"<resources>{plural.format('Files')}</resources>")
    path = write(tmp_path / "values-ja/strings.xml", f"<resources>{plural.format('x')}</resources>")
    assert [each.pair.source for each in open_file(path).document.segments] == ["Files"]


def test_a_source_without_a_language_is_english_only_if_it_looks_so(tmp_path):
    path = write(tmp_path / "app_fr.properties", "a=x")
    for words, language in (("Save the file. ", "en"), ("Sichern Sie die Datei. ", None)):
        write(tmp_path / "app.properties", "a=" + words * 80)
        assert open_file(path).document.source_lang == language


def test_a_named_source_gives_its_language(tmp_path):
    path, source = (write(tmp_path / f"it/{name}.json", '{"a": "b"}') for name in ("nl", "fr"))
    document = open_file(path, source=source).document
    assert (document.source_lang, document.target_lang) == ("fr", "nl")


def test_a_pattern_names_the_source(tmp_path):
    sources = Settings().updated({"sources": {"out/**/{lang}/*.json": "master/**/*.json"}}).sources
    found = located(tmp_path, "out/a/b/pl/ui.json", sources=sources)
    assert found == ("master/a/b/ui.json", None, "pl")


@pytest.mark.parametrize(
    "table",
    [
        {"{lang}.json": "../a.json"},
        {"{lang}.json": "/a.json"},
        {"de.json": "a.json"},
        {"{lang}/*": "a"},
        "a",
    ],
)
def test_a_faulty_pattern_is_refused(table):
    with pytest.raises(SettingsError, match="sources"):
        Settings().updated({"sources": table})


@pytest.mark.parametrize("source", ["film.srt", "film.en.srt", "film.en.sdh.srt"])
def test_a_subtitle_may_name_its_kind_after_its_language(tmp_path, source):
    for name in (source, "film.es.sdh.srt", "film.es.srt"):
        (tmp_path / name).write_text("x")
    found = locate_source(tmp_path / "film.es.sdh.srt", ReadOptions())
    assert (found.files, found.languages.target) == ((tmp_path / source,), "es")
