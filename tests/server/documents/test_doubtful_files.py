"""Texts that an editor hands over, and that must be left as they are."""

from tests.formats.samples import po, qt, unit, xliff

ENTRY = 'msgid "A nice home"\nmsgstr "Ein schönes Haus"\n'
TABLE = "en;de\nA nice home;Ein schönes Haus\n"


def test_a_wrongly_decoded_text_gets_no_fix_until_it_is_reopened(client, tmp_path):
    for name, text, right, wrong in [
        ("latin.po", po(ENTRY, "ISO-8859-1"), "ISO-8859-1", "utf-8"),
        ("excel.csv", TABLE, "windows-1252", "utf-8"),
        ("unicode.xlf", xliff(unit("Ein schönes Haus", "A nice home")), "UTF-8", "cp1252"),
        ("east.po", po(ENTRY.replace("ö", "ő"), "ISO-8859-2"), "ISO-8859-2", "cp1252"),
    ]:
        (path := tmp_path / name).write_bytes(text.encode(right))
        buffer = client.open(text.encode(right).decode(wrong, "replace"), path.as_uri())
        for _ in range(2):
            (problem,) = buffer.diagnostics("unreadable")
            assert (problem["code"], problem["data"]) == ("encoding", {"encoding": right})
            assert f"reopen it with the encoding {right}" in problem["message"]
            assert not buffer.at(problem["range"]).isascii()
            assert not buffer.actions("Haus")
            buffer.replace("Ein ", "Ein sehr ")
        buffer.set_text(text)
        assert buffer.underlined() == ["Haus"], name


def test_unsaved_letters_and_a_replacement_character_of_the_files_own_are_no_mismatch(
    client, tmp_path
):
    text = po(ENTRY.replace("Ein", "Ein \ufffd"))
    (path := tmp_path / "de.po").write_text(text, encoding="utf-8")
    buffer = client.open(text.replace("schönes", "übles"), path.as_uri())
    assert buffer.underlined() == ["\ufffd", "Haus"]


def test_with_languages_for_all_files_a_table_of_data_is_left_alone(unstarted):
    unstarted.initialize({"memory": False, "sourceLang": "en", "targetLang": "de"})
    for number, text in enumerate(
        [
            "Name,City\nAda Haus,London\nBen,New York\n",
            "Ada Haus,London\nBen,New York\n",
            "Product,Description\nGarden house,Ein Haus aus Holz\nRed chair,Ein Stuhl\n",
            "What is this?,This is the Haus.\nAre you there?,You have the answer.\n",
        ]
    ):
        buffer = unstarted.open(text, f"file:///{number}.CSV")
        assert "add a header row" in buffer.status("notBilingual")["message"]
        assert not buffer.publications()
    job = unstarted.open("Open the home,Das Haus öffnen\nSave,Sichern\n", "file:///job.csv")
    assert job.underlined() == ["Haus"]


def test_capitals_in_a_name_and_a_comment_before_the_root_hide_no_job(client):
    message = "<message><source>A home</source><translation>Ein Haus</translation></message>"
    for name, text in [
        ("DE.PO", po(ENTRY)),
        ("A.XLF", xliff(unit("Ein Haus", "A home"))),
        ("JOB.CSV", TABLE),
        ("de.ts", qt(message).replace("<TS", f"<!-- {'<licence> ' * 500}-->\n<TS")),
    ]:
        assert client.open(text, f"file:///{name}").underlined() == ["Haus"], name
