import pytest

from apeqe_core.formats import read_document
from tests.rules.faults import flagged, mended, rules


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Click <b>Save</b>", "</b>Speichern<b> klicken", "tag-order"),
        ("<b>Go</b> <i>now</i>", "<b>Los <i>jetzt</b> gleich</i>", "tag-order"),
        ("<b>Go</b> <i>now</i>", "<i>Jetzt</i> <b>los</b>", ""),
        ("<b><i>Go</i></b>", "<i><b>Los</b></i>", ""),
        ("end</b> and <b>start", "Ende</b> und <b>Anfang", ""),
        ("<p>One<p>Two<br/></p>", "<p>Eins<p>Zwei</p>", ""),
        ("Click <b>Save</b>", "Speichern <b></b>klicken", "tag-empty"),
        ("File bugs", "Melde <em>Bugs</em>", "emphasis-added"),
        ('<a href="/terms">Terms</a>', '<a href="/term">AGB</a>', "attribute-changed"),
        ('<a href="/terms">Terms</a>', "<a href=“/terms”>AGB</a>", "attribute-changed"),
        ('<a href="/terms" id="x">Terms</a>', '<a id="x">AGB</a>', "attribute-changed"),
        ('<a href="/terms" title="Go">Terms</a>', "<a title='Los' href='/de/terms'>AGB</a>", ""),
        ("See [the guide](%s)", "Siehe [die Hilfe] (%s)", "markdown-link"),
        ("See [the guide](help)", "Siehe die Hilfe (help)", "markdown-link"),
        ("See [the guide](help)", "Siehe [die Anleitung](Hilfe)", "address-changed"),
        ('See [it](help "The help")', 'Siehe [dies](help "Die Hilfe")', ""),
        ("Do **not** go", "Geh ** nicht ** hin", "markdown-emphasis"),
        ("Run `ls` now", "Jetzt „ls“ starten", ""),
    ],
)
def test_markup(source, target, expected):
    assert rules(flagged(source, target)) == expected.split()


@pytest.mark.parametrize("target", ["[指南] (%s)", "[指南]（%s）", "【指南】（%s）"])
def test_a_link_is_closed_up_safely(target):
    assert mended(flagged("[the guide](%s)", target, "zh"), safe=True) == "[指南](%s)"


def xliff(source, target, version="1.2", attributes=""):
    texts = f"<source>{source}</source><target>{target}</target>"
    if version == "1.2":
        body = (
            '><file source-language="en" target-language="de"><body>'
            f'<trans-unit id="1" {attributes}>{texts}</trans-unit></body>'
        )
    else:
        body = (
            'srcLang="en" trgLang="de" xmlns:slr="urn:x"><file id="f">'
            f'<unit id="1" {attributes}><segment>{texts}</segment></unit>'
        )
    text = f'<xliff version="{version}" {body}</file></xliff>'
    return read_document(text, "a.xlf").segments[0].pair


@pytest.mark.parametrize(
    ("version", "opening", "closing"),
    [
        ("1.2", '<bx id="1" rid="7"/>', '<ex id="2" rid="7"/>'),
        ("1.2", '<bpt id="1">&lt;b></bpt>', '<ept id="1">&lt;/b></ept>'),
        ("1.2", '<ph id="1">&lt;b></ph>', '<ph id="2">&lt;/b></ph>'),
        ("1.2", '<x id="START_BOLD_TEXT"/>', '<x id="CLOSE_BOLD_TEXT"/>'),
        ("2.0", '<sc id="1"/>', '<ec startRef="1"/>'),
    ],
)
def test_inline_pairs(version, opening, closing):
    source = f"Click {opening}Save{closing}"
    assert rules(xliff(source, f"{opening}Speichern{closing} klicken", version)) == []
    assert rules(xliff(source, f"{closing}Speichern{opening} klicken", version)) == ["tag-order"]


@pytest.mark.parametrize(
    ("version", "attributes", "is_too_long"),
    [
        ("1.2", 'maxwidth="7" size-unit="char"', False),
        ("1.2", 'maxwidth="6" size-unit="char"', True),
        ("1.2", 'maxwidth="6"', True),
        ("1.2", 'maxwidth="6" size-unit="em"', False),
        ("1.2", 'maxbytes="7"', True),
        ("1.2", 'weblate-flags="c-format, max-length:6"', True),
        ("1.2", 'xmlns:mq="x" mq:maxlengthchars="-1"', False),
        ("2.0", 'slr:sizeRestriction="2,6"', True),
    ],
)
def test_length_limits(version, attributes, is_too_long):
    assert rules(xliff("Delete", "Löschen", version, attributes)) == ["too-long"] * is_too_long
