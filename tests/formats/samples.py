"""One small file for each format, with as many of its oddities as fit, and ways to make more."""

from apeqe_core.formats import read_document
from apeqe_core.spans import Edit, apply_edits

SDL = ' xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"'
MQ = ' xmlns:mq="MQXliff"'
PHRASE = ' xmlns:m="http://www.memsource.com/mxlf/2.0" m:level="2"'


def po(entries, charset="UTF-8", language="de", rule="nplurals=2; plural=(n != 1);"):
    return (
        'msgid ""\nmsgstr ""\n'
        '"Project-Id-Version: sample\\n"\n"PO-Revision-Date: 2024-01-01 00:00+0000\\n"\n'
        '"Last-Translator: A <a@example.org>\\n"\n"Language-Team: none\\n"\n'
        f'"Language: {language}\\n"\n"MIME-Version: 1.0\\n"\n'
        f'"Content-Type: text/plain; charset={charset}\\n"\n'
        f'"Content-Transfer-Encoding: 8bit\\n"\n"Plural-Forms: {rule}\\n"\n\n{entries}'
    )


def xliff(units, namespaces=""):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"{namespaces}>\n'
        '<file original="a" datatype="plaintext" source-language="en" target-language="de">'
        f"<body>\n{units}\n</body></file>\n</xliff>\n"
    )


def unit(target, source="Source", attributes="", unit_id="1"):
    return (
        f'<trans-unit id="{unit_id}"{attributes}><source>{source}</source>'
        f"<target>{target}</target></trans-unit>"
    )


def trados(target, attributes="", source="Source", children=""):
    return (
        f'<trans-unit id="u"><source>{source}</source><seg-source><mrk mtype="seg" mid="1">{source}'
        f'</mrk></seg-source><target><mrk mtype="seg" mid="1">{target}</mrk></target><sdl:seg-defs>'
        f'<sdl:seg id="1" {attributes}>{children}</sdl:seg></sdl:seg-defs></trans-unit>'
    )


def xliff2(units):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.1" srcLang="en"'
        f' trgLang="de">\n<file id="f">\n{units}\n</file>\n</xliff>\n'
    )


def tmx(units, source="en-US"):
    return (
        '<?xml version="1.0"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n'
        f'<tmx version="1.4"><header srclang="{source}"/><body>\n{units}\n</body></tmx>\n'
    )


def tu(**texts):
    variants = (
        f'<tuv xml:lang="{language.replace("_", "-")}"><seg>{text}</seg></tuv>'
        for language, text in texts.items()
    )
    return f"<tu>{''.join(variants)}</tu>"


def qt(messages):
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n<TS version="2.1" language="de_DE">'
        f"\n<context><name>Window</name>\n{messages}\n</context>\n</TS>\n"
    )


SAMPLES = {
    "a.po": po(
        '#: main.c:1\nmsgctxt "menu"\nmsgid "Insert the \\"backup\\" drive."\nmsgstr ""\n'
        '"Legen Sie die \\"Sicherungs\\"-Fa"\n""\n"hrt\\tein."\n\n'
        '#, fuzzy, no-wrap\n#| msgid "old"\nmsgid "Doors"\n'
        'msgstr "T\\303\\274ren \\x21 1 \\41 7"\n\n'
        '#, fuzzy\n#~ msgid "Gone"\n#~ msgstr "Weg"\n\n'
        'msgid "One file"\r\nmsgid_plural "Many files"\r\n'
        'msgstr[0] "Eine 😋 Datei"\r\nmsgstr[1] "Viele \ufffc Dateien"\r\n\r\n'
        'msgid "Not yet"\nmsgstr ""'
    ),
    "a.xlf": xliff(
        unit(
            'Auf <g id="1">Spa<x id="3"/>ren</g> <ph id="2">{a}</ph>.',
            '<g id="1">Save</g><x id="4"/>',
        )
        + "\r\n<group>"
        + unit("&quot;A &amp; B&quot;\r\nf&#252;r ]]x> \rx\n<!-- c -->die", unit_id="2")
        + unit("a<![CDATA[<b>A & ]]x> ]\r\n</b>]]>b<![CDATA[>]]>", 'A<x id="1"/>', unit_id="3")
        + '</group><trans-unit id="4" approved="yes">\n  <source>New <g id="1">one</g></source>\n'
        '</trans-unit><trans-unit id="5"><source>Empty</source><target state="new" /></trans-unit>'
        '<trans-unit id="6"><source>A. B.</source><seg-source><g id="1"><mrk mtype="seg" mid="1">'
        'A.</mrk></g> <mrk mtype="seg" mid="2">B.</mrk></seg-source></trans-unit>'
        + unit('Ein <mrk mtype="term">Wort</mrk> <mrk mtype="protected">ACME</mrk>', unit_id="7")
    ),
    "a.sdlxliff": xliff(
        '<trans-unit id="u"><source>One. Two. Three.</source><seg-source><mrk mtype="seg" mid="1">'
        '<g id="4">One</g>.</mrk> <mrk mtype="seg" mid="2">Two<x id="5"/>.</mrk> '
        '<mrk mtype="seg" mid="3">Three.</mrk></seg-source><target><mrk mtype="seg" mid="1">'
        '<g id="4">Eins</g><mrk mtype="x-sdl-deleted">alt</mrk>.</mrk> <mrk mtype="seg" mid="2"/>'
        '</target><sdl:seg-defs><sdl:seg id="1" conf="Draft" origin="mt"/><sdl:seg id="2"/>'
        '<sdl:seg id="3"/></sdl:seg-defs></trans-unit>',
        SDL,
    ),
    "a.mqxliff": xliff(
        unit(
            '<bpt id="1" ctype="bold">{}</bpt>Fett<ept id="1">{}</ept> und mehr',
            '<ph id="1">&lt;br/&gt;</ph>Bold',
            ' mq:status="MachineTranslated"',
        ),
        MQ,
    ),
    "a.mxliff": xliff(
        unit("{1&gt;Fett&lt;1} und {2} mehr", "{1>Bold&lt;1} {3}", ' m:confirmed="0"'), PHRASE
    ),
    "a.xlf2": xliff2(
        '<unit id="1"><segment id="a" state="translated" subState="x:y"><source><pc id="1">One</pc>'
        '<ph id="2"/></source><target order="3"><pc id="1">Ei<cp hex="001B"/>ns</pc> <sm id="m"/>'
        'da<em startRef="m"/></target></segment><ignorable><source> </source></ignorable>\n'
        '<segment><source><sc id="3"/>Two<ec startRef="3"/></source></segment></unit>'
    ),
    "a.tmx": tmx(
        tu(
            en_US='<bpt i="1" x="1">&lt;b></bpt>A<ept i="1">&lt;/b></ept>',
            de_DE="<hi>Ein</hi> Wort",
        )
        + tu(en_US="Alone")
    ),
    "a.ts": qt(
        '<message><source>&amp;Open</source><translation>Ö&amp;ffnen<byte value="x9"/>!'
        '</translation></message>\n<message numerus="yes"><source>%n file(s)</source>'
        '<translation type="unfinished">\n<numerusform>%n Datei</numerusform>\n<numerusform/>\n'
        "</translation></message>\n<message><source>None</source></message>"
    ),
    "a.csv": 'id,source,target,note\r\n1,Save,Sparen,x\r\n2,"A, b","Er sagt ""ja"",\r\nnein",\r\n'
    "3,Short\r\n4,Empty,,y",
    "a.tsv": 'Save the file\tSparen Sie die Datei\n"Hi," he said\t"Hallo", sagte er\nA; b\tA; c\n',
    "a.txt": "Erste Zeile\r\n\nDritte\u2028Zeile\n",
}
PLAIN_SOURCE = "First line\nSecond line\nThird line\n"


def read_sample(name, text=None):
    source = PLAIN_SOURCE if name == "a.txt" else None
    return read_document(SAMPLES[name] if text is None else text, name, source=source)


def texts(document):
    return [(segment.pair.source, segment.pair.target) for segment in document.segments]


def reasons(document):
    return [segment.skip_reason for segment in document.segments]


def replacing(segment, old, new):
    start = segment.pair.target.index(old)
    return Edit(start, start + len(old), new)


def fixed(text, old, new, name="file", index=0):
    """The file's text after a word of one target has been replaced."""
    document = read_document(text, name)
    segment = document.segments[index]
    return apply_edits(text, document.file_edits(segment, [replacing(segment, old, new)]))


def confirmed(text, value, index=0):
    document = read_document(text, "file")
    return apply_edits(text, document.set_confirmed(document.segments[index], value))


def rewritten(text, target, index=0, name="file"):
    document = read_document(text, name)
    return apply_edits(text, document.rewrite(document.segments[index], target))
