import pytest

from apeqe_core.formats import EditError, read_document
from apeqe_core.spans import OBJECT, Edit, Span, apply_edits
from tests.formats.samples import (
    MQ,
    PHRASE,
    SDL,
    confirmed,
    fixed,
    read_sample,
    reasons,
    rewritten,
    texts,
    unit,
    xliff,
    xliff2,
)


def read(text):
    return read_document(text, "file.xlf")


def targets(document):
    return [segment.pair.target.replace(OBJECT, "_") for segment in document.segments]


def trados(definition):
    marks = '<mrk mtype="seg" mid="7">Text</mrk>'
    return xliff(
        f'<trans-unit id="u"><source>Text</source><seg-source>{marks}</seg-source><target>{marks}'
        f'</target><sdl:seg-defs><sdl:seg id="7"{definition}/></sdl:seg-defs></trans-unit>',
        SDL,
    )


def with_state(attributes):
    return xliff(unit("Text")).replace("<target>", f"<target{attributes}>")


def memoq(attributes):
    return xliff(unit("Text", attributes=attributes), MQ)


def phrase(attributes):
    return xliff(unit("Text", attributes=attributes), PHRASE)


def version2(attributes):
    segment = f"<segment{attributes}><source>A</source><target>B</target></segment>"
    return xliff2(f'<unit id="1">{segment}</unit>')


def test_inline_codes_entities_cdata_and_annotations_become_plain_text():
    document = read_sample("a.xlf")
    assert targets(document) == [
        "Auf _Spa_ren_ _.",
        '"A & B"\nfür ]]x> \nx\ndie',
        "a<b>A & ]]x> ]\n</b>b>",
        *[""] * 4,
        "Ein Wort _",
    ]
    assert [each.id for each in document.segments] == ["1", "2", "3", "4", "5", "6#1", "6#2", "7"]
    tags = document.segments[0].pair.target_tags
    assert [(tag.key, tag.is_word) for tag in tags] == [
        ("g:1", False),
        ("x:3", True),
        ("/g:1", False),
        ("x:2", True),
    ]
    assert tags[3].label == "{a}"


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        (
            'auf <g id="1">Sparen</g><x id="2"/>.',
            "Sparen",
            "Speichern",
            'auf <g id="1">Speichern</g><x id="2"/>.',
        ),
        ('Spa<x id="3"/>ren', f"Spa{OBJECT}ren", "Speichern", 'Speichern<x id="3"/>'),
        ('Spa<x id="3"/>ren', f"Spa{OBJECT}ren", f"Spe{OBJECT}ichern", 'Spe<x id="3"/>ichern'),
        (
            '<ph id="1">{file}</ph> auf die Fahrt',
            "die Fahrt",
            "das Laufwerk",
            '<ph id="1">{file}</ph> auf das Laufwerk',
        ),
        (
            "&quot;A &amp; B&quot; f&#252;r die Fahrt",
            "Fahrt",
            "R&D-Laufwerk",
            "&quot;A &amp; B&quot; f&#252;r die R&amp;D-Laufwerk",
        ),
        (
            "<![CDATA[<b>A & B</b> Fahrt]]>",
            "Fahrt",
            "R&D-Laufwerk",
            "<![CDATA[<b>A & B</b> R&D-Laufwerk]]>",
        ),
        ("<![CDATA[a]]>", "a", "]]>", "<![CDATA[]]]]>&gt;<![CDATA[]]>"),
        ("a]]x>b", "x", "", "a]]&gt;b"),
        ("T&#252;r", "Tür", "Türen", "T&#252;ren"),
    ],
)
def test_a_fix_changes_its_word_and_nothing_else(before, old, new, after):
    assert fixed(xliff(unit(before)), old, new) == xliff(unit(after))


def test_a_fix_cannot_add_a_tag():
    with pytest.raises(EditError, match="add or remove a tag"):
        fixed(xliff(unit("Wort")), "Wort", OBJECT)


def test_a_span_covers_its_entities_whole():
    document = read(xliff(unit("die T&#252;r da")))
    assert document.file_span(document.segments[0], Span(4, 7)).of(document.text) == "T&#252;r"


def test_a_fix_keeps_the_state_and_confirming_keeps_the_qualifier():
    text = with_state(' state="needs-review-translation" state-qualifier="mt-suggestion"')
    assert fixed(text, "Text", "Wort") == text.replace(">Text<", ">Wort<")
    assert confirmed(text, True) == text.replace("needs-review-translation", "translated")


def test_units_with_one_id_are_kept_apart():
    second = '</body></file><file source-language="en" target-language="fr"><body>'
    text = xliff(unit("Haus") + unit("Haus") + second + unit("Haus"))
    document = read(text)
    assert [each.id for each in document.segments] == ["1", "1~2", "2/1"]
    assert [each.pair.target_lang for each in document.segments] == ["de", "de", "fr"]
    assert targets(document.with_fixes({"2/1": [Edit(0, 4, "Toit")]})) == ["Haus", "Haus", "Toit"]


def test_translate_is_inherited_until_it_is_set_again():
    inner = unit("a") + unit("b", attributes=' translate="yes"') + f"<group>{unit('c')}</group>"
    document = read(xliff(f'<group translate="no"><group/>{inner}</group>{unit("d")}'))
    assert reasons(document) == ["untranslatable", None, "untranslatable", None]
    assert not document.segments[0].is_checked(include_all=True)


def test_an_alternative_or_a_comment_is_not_the_translation():
    alternative = "<alt-trans><target>Vorschlag</target></alt-trans>"
    text = xliff(
        f'<!-- {unit("alt")} --><trans-unit id="1"><source>A</source>{alternative}</trans-unit>'
    )
    assert texts(read(text)) == [("A", "")]


def test_elements_may_have_a_prefix():
    text = (
        '<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:1.2" version="1.2"><x:file><x:body>'
        '<x:trans-unit id="1"><x:source>A<x:x id="1"/></x:source>{}</x:trans-unit>'
        "</x:body></x:file></x:xliff>"
    )
    assert rewritten(text.format(""), "B") == text.format("<x:target>B</x:target>")


@pytest.mark.parametrize(
    ("text", "reason", "done"),
    [
        (with_state(""), None, False),
        (with_state(' state="translated"'), None, True),
        (with_state(' state="final"'), "signed-off", True),
        (xliff(unit("Text", attributes=" approved='yes'")), "signed-off", True),
        (version2(' state="translated"'), None, True),
        (version2(' state="reviewed"'), "signed-off", True),
        (trados(' conf="RejectedTranslation"'), None, False),
        (trados(' conf="Translated"'), None, True),
        (trados(' conf="ApprovedTranslation"'), "signed-off", True),
        (trados(' conf="Draft" locked="true"'), "locked", False),
        (memoq(' mq:status="ManuallyConfirmed"'), None, True),
        (memoq(' mq:status="Proofread"'), "signed-off", True),
        (memoq(' translate="no" mq:locked="locked"'), "locked", False),
        (phrase(' m:confirmed="1" m:locked="false"'), None, True),
        (phrase(' m:confirmed="0" m:locked="true"'), "locked", False),
    ],
)
def test_only_locks_and_a_reviewers_approval_keep_a_segment_from_being_checked(text, reason, done):
    (segment,) = read(text).segments
    assert (segment.skip_reason, segment.confirmed) == (reason, done)
    assert segment.locked == (reason == "locked")
    assert segment.is_checked(include_all=False) == (reason is None)
    assert segment.is_checked(include_all=True)


@pytest.mark.parametrize(
    ("make", "start", "done", "reopened"),
    [
        (with_state, "", ' state="translated"', ' state="needs-review-translation"'),
        (version2, ' subState="a:b"', ' state="translated"', ' state="initial"'),
        (trados, "", ' conf="Translated"', ' conf="Draft"'),
        (
            memoq,
            ' mq:status="PreTranslated"',
            ' mq:status="ManuallyConfirmed"',
            ' mq:status="PartiallyEdited"',
        ),
        (phrase, ' m:confirmed="0"', ' m:confirmed="2"', ' m:confirmed="0"'),
    ],
)
def test_each_dialect_confirms_in_its_own_way(make, start, done, reopened):
    assert confirmed(make(start), True) == make(done)
    assert confirmed(make(done), True) == make(done)
    assert confirmed(make(done), False) == make(reopened)


def test_reopening_takes_back_an_approval():
    text = confirmed(xliff(unit("Text", attributes=' approved="yes"')), False)
    assert reasons(read(text)) == [None]


def test_trados_segments_have_their_numbers_and_no_deleted_text():
    document = read_sample("a.sdlxliff")
    assert document.format == "trados"
    assert [each.id for each in document.segments] == ["1", "2", "3"]
    assert targets(document) == ["_Eins_.", "", ""]
    offset = document.text.index('<mrk mtype="seg" mid="2"/>') + 3
    assert document.index_at(offset) == 1


def test_a_split_trados_segment_finds_its_status():
    text = trados(' conf="Translated"').replace('mid="7"', 'mid="7_x0020_a"')
    assert read(text.replace('id="7"', 'id="7 a"')).segments[0].confirmed


def test_memoq_codes_are_matched_by_content():
    code = '<ph id="{}">&lt;{}/&gt;</ph>'.format
    text = xliff(unit(f"{code(1, 'b')}x{code(2, 'a')}", f"{code(1, 'a')}y{code(2, 'b')}"), MQ)
    pair = read(text).segments[0].pair
    assert pair.source_tags == pair.target_tags[::-1]


def test_phrase_writes_its_tags_as_text():
    document = read_sample("a.mxliff")
    assert targets(document) == ["_Fett_ und _ mehr"]
    assert [tag.label for tag in document.segments[0].pair.target_tags] == ["{1>", "<1}", "{2}"]
    with pytest.raises(EditError, match="would not read back"):
        document.rewrite(document.segments[0], "typed {7}")


def test_version_2_has_segments_code_points_and_invisible_annotations():
    document = read_sample("a.xlf2")
    assert [each.id for each in document.segments] == ["1#a", "1#2"]
    assert targets(document) == ["_Ei\x1bns_ da", ""]
    assert [tag.key for tag in document.segments[1].pair.source_tags] == ["g:3", "/g:3"]


def test_version_2_annotations_protect_text_within_and_across_segments():
    parts = [
        'A <sm id="1" translate="no"/>B<em startRef="1"/> C<sm id="2" translate="no"/>',
        'D<em startRef="2"/>',
        "E",
    ]
    segments = "".join(
        f"<segment><source>{p}</source><target>{p}</target></segment>" for p in parts
    )
    document = read(xliff2(f'<unit id="1">{segments}</unit>'))
    assert targets(document)[0] == "A _ C"
    assert reasons(document) == [None, "untranslatable", None]


def test_a_missing_target_is_made_with_its_status_in_one_step():
    text = xliff('<trans-unit id="1">\n  <source>A</source>{}\n</trans-unit>')
    document = read(text.format(""))
    edits = document.rewrite(document.segments[0], "B & C", confirmed=True)
    made = '\n  <target state="translated">B &amp; C</target>'
    assert apply_edits(document.text, edits) == text.format(made)


def test_a_missing_segmented_target_mirrors_the_source():
    made = '<target><g id="1"><mrk mtype="seg" mid="1"></mrk></g>'
    made += ' <mrk mtype="seg" mid="2">Zwei</mrk></target>'
    assert f"</seg-source>{made}" in rewritten(read_sample("a.xlf").text, "Zwei", index=6)


def test_typing_changes_only_the_words_that_differ():
    text = xliff(unit("Eins f&#252;r &quot;zwei&quot; drei"))
    expected = xliff(unit("Vier f&#252;r &quot;zwei&quot; mal"))
    assert rewritten(text, 'Vier für "zwei" mal') == expected


def test_tags_can_be_moved_and_copied_from_the_source_but_not_torn():
    source = '<g id="1">Save</g> <x id="2"/>'
    document = read(xliff(unit('<g id="1">Jetzt</g> sichern', source)))
    segment = document.segments[0]
    opening, closing, alone = segment.pair.source_tags
    edits = document.rewrite(
        segment, "_ Jetzt _sichern_".replace("_", OBJECT), [alone, opening, closing]
    )
    assert document.edited(edits).text == xliff(
        unit('<x id="2"/> Jetzt <g id="1">sichern</g>', source)
    )
    with pytest.raises(EditError, match="closing tag"):
        document.rewrite(segment, f"{OBJECT}Jetzt", [opening])
    with pytest.raises(EditError, match="neither in the source nor"):
        document.rewrite(segment, f"{OBJECT}Jetzt")


@pytest.mark.parametrize(
    "broken",
    [
        unit(half)
        for half in (
            "a <",
            "a <g",
            'a <g id="1',
            '<g id="1">a',
            "a</g>",
            "a & b",
            "&nbsp;",
            "<!-- a",
            "<![CDATA[a",
            "\x01",
            "\ud800",
        )
    ]
    + [
        unit("a").removesuffix("</trans-unit>"),
        unit("a").removesuffix(">"),
        '<trans-unit id="2"/>',
    ],
    ids=ascii,
)
def test_a_half_typed_unit_costs_only_itself(broken):
    document = read(xliff(f"{unit('Eins', unit_id='a')}\n{broken}\n{unit('Drei', unit_id='c')}"))
    assert [(each.id, each.pair.target) for each in document.segments] == [
        ("a", "Eins"),
        ("c", "Drei"),
    ]
    (problem,) = document.problems
    assert document.describe(problem).startswith("file.xlf: line 5: ")


def test_a_file_that_breaks_off_between_units_is_reported():
    document = read(xliff(unit("Eins")).partition("</body>")[0])
    assert targets(document) == ["Eins"]
    assert "breaks off" in document.problems[0].message


def test_a_comment_in_a_code_is_no_part_of_its_label():
    code = '<ph id="1"><!-- <![CDATA[ --><![CDATA[<b>]]><sub t="a>b">alt</sub></ph>'
    assert read(xliff(unit(code))).segments[0].pair.target_tags[0].label == "<b>alt"


@pytest.mark.parametrize("source", ["<source/>", '<source><x id="1"/> </source>'])
def test_the_structure_of_a_trados_job_is_no_segment(source):
    assert not read(xliff(f'<trans-unit id="1" translate="no">{source}</trans-unit>', SDL)).segments
