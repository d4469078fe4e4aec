"""Real files from other tools: read as translate-toolkit reads them, and written back intact.

Where the toolkit's idea of a segment is not ours, the difference is stated where it is allowed for.
"""

import html
import re
import subprocess
from itertools import groupby

import pytest
from translate.storage import po, tmx, ts2, xliff, xliff2

from apeqe_core.formats import UnknownFormatError, open_file, save_file
from apeqe_core.spans import OBJECT, Edit

FOLDERS = ["large", "mqxliff", "mxliff", "po", "qt-ts", "sdlxliff", "tmx", "xliff12", "xliff2"]
TAG = re.compile('<(?:[^>"]|"[^"]*")*>')
EDIT_MARKS = re.compile(
    rb' (?:origin|origin-system|mq:status|m:level-edited|state-qualifier)="[^"]*"| conf="Draft"'
    rb"|</?sdl:prev-origin[^>]*>|</sdl:seg>|/(?=>)"
)
"""What the tools' marks of an edited segment change."""


@pytest.fixture(params=FOLDERS)
def files(request, shared):
    paths = sorted((shared / "formats" / request.param).iterdir())
    assert paths
    return [open_file(path) for path in paths]


def with_native_code(mapped):
    """The toolkit has no stand-in for a tag: it gives the native code inside one as text."""
    codes = [html.unescape(TAG.sub("", markup)) for markup in mapped.markup]
    stretches = mapped.text.split(OBJECT)
    return "".join(text + code for text, code in zip(stretches, [*codes, ""], strict=True))


def our_units(document):
    for start, group in groupby(document.segments, key=lambda segment: segment.unit_start):
        layout = next(group).layout
        entries = layout.read(document.text[start : start + layout.unit_length])
        yield [(with_native_code(e.source), with_native_code(e.target)) for e in entries]


def spaced(text):
    """The toolkit collapses white space in XML unless `xml:space` says otherwise; we never do."""
    return " ".join((text or "").split())


def compare_po(opened):
    # The toolkit fails on UTF-16, on a header in ISO-8859-1, and on unquoted `domain` lines.
    text = re.sub(r"(?m)^domain .*$", "", opened.text)
    text = re.sub(r"charset=[\w-]+", "charset=UTF-8", text, count=1)
    units = [u for u in po.pofile(text.encode()).units if u.istranslatable()]
    theirs = []
    for unit in units:
        sources, targets = (getattr(x, "strings", [x]) for x in (unit.source, unit.target))
        for index, target in enumerate(targets):
            done = bool(target) and not unit.isfuzzy()
            theirs.append((str(sources[min(index, len(sources) - 1)]), str(target), done))
    return [(s.pair.source, s.pair.target, s.confirmed) for s in opened.document.segments], theirs


def compare_xliff1(opened):
    units = xliff.xlifffile.parsefile(str(opened.path)).units
    if opened.document.format == "trados":
        # Units without text are the structure between paragraphs. Trados does not show them.
        units = [unit for unit in units if spaced(unit.source) or has_segments(unit)]
    ours, theirs = [], []
    for segments, unit in zip(our_units(opened.document), units, strict=True):
        # The toolkit does not split a unit into its segments, and has the spaces between them.
        tidy = (lambda text: "".join(spaced(text).split())) if has_segments(unit) else spaced
        ours.append([tidy("".join(side)) for side in zip(*segments, strict=True)])
        theirs.append([tidy(unit.source), tidy(unit.target)])
    return ours, theirs


def has_segments(unit):
    return bool(unit.xmlelement.xpath('*[local-name()="seg-source"]//*[@mtype="seg"]'))


def compare_xliff2(opened):
    ours = [pair for unit in our_units(opened.document) for pair in unit]
    theirs = [(u.source, u.target) for u in xliff2.Xliff2File.parsefile(str(opened.path)).units]
    # The toolkit drops the control characters that `<cp>` stands for.
    return [
        [[spaced(re.sub("[\0-\b\x0e-\x1f]", "", text or "")) for text in pair] for pair in pairs]
        for pairs in (ours, theirs)
    ]


def compare_tmx(opened):
    document = opened.document

    def text(unit, language):
        for variant in unit.getlanguageNodes():
            if language.lower() in (value.lower() for value in variant.attrib.values()):
                return spaced(unit.getNodeText(variant))
        return ""

    # The toolkit's own source and target are the first two variants, whatever their languages.
    units = tmx.tmxfile.parsefile(str(opened.path)).units
    theirs = [[text(u, document.source_lang), text(u, document.target_lang)] for u in units]
    return [list(map(spaced, pair)) for (pair,) in our_units(document)], theirs


def compare_qt(opened):
    # The toolkit knows neither `<byte>` nor a version of the format other than 2.
    text = opened.text.replace('<byte value="79"/>', "O").replace('"4.5.1"', '"2.1"')
    ours = list(our_units(opened.document))
    theirs = [
        [
            (str(u.source or ""), str(text or ""))
            for text in getattr(u.target, "strings", [u.target])
        ]
        for u in ts2.tsfile.parsestring(text.encode()).units
        if not u.isobsolete()
    ]
    return ours, theirs


COMPARISONS = {
    "po": compare_po,
    "xliff-2": compare_xliff2,
    "tmx": compare_tmx,
    "qt": compare_qt,
}


def test_segments_agree_with_an_independent_reader(files):
    for opened in files:
        assert not opened.document.problems, opened.path
        ours, theirs = COMPARISONS.get(opened.document.format, compare_xliff1)(opened)
        assert ours and ours == theirs, opened.path


def test_a_fix_adds_its_own_bytes_and_no_others(files, tmp_path):
    for opened in files:
        filled = [each for each in opened.document.segments if each.pair.target.strip()]
        fixes = {}
        for segment in filled[:: len(filled) // 50 + 1]:
            middle = (len(segment.pair.target) + 1) // 2
            fixes[segment.id] = [Edit(middle, middle, "QzQ")]
        saved = save_file(opened, opened.document.with_fixes(fixes), tmp_path / opened.path.name)
        mark, data = "QzQ".encode(opened.encoding), saved.path.read_bytes()
        original = opened.path.read_bytes()
        assert data.count(mark) == original.count(mark) + len(fixes)
        before, after = (EDIT_MARKS.sub(b"", each.replace(mark, b"")) for each in (original, data))
        assert after == before, opened.path


@pytest.mark.parametrize("name", ["po/flex__de.po", "po/flex__da.po", "large/geany__de.po"])
def test_fixed_catalogues_pass_msgfmt(shared, tmp_path, name):
    opened = open_file(shared / "formats" / name)
    fixes = {
        segment.id: [Edit(*word.span(), 'ä "b" \\')]
        for segment in opened.document.segments[::5]
        if (word := re.search(r"(?<= )[a-z]+(?= )", segment.pair.target))
    }
    assert len(fixes) > 10
    saved = save_file(opened, opened.document.with_fixes(fixes), tmp_path / "fixed.po")
    result = subprocess.run(["msgfmt", "-c", "-o", "-", saved.path], capture_output=True)
    assert result.returncode == 0, result.stderr


def test_a_file_of_keys_has_nothing_to_check(shared):
    document = open_file(shared / "formats/xliff12/symfony__messages+intl-icu.de.xlf").document
    assert {segment.skip_reason for segment in document.segments} == {"key"}


def test_a_glossary_is_no_bilingual_file(shared):
    with pytest.raises(UnknownFormatError):
        open_file(shared / "formats/tbx/okapi__ibm_tbx.tbx")
