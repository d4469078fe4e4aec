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
        ", ".join(term.text for term in sources)
        + " = "
        + ", ".join(MARKS[term.status] + term.text for term in targets)
        for sources, targets in glossary.entries(source, target)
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


@pytest.mark.parametrize(
    "text",
    [
        "de,en,status\nFahrt,drive,forbidden",
        "status,de,en\nDeprecated,Fahrt,drive",
        "en,status,de\ndrive,not recommended,Fahrt",
        "forbidden,de,en\nx,Fahrt,drive",
        "forbidden,de,en\nFahrt,,drive",
        "de,en,Forbidden translations\n,drive,Fahrt",
        "de,en,Is forbidden?\nFahrt,drive,TRUE",
        "de,en,Forbidden (Y/N)\nFahrt,drive,Y",
        "de,en,Allowed\nFahrt,drive,no",
        "Ziel;Quelle;Status\nFahrt;drive;gesperrt",
        "de,en,Statut\nFahrt,drive,Déconseillé",
        "de,en,Target status\nFahrt,drive,forbidden",
        "de,en,Approval status\nFahrt,drive,rejected",
        "de,Usage,en,Comment\nFahrt,Do not use,drive,old",
        'source,target,flags\ndrive,Fahrt,"terminology, forbidden"',
        "English,Term_Info,German,Term_Info\ndrive,CasePermissive,Fahrt,HalfPrefix;NonTerm",
        "status,en,status,de\npreferred,drive,forbidden,Fahrt",
        "de,status,en,status\nFahrt,forbidden,drive,preferred",
        "de,fr,en,status\nFahrt,trajet,drive,forbidden",
        "fr,status de,en,de\ntrajet,forbidden,drive,Fahrt",
        "forbidden,drive,Fahrt",
        "drive,forbidden,Fahrt",
        "drive,Fahrt,a journey,forbidden",
    ],
)
def test_a_term_is_forbidden_wherever_and_however_a_table_says_so(load, text):
    assert listed(load(text)) == ["drive = !Fahrt"]


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("en,status,de,status\ndrive,deprecated,Laufwerk,", "drive = Laufwerk"),
        ("de,en,status en\nLaufwerk,drive,deprecated", "drive = Laufwerk"),
        ("forbidden,de,en\nno,Laufwerk,drive", "drive = Laufwerk"),
        ("forbidden,de,en\nFahrt,Laufwerk,drive", "drive = Laufwerk, !Fahrt"),
        ("de,en,forbidden\nLaufwerk,drive,Fahrt", "drive = Laufwerk, !Fahrt"),
        ("en,de,de,status\ndrive,Laufwerk,Fahrt,forbidden", "drive = Laufwerk, !Fahrt"),
        ("key,en,de\nrejected,rejected,abgelehnt", "rejected = abgelehnt"),
        ("required,erforderlich,an adjective\ndrive,Laufwerk,", "required = erforderlich"),
        ("en,de,status\nAcme Cloud,,do not translate", "Acme Cloud = Acme Cloud"),
        ("de,en,DNT\n,Acme Cloud,x", "Acme Cloud = Acme Cloud"),
        ("en,de,translatable\nAcme Cloud,Acme-Wolke,no", "Acme Cloud = Acme Cloud"),
    ],
)
def test_a_status_is_about_the_terms_that_it_stands_with(load, text, entry):
    assert listed(load(text))[0] == entry


def tbx(concept="", english="", german="", attributes="", term="Wolke"):
    return (
        f"<martif><text><body><termEntry {attributes}>{concept}"
        f'<langSet xml:lang="en"><tig><term>Cloud</term>{english}</tig></langSet>'
        f'<langSet xml:lang="de"><tig><term>{term}</term>{german}</tig></langSet>'
        "</termEntry></body></text></martif>"
    )


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        (tbx(attributes='weblate-flags="forbidden"'), "!Wolke"),
        (tbx(attributes='weblate-flags="terminology, forbidden"'), "!Wolke"),
        (tbx(attributes='weblate-flags="terminology, max-length:9" id="obsolete"'), "Wolke"),
        (tbx(attributes='weblate-flags="read-only"', term=""), "Cloud"),
        (tbx(attributes='translate="no"'), "Cloud"),
        (tbx('<descrip type="Translation needed">No</descrip>'), "Cloud"),
        (tbx('<descrip type="Translation needed">Yes</descrip>'), "Wolke"),
        (tbx('<descripGrp><descrip type="Status">Rejected</descrip></descripGrp>'), "!Wolke"),
        (tbx('<descrip type="definition">obsolete</descrip>'), "Wolke"),
        (tbx(english='<termNote type="translationNote">no</termNote>'), "Cloud"),
        (tbx(english='<termNote type="translatable">false</termNote>'), "Cloud"),
        (tbx(english='<termNote type="administrativeStatus">deprecated</termNote>'), "Wolke"),
        (tbx(german='<termNote type="forbidden">true</termNote>'), "!Wolke"),
        (tbx(german='<termNote type="preferred">true</termNote>'), "+Wolke"),
        (tbx(german='<termNote type="usageNote">Do not use</termNote>'), "!Wolke"),
        (tbx("<dnt>yes</dnt>", german="<status>forbidden</status>"), "!Wolke, Cloud"),
    ],
)
def test_tbx_flags_forbid_a_term_or_keep_it_untranslated(load, text, targets):
    assert listed(load(text, "terms.tbx")) == [f"Cloud = {targets}"]


@pytest.mark.parametrize(
    ("offered", "job", "chosen"),
    [
        ("zh-Hans zh-Hant", "zh_TW", "zh-Hant"),
        ("zh_Hant zh_Hans", "zh-SG", "zh_Hans"),
        ("zh zh-TW", "zh-HK", "zh-TW"),
        ("zh-TW zh-HK", "zh-MO", "zh-HK"),
        ("zh-TW zh-CN", "zh", "zh-CN"),
        ("zh-Hans fr", "zh_TW", None),
        ("zh-Hans zh-Hant", None, None),
        ("sr sr-Latn", "sr@latin", "sr-Latn"),
        ("sr_RS@latin sr-Cyrl", "sr-Latn", "sr_RS@latin"),
        ("sr-Latn fr", "sr", None),
        ("he", "iw", "he"),
        ("iw", "he-IL", "iw"),
        ("id ms", "in", "id"),
        ("in", "id", "in"),
        ("fil", "tl", "fil"),
        ("nn no", "nb_NO", "no"),
        ("pt-PT pt-BR", "pt", "pt-BR"),
        ("pt pt-PT", "pt-AO", "pt-PT"),
        ("es es_419", "es-MX", "es_419"),
        ("de-CH de", "de-AT", "de"),
        ("de-CH de-DE", "de-AT", "de-DE"),
        ("ca ca@valencia", "ca-ES-valencia", "ca@valencia"),
        ("ca@valencia ca", "ca_ES", "ca"),
    ],
)
def test_the_nearest_language_is_used_and_never_another_script(load, offered, job, chosen):
    terms = dict(zip(["en", *offered.split()], ["word", "first", "second"], strict=False))
    table = ",".join(terms) + "\n" + ",".join(terms.values())
    sets = (
        f'<langSet xml:lang="{k}"><tig><term>{v}</term></tig></langSet>' for k, v in terms.items()
    )
    for glossary in (load(table), load(f"<martif><termEntry>{''.join(sets)}</termEntry></martif>")):
        assert listed(glossary, "en", job) == ([f"word = {terms[chosen]}"] if chosen else [])
        assert bool(glossary.warnings("en", job)) == (chosen is None)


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
        (
            "de,en,status,fr\nFahrt,drive,forbidden,x",
            "column 3 .* stands between several languages",
        ),
        (b"PK\x03\x04", "is a damaged or incomplete archive"),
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
