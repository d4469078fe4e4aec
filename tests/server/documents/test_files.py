"""Every format, half-typed files, and files that are not translations."""

from tests.server.texts import po, unit, xliff

WRONG = "Ein schönes 😋 Haus"
FILES = {
    "de.po": po(("A nice 😋 home", WRONG)),
    "de.xlf": xliff(unit("A nice 😋 home", WRONG)),
    "two.xliff": (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" '
        'trgLang="de"><file id="f"><unit id="u"><segment><source>A nice 😋 home</source>'
        f"<target>{WRONG}</target></segment></unit></file></xliff>"
    ),
    "app_de.ts": (
        '<!DOCTYPE TS><TS version="2.1" language="de"><context><name>Main</name><message>'
        f"<source>A nice 😋 home</source><translation>{WRONG}</translation></message>"
        "</context></TS>"
    ),
    "memory.tmx": (
        '<tmx version="1.4"><header srclang="en"/><body><tu><tuv xml:lang="en">'
        f'<seg>A nice 😋 home</seg></tuv><tuv xml:lang="de"><seg>{WRONG}</seg></tuv>'
        "</tu></body></tmx>"
    ),
    "job.csv": f'en,de\r\n"A nice 😋 home","{WRONG}"\r\n',
    "job.tsv": f"en\tde\nA nice 😋 home\t{WRONG}\n",
}
NOT_BILINGUAL = {
    "main.ts": "export const home: string = 'Haus';\n",
    "pom.xml": "<project><name>Haus</name></project>\n",
    "package.json": '{"name": "Haus"}\n',
    "sales.csv": "2019,12\n2020,14\n",
    "people.csv": "name,age,town\nAda,36,London\n",
    "notes.txt": "Das Haus\n",
    "empty.xml": "",
}


def test_every_format_is_underlined_and_fixed(client):
    for name, text in FILES.items():
        buffer = client.open(text, f"file:///{name}")
        assert buffer.underlined() == ["Haus"], name
        buffer.apply(buffer.actions("Haus")[0])
        assert buffer.text == text.replace("Haus", "Heim")
        assert buffer.underlined() == [], name


def test_files_that_are_not_bilingual_stay_quiet(client, script):
    for name, text in NOT_BILINGUAL.items():
        buffer = client.open(text, f"file:///{name}")
        buffer.status("notBilingual")
        buffer.close()
    client.sync()
    assert {message.get("method") for message in client.received} == {None, "apeqe/status"}
    assert script.events("load") == []


def test_half_a_tag_costs_only_its_own_segment(client, script):
    texts = ["Ein Haus", "Mitte", "Sparen"]
    sources = ["A home", "Middle", "Save"]
    units = "\n".join(unit(sources[n], text, f'id="{n}"') for n, text in enumerate(texts))
    buffer = client.open(xliff(units), "file:///de.xlf")
    buffer.status()
    buffer.replace("Mitte", 'Mitte <g id="')
    problem, *findings = buffer.diagnostics("unreadable")
    assert problem["code"] == "unreadable"
    assert problem["range"]["start"]["line"] == buffer.range("Mitte")["start"]["line"]
    assert [buffer.at(found["range"]) for found in findings] == ["Haus", "Sparen"]
    buffer.apply(buffer.actions("Sparen")[0])
    buffer.replace(' <g id="', "")
    assert buffer.underlined() == ["Haus"]
    assert script.scored() == [*texts, "Speichern"]


def test_an_unclosed_string_costs_only_its_own_entry(client):
    buffer = client.open(po(("A home", "Ein Haus"), ("Middle", "Mitte"), ("Save", "Sparen")))
    buffer.replace('Mitte"', "Mitte")
    problem, *findings = buffer.diagnostics("unreadable")
    assert problem["message"].startswith("Not checked: ")
    assert [buffer.at(found["range"]) for found in findings] == ["Haus", "Sparen"]


def test_a_refused_file_does_not_look_clean(client):
    text = '<!DOCTYPE xliff [<!ENTITY a "b">]>' + xliff(unit("A home", "Ein &a;"))
    (problem,) = client.open(text, "file:///de.xlf").diagnostics("unreadable")
    assert problem["message"].startswith("Not checked: de.xlf")


def test_a_trados_job_on_one_huge_line(client, script, shared):
    path = max((shared / "formats" / "large").glob("*.sdlxliff"), key=lambda p: p.stat().st_size)
    script.set("hold-load")
    client.notify("workspace/didChangeConfiguration", {"settings": {"apeqe": {"all": True}}})
    buffer = client.open(path.read_text(encoding="utf-8-sig"), "file:///job.sdlxliff")
    assert buffer.status("loading")["total"] > 100
    end = buffer.position(buffer.text.rindex("</mrk></target>"))
    buffer.change(({"start": end, "end": end}, " 987654"))
    assert "987654" in buffer.underlined("loading")[-3:]
