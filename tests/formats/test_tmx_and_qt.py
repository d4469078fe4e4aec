import pytest

from apeqe_core.formats import EditError, FormatError, ReadOptions, read_document
from tests.formats.samples import confirmed, qt, read_sample, reasons, rewritten, texts, tmx, tu

MANY = tmx(
    tu(fr="Porte", en_US="Door", de_DE="Tür") + tu(de_AT="Jänner", de_DE="Januar", en_US="January")
)


def test_tmx_languages_come_from_the_header_whatever_the_order():
    document = read_document(MANY, "a.tmx")
    assert texts(document) == [("Door", "Tür"), ("January", "Januar")]
    assert document.notes == (
        "read the de-DE translation; choose another (fr, de-AT) with --target-lang",
    )


def test_options_choose_among_the_languages_of_a_tmx():
    document = read_document(MANY, "a.tmx", ReadOptions("German", "fr_FR"))
    assert texts(document) == [("Tür", "Porte"), ("Januar", "")]
    assert not document.notes
    with pytest.raises(FormatError, match="has no it text"):
        read_document(MANY, "a.tmx", ReadOptions(target_lang="it"))
    assert (
        read_document(MANY, "a.tmx", ReadOptions("it", "es", fallback=True)).target_lang == "de-DE"
    )


def test_one_variety_of_a_language_does_not_stand_in_for_the_other():
    document = read_document(tmx(tu(en_US="color", en_GB="colour") + tu(en_GB="lift")), "a.tmx")
    assert texts(document) == [("color", "colour"), ("", "lift")]


def test_tmx_codes_are_paired():
    tags = read_sample("a.tmx").segments[0].pair.source_tags
    assert [(tag.key, tag.label) for tag in tags] == [("g:1", "<b>"), ("/g:1", "</b>")]


def test_a_missing_variant_is_added_and_there_is_no_status():
    text = tmx(tu(en_US="A", de="B") + tu(en_US="C"))
    assert rewritten(text, "D", index=1) == tmx(tu(en_US="A", de="B") + tu(en_US="C", de="D"))
    assert read_document(text, "a.tmx").segments[0].confirmed is None
    with pytest.raises(EditError, match="no status"):
        confirmed(text, True)


def test_qt_has_plural_forms_and_bytes():
    document = read_sample("a.ts")
    assert texts(document) == [
        ("&Open", "Ö&ffnen\t!"),
        ("%n file(s)", "%n Datei"),
        ("%n file(s)", ""),
        ("None", ""),
    ]
    assert [each.id for each in document.segments] == ["1", "2[0]", "2[1]", "3"]
    assert reasons(document) == [None, None, "empty", "empty"]
    assert (document.source_lang, document.target_lang) == ("en", "de-DE")
    assert "qt-format" in document.segments[0].pair.flags


def test_qt_length_variants_are_segments_and_vanished_messages_are_not():
    variants = "<lengthvariant>Einstellungen</lengthvariant><lengthvariant>Einst.</lengthvariant>"
    text = qt(
        '<message><source>Old</source><translation type="vanished">Alt</translation></message>'
        f'<message><source>A</source><translation variants="yes">{variants}</translation></message>'
    )
    assert texts(read_document(text, "a.ts")) == [("A", "Einstellungen"), ("A", "Einst.")]


def test_qt_confirms_by_dropping_unfinished():
    text = qt("<message><source>A</source><translation{}>B</translation></message>")
    assert confirmed(text.format(' type="unfinished"'), True) == text.format("")
    assert confirmed(text.format(""), False) == text.format(' type="unfinished"')
