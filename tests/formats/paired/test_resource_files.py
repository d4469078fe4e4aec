"""What is read from each kind of resource file, and which source each text is paired with."""

import json
from itertools import product
from xml.etree import ElementTree

import pytest

from apeqe_core.formats import (
    EditError,
    FormatError,
    ReadOptions,
    open_file,
    read_document,
    save_file,
)
from apeqe_core.pairs import LengthLimit, PluralForm
from apeqe_core.rules.registry import apply_rules
from tests.formats.paired.oracles import ORACLES
from tests.formats.paired.samples import SAMPLES, plural, texts, unit


def read(name, text, source=None, target_lang="de"):
    text, source = (
        json.dumps(each) if isinstance(each, dict | list) else each for each in (text, source)
    )
    return read_document(text, name, ReadOptions("en", target_lang), source)


def reasons(document):
    return {each.id: str(each.skip_reason) for each in document.segments if each.skip_reason}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_text_is_paired_with_the_source_that_convention_gives(name, tmp_path):
    document = SAMPLES[name].opened(tmp_path).document
    assert list(texts(document).items()) == list(SAMPLES[name].texts.items())
    assert (document.source_lang[:2], document.target_lang, document.problems) == ("en", "de", ())


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(("mark", "line_end"), [("\ufeff", "\n"), ("", "\r\n")])
def test_an_editors_byte_order_mark_and_line_ends_change_nothing(name, mark, line_end):
    sample = SAMPLES[name]
    document = sample.read(mark + sample.text.replace("\r\n", "\n").replace("\n", line_end))
    assert texts(document) == sample.texts and not document.problems


@pytest.mark.parametrize("name", sorted({*SAMPLES} - {"json", "stringsdict", "srt", "webvtt"}))
def test_the_sources_comment_is_the_note(name):
    assert SAMPLES[name].read().segments[0].note == "A title"


def test_a_length_limit_comes_from_a_field_or_a_comment():
    source = {"a": {"string": "Save", "character_limit": 8}}
    assert read("de.json", {"a": "Sichern"}, source).segments[0].pair.limit == LengthLimit(8)
    xml = (
        '<resources>\n<!-- A button [CHAR LIMIT=9] -->\n<string name="a">Save</string></resources>'
    )
    assert read("strings.xml", xml, xml).segments[0].pair.limit == LengthLimit(9)


def test_missing_and_stale_keys_are_named():
    source = {"a": "A", "b": "B", "part": {"c": "C"}, "size": 3, "blank": ""}
    document = read("de.json", {"a": "x", "old": "y", "size": "4"}, source)
    assert document.notes == ("lacks 2 keys: b, part.c", "has 1 stale key: old")
    assert reasons(document) == {
        "b": "missing",
        "part.c": "missing",
        "old": "stale",
        "size": "empty",
    }
    with pytest.raises(EditError, match="add it in a text editor"):
        document.rewrite(document.segment("part.c"), "z")


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ({"n_one": "1", "n_other": "9"}, {"n_one": "", "n_few": "", "n_other": ""}),
        ({"n": {"one": "1", "other": "9"}}, {"n": {"one": "", "few": "", "other": ""}}),
    ],
)
def test_a_form_that_the_source_lacks_renders_its_other(source, target):
    document = read("pl.json", target, source, "pl")
    one, few, other = (each.pair for each in document.segments)
    assert [each.source for each in (one, few, other)] == ["1", "9", "9"] and not document.notes
    assert (few.plural, few.other_sources) == (PluralForm("few"), ("1",))
    assert other.plural.categories == {"one", "few", "other"}


@pytest.mark.parametrize(
    ("source", "target", "sources", "notes"),
    [
        ({"n_one": "1", "n_other": "9"}, {"n_other": "x"}, ["9"], ()),
        ({"n": {"one": "1", "other": "9"}}, {"n": "x"}, ["9"], ()),
        ({"n": "9"}, {"n": {"one": "x", "other": "x"}}, ["9", "9"], ()),
        ({"n": "1", "n_plural": "9"}, {"n_0": "x", "n_1": "x", "n_2": "x"}, ["1", "9", "9"], ()),
        ({"a": "A", "n_one": "1", "n_other": "9"}, {"a": "x"}, ["A", "9"], ("lacks 1 key: n",)),
        (
            {"k_other": "Other"},
            {"k_other": "x", "k_few": "x"},
            ["Other", ""],
            ("has 1 stale key: k_few",),
        ),
    ],
)
def test_languages_may_differ_in_their_forms(source, target, sources, notes):
    document = read("xx.json", target, source)
    assert ([each.pair.source for each in document.segments], document.notes) == (sources, notes)


@pytest.mark.parametrize(
    ("name", "text", "source", "found"),
    [
        ("de.json", '{// c\n"a": "x", /* "b": "y" */}', {"a": "A"}, {"a": ("A", "x")}),
        ("de.json", {"de": {"a": "x"}}, {"en": {"a": "A"}}, {"a": ("A", "x")}),
        ("de.json", {"@metadata": {"by": "me"}, "a": "x"}, {"a": "A"}, {"a": ("A", "x")}),
        ("de.json", {"a": "x"}, {"a": {"defaultMessage": "A"}}, {"a": ("A", "x")}),
        ("de.json", *([{"id": "a", "translation": t}] for t in "xA"), {"a": ("A", "x")}),
        ("de.json", *({"locale": {"a": t}} for t in "xA"), {"locale.a": ("A", "x")}),
        (
            "package.nls.de.json",
            {"a": "x", "b": "y"},
            {"a": "A", "b": {"message": "B", "comment": ["A title"]}},
            {"a": ("A", "x"), "b": ("B", "y")},
        ),
        (
            "de.json",
            {"a": {"hash": "sha1-0", "other": "x"}},
            {"a": {"description": "A title", "other": "A"}},
            {"a.other": ("A", "x")},
        ),
        (
            "de.yml",
            "- {id: b, translation: y}\n- {id: a, translation: x}",
            "- {id: a, translation: A}\n- {id: b, translation: B}",
            {"a": ("A", "x"), "b": ("B", "y")},
        ),
        ("de.yml", ":de:\n  :a: x", ":en:\n  :a: A", {":a": ("A", "x")}),
        ("de.yml", "a: !binary |\n  eA==\n", "a: A", {}),
        ("de.yml", "Log in: x", None, {"Log in": ("Log in", "x")}),
        (
            "a.xml",
            '<resources><array name="a"><item>x</item></array>'
            '<item type="string" name="b">y</item></resources>',
            '<resources xmlns:tools="t"><array name="a"><item>A</item></array>'
            '<array name="colours"><item>#fff</item></array><string name="b">B</string>'
            '<string name="c" tools:ignore="MissingTranslation">C</string></resources>',
            {"a[0]": ("A", "x"), "b": ("B", "y")},
        ),
        ("de.json", {"Log in": "x"}, None, {"Log in": ("Log in", "x")}),
        ("de.json", {"Log in": "x"}, {"Log in": ""}, {"Log in": ("Log in", "x")}),
        ("de.yml", "a: &n x\nb: *n\n", "a: A\nb: B\n", {"a": ("A", "x")}),
        ("de.yml", "no:\n  a: Nei\n", "en:\n  a: No\n", {"a": ("No", "Nei")}),
        ("a.strings", '"Log in" = "x";', None, {"Log in": ("Log in", "x")}),
        (
            "Main.strings",
            '/* Class = "UILabel"; text = "Hello"; ObjectID = "a-1"; */\n"a-1.text" = "x";',
            None,
            {"a-1.text": ("Hello", "x")},
        ),
    ],
)
def test_other_shapes_of_a_file_are_read(name, text, source, found):
    document = read(name, text, source)
    assert (texts(document), document.problems, document.notes) == (found, (), ())


def rules_broken(document):
    return [found.rule for each in document.segments for found in apply_rules(each.pair)]


def android(text):
    return f'<resources><string name="a">{text}</string></resources>'


def test_an_apostrophe_that_would_stop_androids_build_is_found():
    source = android("How are you?")
    for sound in (r"Wie geht\'s?", '"Wie geht\'s?"'):
        assert rules_broken(read("strings.xml", android(sound), source)) == []
    document = read("strings.xml", android("Wie geht's?"), source)
    assert rules_broken(document) == ["bare-apostrophe"]
    (found,) = apply_rules(document.segments[0].pair)
    assert document.with_fixes({"a": found.suggestions}).text == android("Wie geht’s?")


def with_entities(declarations, text):
    return f"<!DOCTYPE resources [{declarations}]>{android(text)}"


def test_androids_entities_are_read_as_their_text_and_outlast_edits_beside_them():
    declared = '<!-- <!ENTITY app "Old"> --><!ENTITY s "&#160;"><!ENTITY app "Sky&s;Mail">'
    text = with_entities(declared, "&app; ist &amp;app; <![CDATA[&app;]]>")
    document = read("strings.xml", text, with_entities(declared, "&app; is"))
    (segment,) = document.segments
    old = "Sky\xa0Mail ist &app; &app;"
    assert texts(document) == {"a": ("Sky\xa0Mail is", old)}
    edited = document.edited(document.rewrite(segment, old.replace("ist", "war")))
    assert edited.text == text.replace("ist", "war")
    for start, (length, typed) in product(range(10), [(0, "x"), (1, ""), (2, "<")]):
        new = old[:start] + typed + old[start + length :]
        written = document.edited(document.rewrite(segment, new)).text
        assert texts(read("strings.xml", written, android("x"))) == {"a": ("x", new)}
        assert ElementTree.fromstring(written)[0].text.replace("\\u0020", " ") == new


@pytest.mark.parametrize(
    "declared",
    [
        '<!ENTITY a SYSTEM "own.txt">',
        '<!ENTITY a "<b>bold</b>">',
        '<!ENTITY a "&#60;b/>">',
        '<!ENTITY a "&a;">',
        f'<!ENTITY b "{"b" * 100}"><!ENTITY a "{"&b;" * 11}">',
        f'<!ENTITY a "{"a" * 1000}">',
    ],
    ids=["external", "markup", "hidden markup", "recursive", "long", "used too often"],
)
def test_other_entities_are_refused(declared):
    with pytest.raises(FormatError, match="XML entities"):
        read("strings.xml", with_entities(declared, "&a;" * 1001), android("x"))


def test_a_dotted_key_is_paired_with_a_nested_one():
    nested = {"menu": {"save": "Save", "n_one": "A file", "n_other": "{{count}} files"}}
    flat = {"menu.save": "Zapisz", "menu.n_one": "Plik", "menu.n_few": "{{count}} pliki"}
    document = read("pl.json", flat | {"menu.old": "Stare"}, nested, "pl")
    assert texts(document)["menu.save"] == ("Save", "Zapisz")
    assert texts(document)["menu.n_few"] == ("{{count}} files", "{{count}} pliki")
    assert reasons(document) == {"menu.old": "stale"}
    document = read("de.yml", "menu:\n  save: Sichern\n", "menu.save: Save\n")
    assert (texts(document), document.notes) == ({"menu.save": ("Save", "Sichern")}, ())


def test_compose_takes_quotes_as_they_stand():
    document = read("composeResources/values-de/strings.xml", android('"Geht\'s"'), android('"OK"'))
    assert document.segments[0].pair.target == '"Geht\'s"' and not rules_broken(document)
    edits = document.rewrite(document.segments[0], "Wie\ngeht's")
    assert document.edited(edits).text == android(r"Wie\ngeht's")


@pytest.mark.parametrize(
    ("name", "text", "source", "rules"),
    [
        ("a.properties", "Days_Dual=يومين\nDays={0} يوم", "Days={0} days", []),
        ("a.properties", "Days=يومين", "Days={0} days", ["placeholder-missing"]),
        (
            "a.yml",
            "ar: {errors: {messages: {a: '%{attribute} مطلوب'}}}",
            "en: {errors: {messages: {a: is needed}}}",
            [],
        ),
        (
            "a.yml",
            "ru: {errors: {messages: {has_one: 'есть %{record}'}}}",
            "en: {errors: {messages: {has_one: 'a %{record} exists'}}}",
            [],
        ),
        ("a.json", {"_%n file_::_%n files_": ["ملف", "%n ملفات"], "pluralForm": "n"}, None, []),
    ],
)
def test_a_key_tells_which_placeholders_are_optional(name, text, source, rules):
    document = read(name, text, source, "ru" if "ru:" in text else "ar")
    assert (rules_broken(document), document.notes) == (rules, ())


def test_a_rails_file_that_holds_only_its_language_lacks_every_key():
    assert read("de.yml", "de:\n", "en:\n  a: A\n").notes == ("lacks 1 key: a",)


def test_fluents_styles_and_access_keys_are_no_language():
    text, source = (f"a =\n  .style = width: {n}em\n  .accesskey = {n}\n" for n in (3, 2))
    assert set(reasons(read("a.ftl", text, source))) == {"a.style", "a.accesskey"}


def test_formats_of_dates_are_not_checked_but_can_be_edited():
    text = 'de:\n  date:\n    formats:\n      long: "%e. %B %Y"\n'
    (segment,) = read("de.yml", text, text).segments
    assert segment.skip_reason == "untranslatable" and not segment.locked


def test_a_string_catalogue_gives_every_language_or_the_one_that_is_asked_for():
    few = plural("translated", few="x", other="y")
    text = (
        f'{{"strings": {{"%d items": {{"localizations": {{"de": {unit("new", "z")}, '
        f'"pl": {few}}}}},'
        f'"Old": {{"extractionState": "stale", "localizations": {{"de": {unit("new", "Alt")}}}}},'
        '"Open": {}, "ID": {"shouldTranslate": false}}}'
    )
    document = read("a.xcstrings", text, target_lang=None)
    assert document.notes == ("lacks 2 keys: de/Open, pl/Open", "has 1 stale key: de/Old")
    checked = [each.pair for each in document.segments if not each.skip_reason]
    assert [(each.source, each.target_lang) for each in checked] == [
        ("%d items", language) for language in ("de", "pl", "pl")
    ]
    assert {each.pair.target_lang for each in read("a.xcstrings", text, None, "pl").segments} == {
        "pl"
    }


@pytest.mark.parametrize(
    ("name", "sound", "broken", "message"),
    [
        ("json", 'Haus",', "Haus,", "line 2: not valid JSON"),
        ("json", 'Haus",', 'Haus"', "line 3: not valid JSON: expecting ','"),
        ("android", "schönes", "&", "line 3: not well-formed XML"),
        ("strings", 'Haus";', 'Haus"', 'line 2: expected "key" = "text";'),
        ("properties", "schönes", r"C:\users", r"line 2: \u needs four"),
        ("yaml", "- !!str Eins", "- 'Eins", "not valid YAML"),
        ("fluent", "schönes", "{", "line 1: not valid Fluent"),
        ("srt", "12,100 -->", "12,100 ->", "line 10: this belongs to no cue"),
    ],
)
def test_a_broken_place_is_named_and_the_rest_is_read(name, sound, broken, message):
    sample = SAMPLES[name]
    document = sample.read(sample.text.replace(sound, broken))
    assert message in document.describe(document.problems[0])
    assert len(texts(document).items() & sample.texts.items()) >= len(sample.texts) // 2


def test_fluent_with_old_mac_line_ends_is_not_taken_for_one_text():
    with pytest.raises(FormatError, match="CR alone"):
        read("a.ftl", "a = x\rb = y\r", "a = A\nb = B\n")


def test_a_broken_source_is_an_error_and_makes_no_key_stale():
    document = read("de.yml", "a: x\nb: y\n", "a: A\n  - :\nb: B\n")
    assert "its source, de.yml: line 2" in document.describe(document.problems[0])
    assert not document.notes


@pytest.mark.parametrize("name", ["de.json", "de.yml"])
def test_deep_nesting_is_refused(name):
    with pytest.raises(FormatError, match="nested deeper than the limit"):
        read(name, "[" * 200 + "]" * 200, "{}")


def test_real_files_have_the_texts_that_other_parsers_find(shared, tmp_path):
    jobs = shared / "formats/jobs"
    rows = [line.split("\t") for line in (jobs / "SOURCES.tsv").read_text().splitlines()]
    kinds = {"vtt": "webvtt"}
    rows = [row for row in rows if kinds.get(kind := row[0].split("/")[0], kind) in ORACLES]
    assert len(rows) > 40
    for name, _, _, _, _, _, source_lang, target_lang, count, *_ in rows:
        opened = open_file(jobs / name)
        document = opened.document
        copy = save_file(opened, document, tmp_path / "copy", backup=False)
        assert copy.path.read_bytes() == opened.path.read_bytes(), name
        assert (document.source_lang, document.target_lang) == (source_lang, target_lang), name
        assert not document.problems, name
        kind = kinds.get(name.split("/")[0], name.split("/")[0])
        present = [each for each in document.segments if each.skip_reason != "missing"]
        ours = [each.pair.target.replace("\ufffc", "") for each in present]
        if "/fr/" in name or "/zh-CN/" in name:  # SubViewer's times; both languages in each cue.
            assert sum(len(text.split("\n\n")) for text in ours) == int(count), name
            continue
        theirs = [
            value
            for key, value in ORACLES[kind](document.text).items()
            if is_text(kind, key, value)
        ]
        if kind in ("srt", "webvtt"):
            ours = [cue for text in ours for cue in text.split("\n\n")]
        if kind == "fluent":  # The other parser resolves the placeables.
            ours, theirs = (
                [text if "{" not in text else "{" for text in each] for each in (ours, theirs)
            )
        assert sorted(ours) == sorted(theirs), name


def is_text(kind, key, value):
    fields = {"chrome": "message", "xcstrings": "value"}
    if kind in fields:
        return key[-1] == fields[kind] and "en" not in key
    is_about_texts = kind in ("arb", "stringsdict") and ("@" in key[0] or "TypeKey" in key[-1])
    return (
        isinstance(value, str) and not is_about_texts and not (kind == "yaml" and value[:1] == ":")
    )
