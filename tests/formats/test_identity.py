"""What a merge needs: a segment's identity, its exact status, and the way back to its bytes."""

import pytest

from apeqe_core.formats import EditError, Progress, read_document
from tests.formats.samples import (
    MQ,
    SAMPLES,
    SDL,
    po,
    qt,
    read_sample,
    replacing,
    tmx,
    trados,
    tu,
    unit,
    xliff,
    xliff2,
)


def in_context(name, comment, target):
    message = f"<source>Open</source><comment>{comment}</comment><translation>{target}"
    return f"</context><context><name>{name}</name><message>{message}</translation></message>"


def in_file(name, unit_id, target):
    return f'</body></file><file original="{name}"><body>{unit(target, unit_id=unit_id)}'


# Each entry differs from the first in one part of its name alone.
NAMES = [("a", "1", "eins"), ("b", "1", "zwei"), ("a", "2", "drei")]
FILES = {
    "po": (po, 'msgctxt "{}"\nmsgid "Open {}"\nmsgstr "{}"\n\n'.format),
    "qt": (qt, in_context),
    "xliff": (xliff, in_file),
    "xliff2": (
        xliff2,
        '<unit id="{}"><segment id="{}"><source>Open</source><target>{}</target></segment>'
        "</unit>".format,
    ),
    "tmx": (tmx, lambda a, b, de: tu(en_US="Open", de=de).replace("<tu>", f'<tu tuid="{a}{b}">')),
    "csv": ("String ID,source,target\n{}".format, "{},Open {},{}\n".format),
}


def by_target(text):
    return {each.pair.target: each.identity for each in read_document(text, "job").segments}


@pytest.mark.parametrize("kind", FILES)
def test_an_identity_outlasts_the_coming_going_and_moving_of_entries(kind):
    whole, entry = FILES[kind]
    before = by_target(whole("".join(entry(*each) for each in NAMES)))
    after = by_target(whole("".join(entry(*each) for each in [("c", "1", "neu"), *NAMES[:0:-1]])))
    assert len({*before.values(), after.pop("neu")}) == 4
    assert after == {target: before[target] for target in ("zwei", "drei")}
    assert not any("~" in identity for identity in before.values())


def test_one_of_several_alike_never_takes_over_the_identity_of_another():
    rows = ["Open,auf\n", "Open,offen\n", "Open,frei\n"]
    versions = [by_target("source,target\n" + "".join(rows[skip:])) for skip in range(3)]
    identities = [identity for version in versions for identity in version.values()]
    assert len(set(identities)) == 6
    assert {identity.partition("~")[0] for identity in identities} == {versions[2]["frei"]}


@pytest.mark.parametrize("name", SAMPLES)
def test_an_earlier_unit_text_gives_back_the_first_bytes(name):
    first = read_sample(name)
    for old in first.segments:
        status = None if old.confirmed is None else not old.confirmed
        edited = first.edited(first.rewrite(old, "Neu", (), status))
        segment = edited.by_identity(old.identity)
        assert segment.pair.target == "Neu"
        assert segment in edited.siblings(segment)
        assert edited.edited(edited.restore_unit(segment, first.unit_text(old))).text == first.text


@pytest.mark.parametrize("name", SAMPLES)
def test_an_edit_of_an_excerpt_gives_what_the_whole_file_would(name):
    def written(document, identity):
        segment = document.by_identity(identity)
        status = None if segment.confirmed is None else True
        document = document.edited(document.rewrite(segment, "Neu", (), status))
        segments = document.siblings(document.by_identity(identity))
        return [(s.id, s.pair, s.progress, document.unit_text(s)) for s in segments]

    whole = read_sample(name)
    for each in whole.segments:
        assert written(whole.excerpt(each), each.identity) == written(whole, each.identity)


def test_the_text_of_another_unit_is_not_put_back():
    document = read_sample("a.po")
    for other in (document.unit_text(document.segments[1]), 'msgid "half'):
        with pytest.raises(EditError, match="changed too much"):
            document.restore_unit(document.segments[0], other)


def standard(attributes):
    return xliff(unit("Ziel").replace("<target>", f"<target {attributes}>"))


def test_every_status_can_be_told_from_every_other():
    draft, rejected, confirmed, signed_off = Progress
    for make, statuses in [
        (
            lambda value: xliff(trados("Ziel", f'conf="{value}"'), SDL),
            {
                "Draft": draft,
                "RejectedTranslation": rejected,
                "RejectedSignOff": rejected,
                "Translated": confirmed,
                "ApprovedTranslation": signed_off,
                "ApprovedSignOff": signed_off,
            },
        ),
        (
            lambda value: xliff(unit("Ziel", attributes=f' mq:status="{value}"'), MQ),
            {"PreTranslated": draft, "PartiallyEdited": draft, "Rejected": rejected},
        ),
        (
            standard,
            {
                'state="new"': draft,
                'state="new" state-qualifier="rejected-spelling"': rejected,
                'state="signed-off"': signed_off,
                'state="final"': signed_off,
            },
        ),
    ]:
        segments = [read_document(make(value), "job").segments[0] for value in statuses]
        assert [segment.progress for segment in segments] == list(statuses.values())
        assert len({segment.marks for segment in segments}) == len(statuses)


@pytest.mark.parametrize("name", SAMPLES)
def test_fixes_can_take_the_confirmation_off(name):
    document = read_sample(name)
    ids = [segment.id for segment in document.segments if segment.pair.target]
    for segment_id in ids:
        if (segment := document.segment(segment_id)).confirmed is False:
            document = document.edited(document.set_confirmed(segment, True))
    fixes = {each: [replacing(document.segment(each), "", "Neu ")] for each in ids}
    kept, reopened = document.with_fixes(fixes), document.with_fixes(fixes, unconfirm=ids)
    assert [each.confirmed for each in kept.segments] == [e.confirmed for e in document.segments]
    assert document.segments[0].confirmed is not False
    assert not any(reopened.segment(each).confirmed for each in ids)
    assert [each.pair for each in kept.segments] == [each.pair for each in reopened.segments]
