"""Packages, and the zip archives that they and Office files are."""

import io
import struct
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from apeqe_core.formats import (
    FormatError,
    ReadOptions,
    SaveError,
    UnknownFormatError,
    limits,
    open_file,
    save_file,
)
from tests.formats.office.files import (
    OFFICE_SAMPLES,
    changed_members,
    retype,
    stored,
    unzipped,
    zipped,
)
from tests.formats.samples import unit, xliff


def translation(language, target):
    text = xliff(unit(target, "Save") + "\n" + unit("Eins", "One", unit_id="2"))
    return text.replace(' target-language="de"', language and f' target-language="{language}"')


MEMBERS = {
    "Job.sdlproj": "<PackageProject/>",
    "en-US\\a.sdlxliff": translation("", ""),
    "de-DE\\a.sdlxliff": translation("de-DE", "Sparen"),
    "de-DE\\Büro\\b.sdlxliff": translation("de-DE", "Retten").encode("utf-16"),
    "fr-FR/a.sdlxliff": "\ufeff" + translation("fr-FR", "Sauver"),
    "__MACOSX/fr-FR/._a.sdlxliff": b"\0\5",
    "Tm/main.sdltm": bytes(range(256)),
}
PACKAGE = zipped(MEMBERS)
ONE = {"content.xlf": translation("de", "Sparen"), "skeleton.skl": "x" * 99}


def test_a_package_is_one_job_of_all_its_translated_files(tmp_path):
    document = open_file(stored(tmp_path, "job.sdlppx", PACKAGE)).document
    assert [(s.id, s.pair.target_lang, s.pair.target) for s in document.segments[::2]] == [
        ("de-DE/a.sdlxliff:1", "de-DE", "Sparen"),
        ("de-DE/Büro/b.sdlxliff:1", "de-DE", "Retten"),
        ("fr-FR/a.sdlxliff:1", "fr-FR", "Sauver"),
    ]
    assert "(de-DE, fr-FR); choose one with --target-lang" in document.notes[0]
    assert document.locator()(document.segments[5].extent.start) == (5, "fr-FR/a.sdlxliff: line 5")


def test_a_target_language_chooses_among_the_files_and_renames_none(tmp_path):
    path = stored(tmp_path, "job.sdlrpx", PACKAGE)
    document = open_file(path, ReadOptions(target_lang="French")).document
    assert {(s.id[:-2], s.pair.target_lang) for s in document.segments} == {
        ("fr-FR/a.sdlxliff", "fr-FR")
    }
    with pytest.raises(FormatError, match="no translation into it, only into de-DE, fr-FR"):
        open_file(path, ReadOptions(target_lang="it"))


@settings(max_examples=25)
@given(index=st.integers(0, 5), text=st.text('a&<>"]\n ä😋', min_size=1, max_size=6))
def test_any_edit_replaces_its_member_alone(tmp_path_factory, index, text):
    path = stored(tmp_path_factory.mktemp("package"), "job.sdlppx", PACKAGE)
    retype(path, index, text)
    name = list(MEMBERS)[2 + index // 2]
    assert changed_members(PACKAGE, path) == [name]
    old = unzipped(io.BytesIO(PACKAGE))[name]
    encoding = "utf-16" if "Büro" in name else "utf-8"
    before, after = (
        etree.fromstring(data, etree.XMLParser(encoding=encoding))
        for data in (old, unzipped(path)[name])
    )
    before.findall(".//{*}target")[index % 2].text = text
    assert etree.tostring(after) == etree.tostring(before)
    assert unzipped(path)[name][:3] == old[:3]


class Pipe(io.BytesIO):
    """A zip that is written to one has its sizes after each member."""

    def seek(self, *_):
        raise OSError


def streamed_with_zip64():
    stream = Pipe()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.comment = b"From the client"
        for name, text in ONE.items():
            with archive.open(name, "w", force_zip64=True) as member:
                member.write(text.encode())
    return stream.getvalue()


def with_zip64_directory():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 10)
        return zipped(ONE)


@pytest.mark.parametrize(
    "data",
    [
        zipped(ONE, zipfile.ZIP_STORED),
        streamed_with_zip64(),
        with_zip64_directory(),
        zipped(ONE).replace(b"skeleton", b"\x83\x65\x83\x58\x83\x67\x81\x5c"),
    ],
    ids=["stored", "streamed", "zip64", "names in Shift JIS"],
)
def test_other_members_are_copied_as_they_are_stored(tmp_path, data):
    path = stored(tmp_path, "job.xlz", data)
    opened = open_file(path)
    assert opened.document.segments[0].id == "1"
    edited = opened.document.edited(opened.document.rewrite(opened.document.segments[0], "Sichern"))
    saved = save_file(opened, edited)
    assert changed_members(data, path) == ["content.xlf"]
    old, new = zipfile.ZipFile(io.BytesIO(data)), zipfile.ZipFile(io.BytesIO(path.read_bytes()))
    assert data[old.infolist()[1].header_offset : old.start_dir] in path.read_bytes()
    assert new.comment == old.comment and saved.backup.read_bytes() == data
    save_file(saved, opened.document)
    assert path.read_bytes() == data


def test_a_broken_unit_is_named_by_its_member_and_line(tmp_path):
    data = zipped(MEMBERS | {"fr-FR/a.sdlxliff": translation("fr-FR", "A & B")})
    opened = open_file(stored(tmp_path, "job.sdlppx", data))
    assert len(opened.document.segments) == 5
    with pytest.raises(SaveError, match=r"job\.sdlppx: fr-FR/a\.sdlxliff: line 4: not well-formed"):
        save_file(opened, opened.document)


def patched(data, offset, format, value):
    """With one field of the first member's directory record changed."""
    data = bytearray(data)
    struct.pack_into(format, data, data.index(b"PK\x01\x02") + offset, value)
    return bytes(data)


COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
BOMB = zipped({"a.xlf": " " * (limits.SMALL_MEMBER + 1)})
REFUSED = {
    "leads outside": zipped(ONE | {"../evil.txt": ""}),
    "'/etc/x', which leads": zipped(ONE | {"/etc/x": ""}),
    "'C:/x', which leads": zipped(ONE | {"C:\\x": ""}),
    "twice": zipped({"a/b.xlf": "", "a\\b.xlf": ""}),
    "damaged or incomplete": PACKAGE[:-40],
    "content.xlf is damaged": patched(zipped(ONE), 16, "<L", 1),
    "expands more than the limit": BOMB,
    "a.xlf is damaged": patched(BOMB, 24, "<L", 100),
    "unpacks to more than the limit": patched(zipped(ONE), 24, "<L", 2**30),
    "more than the limit of 20,000 files": zipped({"a": b"PK\x01\x02" * 20_001}, 0),
    "protected by a password": patched(zipped(ONE), 8, "<H", 1),
    "unusual method": zipped(ONE, zipfile.ZIP_BZIP2),
    "a.xlf: is not XLIFF": zipped({"a.xlf": "<html/>"}),
    "declares XML entities": zipped({"a.xlf": '<!DOCTYPE x [<!ENTITY a "b">]><xliff/>'}),
    "prepare its files in Trados": zipped({"Job.sdlproj": "", "en-US/a.docx": ""}),
    "OpenDocument file; save it as": zipped({"mimetype": "", "content.xml": ""}),
    "encrypted; open it in Office, remove its password": COMPOUND
    + "EncryptedPackage".encode("utf-16-le"),
    r"old binary kind; open it in Office, and save it as \.xlsx": COMPOUND,
}


@pytest.mark.parametrize("message", REFUSED)
def test_an_archive_that_cannot_be_read_says_why(tmp_path, message):
    with pytest.raises(FormatError, match=f"job.bin: .*{message}"):
        open_file(stored(tmp_path, "job.bin", REFUSED[message]))


def test_a_zip_of_other_files_is_no_job(tmp_path):
    with pytest.raises(UnknownFormatError, match="without XLIFF"):
        open_file(stored(tmp_path, "a.zip", zipped({"a.png": ""})))


@pytest.mark.parametrize(
    ("name", "lock"),
    [
        ("job.xlsx", "~$job.xlsx"),
        ("job.xlsx", ".~lock.job.xlsx#"),
        ("tracked.docx", "~$racked.docx"),
    ],
)
def test_a_file_that_office_has_open_is_not_saved(tmp_path, name, lock):
    path = stored(tmp_path, name, OFFICE_SAMPLES[name])
    stored(tmp_path, lock, b"")
    with pytest.raises(SaveError, match="open in Office; close it"):
        retype(path, 1, "Neu")
    assert path.read_bytes() == OFFICE_SAMPLES[name]
