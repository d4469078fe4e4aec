import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apeqe_core.glossary import GlossaryError, load_glossary
from apeqe_core.glossary.entries import Status

MARKS = {Status.PREFERRED: "+", Status.UNMARKED: "", Status.ADMITTED: "~", Status.FORBIDDEN: "!"}

TBX_2 = """<?xml version="1.0"?><!DOCTYPE martif SYSTEM "absent.dtd">
<martif type="TBX" xml:lang="en"><text><body><termEntry>
<langSet xml:lang="de-DE">
  <tig><term>Laufwerk</term>
    <termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig>
  <ntig><termGrp><term>Lauf<hi>platte</hi></term><termNoteGrp>
    <termNote type="normativeAuthorization">admittedTerm</termNote></termNoteGrp></termGrp></ntig>
  <tig><term>Fahrt</term>
    <termNote type="administrativeStatus">supersededTerm-admn-sts</termNote></tig>
</langSet>
<langSet xml:lang="en"><tig><term>drive</term></tig></langSet>
<langSet xml:lang="fr"><tig><term>lecteur</term></tig></langSet>
</termEntry></body></text></martif>"""

TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min">
<text><body><conceptEntry id="1">
<langSec xml:lang="en"><termSec><term>drive</term></termSec></langSec>
<langSec xml:lang="de">
  <termSec><term>Laufwerk</term><termNote type="usageStatus">preferred</termNote></termSec>
  <termSec><term>Laufplatte</term><descrip type="Status">Admitted</descrip></termSec>
  <termSec><term>Fahrt</term>
    <min:administrativeStatus>deprecatedTerm-admn-sts</min:administrativeStatus></termSec>
</langSec></conceptEntry></body></text></tbx>"""


@pytest.fixture
def load(tmp_path):
    def load(content, name="terms.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_glossary([path])

    return load


def listed(glossary, source="en", target="de"):
    return [
        " = ".join(", ".join(MARKS[term.status] + term.text for term in side) for side in entry)
        for entry in glossary.entries(source, target)
    ]


@pytest.mark.parametrize("text", [TBX_2, TBX_3])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_both_versions_of_tbx_are_read(load, text, encoding):
    glossary = load(text.encode(encoding), "terms.tbx")
    assert listed(glossary) == ["drive = +Laufwerk, ~Laufplatte, !Fahrt"]


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("drive,Laufwerk\nkey,Taste", ["drive = Laufwerk", "key = Taste"]),
        ("# a remark\ndrive\tLaufwerk\tnot a journey, ever", ["drive = Laufwerk"]),
        ("drive;Fahrt;forbidden\ndrive;Laufwerk;", ["drive = !Fahrt", "drive = Laufwerk"]),
        ("sep=;\r\nID;German;English;Note\r\n1;Laufwerk;drive;a, b", ["drive = Laufwerk"]),
        ("Client terms,,\nen_US,fr,de-DE\ndrive,lecteur,Laufwerk", ["drive = Laufwerk"]),
        ("Source term,Target term,Status\ndrive,Fahrt,Do not use", ["drive = !Fahrt"]),
        ("Term,Translation,Forbidden\ndrive,Fahrt,yes", ["drive = !Fahrt"]),
        ("en,de,forbidden\ndrive,Laufwerk,Fahrt|Trieb", ["drive = Laufwerk, !Fahrt, !Trieb"]),
        ("en,de,Synonyms\nkey,Taste,Knopf", ["key = Taste, ~Knopf"]),
        ("en,de,status,de,status\nkey,Taste,preferred,Ton,obsolete", ["key = +Taste, !Ton"]),
        ('en,de\n"drive (storage)","Laufwerk; Platte"', ["drive = Laufwerk, Platte"]),
        ("en,de,de-CH\nbike,Fahrrad,Velo", ["bike = Fahrrad"]),
        ("de,status\nHandy,forbidden", [" = !Handy"]),
        ("en,de\ndrive,\n,\nkey,Taste", ["key = Taste"]),
    ],
)
def test_tables_are_read_as_people_save_them(load, text, entries):
    assert listed(load(text)) == entries


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_table_s_encoding_is_found(load, encoding):
    assert listed(load("size;Größe\n".encode(encoding))) == ["size = Größe"]


_TERMS = st.text('abäß文 ,"-', min_size=1, max_size=8).map(lambda text: f"x{text}y")


@given(st.lists(st.tuples(_TERMS, _TERMS), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("en", "de"), *rows])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(text.getvalue().encode())
    expected = [" ".join(f"{source} = {target}".split()) for source, target in rows]
    assert listed(load_glossary([path])) == expected


@given(st.sampled_from([TBX_2, TBX_3, "en,de,status\ndrive,Fahrt,forbidden\n"]), st.data())
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, text, data):
    start = data.draw(st.integers(0, len(text)))
    rubbish = data.draw(st.binary(max_size=3))
    end = start + data.draw(st.integers(0, 40))
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(text[:start].encode() + rubbish + text[end:].encode())
    try:
        assert len(load_glossary([path])) <= 3
    except GlossaryError as error:
        assert str(error).startswith(f"the glossary {path}: ")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE tbx [<!ENTITY a "b">]><tbx>&a;</tbx>', "declares XML entities"),
        ('<!DOCTYPE tbx [<!ENTITY a SYSTEM "terms.csv">]><tbx>&a;</tbx>', "declares XML entities"),
        ("<tbx>\n<text></tbx>", "line 2: not well-formed XML"),
        ('<?xml version="1.0"?><xliff/>', "is XML, but not TBX"),
        ("drive\nfolder\n", "has only one column"),
        ('en,de\ndrive,"Laufwerk\n', "line 2: a quoted cell lacks its closing quote"),
        (b"PK\x03\x04", "is a zip archive"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(load, content, cause):
    with pytest.raises(GlossaryError, match=f"terms.csv: {cause}"):
        load(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(GlossaryError, match=r"absent\.tbx: cannot be read"):
        load_glossary([tmp_path / "absent.tbx"])


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("en,fr\ndrive,lecteur", "has no terms for en to de, only in en, fr"),
        ("en,de\n", "holds no terms"),
        ("en,de,status\nkey,Taste,\ndrive,Fahrt,dubious", "unknown status ('dubious') are left"),
    ],
)
def test_terms_that_are_not_used_get_a_warning(load, text, warning):
    [told] = load(text).warnings("en", "de")
    assert warning in told


def test_glossaries_are_equal_by_their_terms(load):
    first = load("en,de\ndrive,Laufwerk", "a.csv")
    assert {first} == {load("English;German\r\ndrive;Laufwerk\r\n", "b.csv")}
    assert first != load("en,de\ndrive,Antrieb", "a.csv")
    assert not load_glossary([])


def test_real_termbases_are_read(shared):
    glossary = load_glossary(sorted((shared / "formats" / "tbx").glob("*.tbx")))
    assert len(glossary) == 228
    assert "accordion fold = Zickzackfalz, Harmonikafalz" in listed(glossary)
    assert len(listed(glossary, "en", "fr")) == 5
