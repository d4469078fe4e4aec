"""Small packages, workbooks and Word tables, and other parsers' readings of them."""

import io
import zipfile
from xml.sax.saxutils import escape

import docx
import openpyxl
from docx.oxml.ns import qn

from apeqe_core.formats import open_file, save_file

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats-officedocument"
_SHEET = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
GUID = "1f0c5a52-7b1e-4c1d-9a3e-0d6f2b8c4e71"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo()
            member.filename = name  # On Windows, the constructor turns backslashes round.
            archive.writestr(member, content, method)
    return stream.getvalue()


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {member.orig_filename: archive.read(member) for member in archive.infolist()}


def stored(folder, name, data):
    (path := folder / name).write_bytes(data)
    return path


def changed_members(before, path):
    before, after = unzipped(io.BytesIO(before)), unzipped(path)
    assert list(after) == list(before)
    return [name for name in after if after[name] != before[name]]


def retype(path, index, target, tags=(), options=None):
    opened = open_file(path, options)
    document = opened.document
    edited = document.edited(document.rewrite(document.segments[index], target, tags))
    return save_file(opened, edited, backup=False).document


def _office_file(main, main_type, text, parts):
    """`parts` are by their name beside the main one, and each is its kind and its text."""
    folder, name = main.split("/")
    family = main_type.partition(".")[0]

    def relations(targets):
        listed = (
            f'<Relationship Id="r{number}" Type="{_OFFICE}/{kind}" Target="{target}"/>'
            for number, (target, kind) in enumerate(targets.items(), 1)
        )
        namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{namespace}">{"".join(listed)}</Relationships>'

    types = {main: main_type} | {f"{folder}/{n}": f"{family}.{k}" for n, (k, _) in parts.items()}
    overrides = (
        f'<Override PartName="/{n}" ContentType="{_TYPES}.{t}+xml"/>' for n, t in types.items()
    )
    members = {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/'
        'content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-'
        f'package.relationships+xml"/>{"".join(overrides)}</Types>',
        "_rels/.rels": relations({main: "officeDocument"}),
        main: text,
        f"{folder}/_rels/{name}.rels": relations({n: kind for n, (kind, _) in parts.items()}),
    }
    return zipped(members | {f"{folder}/{n}": content for n, (_, content) in parts.items()})


class Rich(str):
    """The XML of a shared string."""


class Raw(str):
    """A cell's XML, from its attributes on."""


def xlsx(sheets, after="", hidden=()):
    """Each sheet is rows of cells. Texts are shared, as Excel saves them. Style 1 is unlocked."""
    strings = {}

    def cell(reference, value):
        if isinstance(value, Raw):
            return f'<c r="{reference}" {value}</c>'
        if isinstance(value, int):
            return f'<c r="{reference}"><v>{value}</v></c>'
        xml = value if isinstance(value, Rich) else f'<t xml:space="preserve">{escape(value)}</t>'
        return f'<c r="{reference}" t="s"><v>{strings.setdefault(xml, len(strings))}</v></c>'

    def row(number, values):
        cells = (cell(f"{chr(65 + i)}{number}", v) for i, v in enumerate(values) if v is not None)
        return f'<row r="{number}">{"".join(cells)}</row>'

    parts, listed = {}, ""
    for number, (name, rows) in enumerate(sheets.items(), 1):
        data = "".join(row(*each) for each in enumerate(rows, 1))
        sheet = f"<worksheet {_SHEET}><sheetData>{data}</sheetData>{after}</worksheet>"
        parts[f"worksheets/sheet{number}.xml"] = "worksheet", sheet
        state = ' state="hidden"' * (name in hidden)
        listed += f'<sheet name="{name}" sheetId="{number}"{state} r:id="r{number}"/>'
    items = "".join(f"<si>{each}</si>" for each in strings)
    parts["sharedStrings.xml"] = "sharedStrings", f"<sst {_SHEET}>{items}</sst>"
    parts["styles.xml"] = (
        "styles",
        f"<styleSheet {_SHEET}><fonts><font/></fonts><fills><fill><patternFill/></fill></fills>"
        "<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/><xf>"
        '<protection locked="0"/></xf></cellXfs><cellStyles><cellStyle name="Normal" xfId="0"/>'
        "</cellStyles></styleSheet>",
    )
    book = f'<workbook {_SHEET} xmlns:r="{_OFFICE}"><sheets>{listed}</sheets></workbook>'
    return _office_file("xl/workbook.xml", "spreadsheetml.sheet.main", book, parts)


def excel_cells(path):
    """The value and the type of each filled cell, by openpyxl."""
    return {
        f"{sheet.title}!{cell.coordinate}": (cell.value, cell.data_type)
        for sheet in openpyxl.load_workbook(path)
        for row in sheet.iter_rows()
        for cell in row
        if cell.value not in (None, "")
    }


def run(text, style="", format="", element="t"):
    format = (style and f'<w:rStyle w:val="{style}"/>') + format
    written = f'<w:{element} xml:space="preserve">{escape(text)}</w:{element}>'
    return f"<w:r>{format and f'<w:rPr>{format}</w:rPr>'}{written}</w:r>"


def inserted(text, number=1):
    return f'<w:ins w:id="{number}" w:author="Kim">{run(text)}</w:ins>'


def deleted(text, number=2):
    return f'<w:del w:id="{number}" w:author="Kim">{run(text, element="delText")}</w:del>'


def word_row(*cells, properties=""):
    """A cell is its text, the XML of its runs, or the XML of all that it holds."""

    def cell(content):
        runs = content if content.startswith("<w:") or not content else run(content)
        is_whole = runs.startswith(("<w:p>", "<w:p/>", "<w:tcPr>", "<w:sdt>", "<w:tbl>"))
        return f"<w:tc>{runs if is_whole else f'<w:p>{runs}</w:p>'}</w:tc>"

    return f"<w:tr>{properties}{''.join(map(cell, cells))}</w:tr>"


def word(*tables, settings=""):
    grid = "<w:tblPr/><w:tblGrid>" + '<w:gridCol w:w="1200"/>' * 7 + "</w:tblGrid>"
    body = "".join(f"<w:tbl>{grid}{''.join(rows)}</w:tbl><w:p/>" for rows in tables)
    default = '<w:rPrDefault><w:rPr><w:lang w:val="en-US"/></w:rPr></w:rPrDefault>'
    styles = f"<w:styles {_WORD}><w:docDefaults>{default}</w:docDefaults></w:styles>"
    parts = {
        "settings.xml": ("settings", f"<w:settings {_WORD}>{settings}</w:settings>"),
        "styles.xml": ("styles", styles),
    }
    document = f"<w:document {_WORD}><w:body>{body}</w:body></w:document>"
    return _office_file("word/document.xml", "wordprocessingml.document.main", document, parts)


def trados_table(*pairs, settings=""):
    header = word_row("Segment ID", "Segment status", "Source segment", "Target segment")
    rows = (
        word_row(run(str(n), "SegmentID") + run(GUID, "TransUnitID"), "Draft (0%)", *pair)
        for n, pair in enumerate(pairs, 1)
    )
    return word([header, *rows], settings=settings)


def word_cells(path, without="del"):
    """The texts of each row by python-docx, once deletions or else insertions are taken out."""
    body = docx.Document(str(path)).element.body
    shown = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:softHyphen"): "\u00ad"}

    def paragraph(element):
        parts = element.xpath(f".//w:r[not(ancestor::w:{without})]/*")
        texts = (qn("w:t"), qn("w:delText"))
        text = "".join(p.text or "" if p.tag in texts else shown.get(p.tag, "") for p in parts)
        return text + ("" if element.xpath(f"w:pPr/w:rPr/w:{without}") else "\n")

    return [
        ["".join(map(paragraph, cell.iter(qn("w:p"))))[:-1] for cell in row.iter(qn("w:tc"))]
        for row in body.iter(qn("w:tr"))
    ]


def _tag(text, style="Tag"):
    return run(text, style)


_BOLD, _GERMAN = "<w:b/>", '<w:pPr><w:rPr><w:lang w:val="de-DE"/></w:rPr></w:pPr>'
_PROOF = '<w:proofErr w:type="spellStart"/>'
_TRADOS_ROWS = [
    (
        _tag("<2>") + run("Save") + _tag("</2><3/>") + run(" now."),
        f"<w:p>{_GERMAN}{run('Jetzt ')}{_tag('<')}{_PROOF}{_tag('2>')}"
        f"{run('spa', format=_BOLD)}{run('ren')}{_tag('</2><3/>')}{run('.')}</w:p>",
    ),
    (
        "Insert the drive.",
        f"<w:p>{_GERMAN}{run('Legen Sie ')}{deleted('die Fahrt')}{inserted('das Laufwerk')}"
        f"{run(' ein.')}</w:p><w:p>{inserted('Bitte', 3)}</w:p>",
    ),
    (
        "Two lines",
        f'<w:p>{_GERMAN}<w:bookmarkStart w:id="9" w:name="a"/><w:r><w:t>A &amp; B</w:t><w:tab/>'
        "<w:lastRenderedPageBreak/><w:t>C</w:t><w:br/></w:r></w:p><w:p/><w:p>"
        f'<w:hyperlink w:anchor="a">{run("Zeile")}</w:hyperlink><w:bookmarkEnd w:id="9"/></w:p>',
    ),
    (_tag("<4/>") + run("Empty"), f"<w:p>{_GERMAN}</w:p>"),
    ("Bare", "<w:p/>"),
]
_RICH = Rich(
    '<r><t xml:space="preserve">Jetzt </t></r><r><rPr><b/></rPr><t>sparen</t></r>'
    '<r><rPr><i/></rPr><t xml:space="preserve"> &amp; gehen</t></r>'
)
OFFICE_SAMPLES = {
    "job.xlsx": xlsx(
        {
            "Menu": [
                ["Release 4"],
                [],
                ["Key", "English", "German", "Max length", "Comment", "Count"],
                ["a", "Save", "Sparen", 12, "A button", Raw("><f>LEN(C4)</f><v>6</v>")],
                ["b", "Sparen", "Sparen"],
                ["c", "Save and go", _RICH],
                ["d", "Missing", None, 20],
                ["e", "Styled", Raw('s="1">')],
            ],
            "Help": [["Source", "Target"], ["One\nTwo", "Eins\nZwei 😋"], ["Last"]],
        }
    ),
    "trados.docx": trados_table(*_TRADOS_ROWS),
    "tracked.docx": trados_table(*_TRADOS_ROWS, settings="<w:trackRevisions/>"),
    "memoq.docx": word(
        [
            word_row("Manual.docx: do not change the ids"),
            word_row("ID", "Dutch (Netherlands)", "English (United Kingdom)", "Comment", "Status"),
            word_row(
                f"<w:p>{run('1')}</w:p><w:p>{run(GUID)}</w:p>",
                _tag("[1}", "mqInternal") + run("Klik [2]") + _tag("{2][3]", "mqInternal"),
                _tag("[1}", "mqInternal") + run("Click [2]") + _tag("{2][3]", "mqInternal"),
                "Check this",
                "Edited",
            ),
            word_row(f"2 {GUID}", "Vast", "Fixed", "", "Confirmed, locked"),
        ]
    ),
    "phrase.docx": word(
        [word_row("Source language", "cs"), word_row("Target language", "de-de")],
        [word_row("ID", "ICU", "#", "Source (cs)", "Target (de-de)", "", "Comment")],
        [word_row("aB3_dc1:0", "", "1", "{1>Pozor<1}{2}", "{1>Achtung<1}{2}", "MT", "Short")],
        [word_row("aB3_dc1:1", "", "2", "Ano", "", "", "")],
        [word_row("Job", "42")],
    ),
}
