"""What a CAT tool wrote into a file stays true and valid after an edit."""

import pytest
from lxml import etree

from apeqe_core.formats import EditError, ReadOptions, open_file, read_document, save_file
from apeqe_core.spans import OBJECT
from tests.formats.samples import (
    MQ,
    PHRASE,
    SDL,
    confirmed,
    fixed,
    replacing,
    rewritten,
    texts,
    tmx,
    trados,
    tu,
    unit,
    xliff,
    xliff2,
)


def in_trados(*parts, **named):
    return xliff(trados(*parts, **named), SDL)


def in_memoq(target, attributes=' mq:status="PartiallyEdited"'):
    return xliff(unit(target, attributes=attributes), MQ)


def in_version2(target, source="Source", more=""):
    segment = f"<segment><source>{source}</source><target>{target}</target></segment>"
    return xliff2(f'<unit id="1">{segment}{more}</unit>')


@pytest.mark.parametrize(
    ("make", "deletion"),
    [
        (lambda t: in_trados(t, 'origin="interactive"'), '<mrk mtype="x-sdl-deleted">40</mrk>'),
        (
            lambda t: in_trados(t, 'origin="interactive"'),
            '<mrk mtype="x-sdl-feedback-deleted" sdl:revid="1">4<x id="1"/>0</mrk>',
        ),
        (in_memoq, '<mrk mtype="x-mq-tc" mq:tctype="del">40</mrk>'),
        (lambda t: xliff(unit(t)), '<mrk mtype="x-deleted">40</mrk>'),
        (in_version2, '<mrk id="m" type="tc:deletion">40</mrk>'),
        (in_version2, '<sm id="m" type="tc:del"/>40<em startRef="m"/>'),
    ],
)
def test_deleted_text_is_neither_read_nor_touched(make, deletion):
    text = make(f"Nach {deletion}30 Tagen")
    assert texts(read_document(text, "job")) == [("Source", "Nach 30 Tagen")]
    assert fixed(text, "30", "20") == make(f"Nach {deletion}20 Tagen")
    assert rewritten(text, "") == make(deletion)


@pytest.mark.parametrize("kind", ["added", "feedback-added", "feedback-comment", "comment"])
def test_a_reviewers_other_marks_are_read_and_kept(kind):
    text = in_trados(f'Nach <mrk mtype="x-sdl-{kind}">30</mrk>', 'origin="interactive"')
    assert fixed(text, "30", "20") == text.replace(">30<", ">20<")


MATCH = 'origin="tm" origin-system="A &amp; B" percent="100" text-match="SourceAndTarget"'
EDITED = 'origin="interactive" percent="100" text-match="SourceAndTarget"'
EARLIER = '<sdl:prev-origin origin="mt"/>'
REPETITION, VALUE = '<sdl:rep id="r"/>', '<sdl:value key="k">v</sdl:value>'


def with_qualifier(target, qualifier):
    return xliff(unit(target)).replace("<target>", f'<target state="translated"{qualifier}>')


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            in_trados("Alt", MATCH).replace("></sdl:seg>", "/>"),
            in_trados("Neu", EDITED, children=f"<sdl:prev-origin {MATCH}/>"),
        ),
        (
            in_trados("Alt", MATCH, children=REPETITION + VALUE),
            in_trados("Neu", EDITED, children=f"{REPETITION}<sdl:prev-origin {MATCH}/>{VALUE}"),
        ),
        (
            in_trados("Alt", MATCH, children=EARLIER),
            in_trados(
                "Neu", EDITED, children=f"<sdl:prev-origin {MATCH}>{EARLIER}</sdl:prev-origin>"
            ),
        ),
        (in_trados("Alt", EDITED), in_trados("Neu", EDITED)),
        (in_trados("", 'a="b"'), in_trados("Neu", 'a="b" conf="Draft" origin="interactive"')),
        (in_memoq("Alt", ' mq:status="PreTranslated"'), in_memoq("Neu")),
        (
            xliff(unit("Alt", attributes=' m:level-edited="false"'), PHRASE),
            xliff(unit("Neu", attributes=' m:level-edited="true"'), PHRASE),
        ),
        (with_qualifier("Alt", ' state-qualifier="exact-match"'), with_qualifier("Neu", "")),
        (with_qualifier("Alt", ' state-qualifier="leveraged-tm"'), with_qualifier("Neu", "")),
    ],
    ids=lambda _: "",
)
def test_a_changed_match_is_marked_as_its_tool_marks_an_edit(before, after):
    old = texts(read_document(before, "job"))[0][1]
    assert fixed(before, old, "Neu") == rewritten(before, "Neu") == after
    assert rewritten(before, old) == before
    document = read_document(before, "job")
    at_once = document.edited(document.rewrite(document.segments[0], "Neu", confirmed=True))
    assert at_once.text == confirmed(after, True)


def test_confirming_takes_back_a_rejection():
    text = xliff(unit("Text")).replace("<target>", '<target state-qualifier="rejected-length">')
    assert confirmed(text, True) == with_qualifier("Text", "")


def test_a_first_target_in_version_2_brings_its_language_and_its_sources_spacing():
    segment = '<segment><source xml:lang="en" xml:space="preserve">A</source></segment>'
    text = xliff2(f'<unit id="1">{segment}</unit><unit id="2">{segment}</unit>')
    text = text.replace(' trgLang="de"', "")
    with pytest.raises(EditError, match="--target-lang"):
        rewritten(text, "B")
    document = read_document(text, "job", ReadOptions(target_lang="pt_BR"))
    for index in range(2):
        document = document.edited(document.rewrite(document.segments[index], "B"))
    root = etree.fromstring(document.text)
    assert root.get("trgLang") == "pt-BR"
    assert [dict(each.attrib) for each in root.iter("{*}target")] == 2 * [
        {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
    ]


@pytest.mark.parametrize(
    "make",
    [
        lambda target: in_trados(target, 'origin="interactive"'),
        lambda target: xliff(unit(target)),
        lambda target: tmx(tu(en_US="Source", de=target)),
    ],
)
def test_references_to_control_codes_are_read_kept_and_written(tmp_path, make):
    path = tmp_path / "job"
    path.write_text(make("E&#x1E;Mail&#11;alt"), encoding="utf-8")
    opened = open_file(path)
    segment = opened.document.segments[0]
    assert segment.pair.target == "E\x1eMail\x0balt"
    fix = replacing(segment, "alt", "n\x1feu")
    save_file(opened, opened.document.with_fixes({segment.id: [fix]}))
    assert path.read_text(encoding="utf-8") == make("E&#x1E;Mail&#11;n&#x1F;eu")


def segmented(source, target):
    source, target = (
        each.replace("[", '<mrk mtype="seg" mid="1">').replace("]", "</mrk>")
        for each in (source, target)
    )
    parts = f"<source/><seg-source>{source}</seg-source><target>{target}</target>"
    return xliff(f'<trans-unit id="1">{parts}</trans-unit>')


@pytest.mark.parametrize(
    "text",
    [
        segmented('[<x id="1"/>Source]', '<x id="1"/>[Ziel]'),
        segmented('[<g id="1">Source</g>]', '<g id="1">[Ziel]</g>'),
        segmented('[Source]<x id="1"/>', '[Ziel<x id="1"/>]'),
        in_version2(
            "Ziel",
            'Source<ph id="1"/>',
            '<ignorable><source> </source><target><ph id="1"/> </target></ignorable>',
        ),
    ],
    ids=["alone", "pair", "in the source", "version 2"],
)
def test_a_tag_just_outside_its_segment_is_neither_missing_nor_on_offer(text):
    assert texts(read_document(text, "job")) == [("Source", "Ziel")]
    assert rewritten(text, "Neu") == text.replace("Ziel", "Neu")


def test_a_real_tag_outside_its_segment_is_not_in_the_source(shared):
    document = open_file(shared / "formats/sdlxliff/okapi__TS09-12-Test01.sdlxliff").document
    assert document.segment("7").pair.source.startswith("Allow enough")
    assert any(OBJECT in segment.pair.source for segment in document.segments)
