import pytest

from apeqe_core.formats import read_document
from tests.formats.samples import MQ, PHRASE, SDL, trados, unit, xliff


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        (xliff(trados("B", 'origin="tm" percent="85"'), SDL), "85% match"),
        (xliff(trados("B", 'origin="tm" text-match="SourceAndTarget"'), SDL), "Context match"),
        (xliff(trados("B", 'origin="nmt"'), SDL), "Machine translation"),
        (xliff(trados("B", 'origin="interactive" percent="100"'), SDL), ""),
        (xliff(unit("B", attributes=' mq:percent="101"'), MQ), "Context match"),
        (xliff(unit("B", attributes=' mq:percent="NaN"'), MQ), ""),
        (xliff(unit("B", attributes=' m:trans-origin="tm" m:score="0.94"'), PHRASE), "94% match"),
        (
            xliff(unit("B").replace("<target", '<target state-qualifier="exact-match"')),
            "100% match",
        ),
    ],
)
def test_a_segment_says_where_its_tool_got_the_target(text, origin):
    assert read_document(text, "a.xlf").segments[0].origin == origin
