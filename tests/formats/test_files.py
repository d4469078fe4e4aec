"""Bytes on disk: encodings, and saving without damage."""

import codecs
import os
import stat
import subprocess
import sys

import pytest

from apeqe_core.formats import (
    ChangedOnDiskError,
    EditError,
    FormatError,
    ReadOptions,
    SaveError,
    open_file,
    save_file,
)
from apeqe_core.spans import Edit
from tests.formats.samples import po, replacing, texts, unit, xliff
from tests.platforms import WINDOWS

ENTRY = 'msgid "Open the door"\r\nmsgstr "Öffnen Sie die Tür"\n'
TABLE = "source;target\r\nOpen the door;Öffnen Sie die Tür\r\n"
XLIFF = xliff(unit("Öffnen Sie die Tür", "Open the door"))


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "job.po"
    path.write_bytes(po(ENTRY).encode())
    return path


def with_fix(opened, new="Pforte"):
    segment = opened.document.segments[0]
    return opened.document.with_fixes({segment.id: [replacing(segment, "Tür", new)]})


def names(folder):
    return sorted(each.name for each in folder.iterdir())


@pytest.mark.parametrize(
    ("text", "encoding", "bom", "noted"),
    [
        (po(ENTRY), "utf-8", codecs.BOM_UTF8, False),
        (po(ENTRY, "ISO-8859-1"), "latin-1", b"", False),
        (po(ENTRY, "CHARSET"), "utf-8", b"", False),
        (po(ENTRY, "unicode_escape"), "utf-8", b"", False),
        (po(ENTRY, "ISO-8859-1"), "utf-8", b"", True),
        (po(ENTRY), "cp1252", b"", True),
        (XLIFF, "utf-16-le", codecs.BOM_UTF16_LE, False),
        (XLIFF.replace("UTF-8", "UTF-16"), "utf-16-be", b"", False),
        (XLIFF.replace("UTF-8", "UTF-16"), "utf-8", b"", False),
        (XLIFF.replace("UTF-8", "windows-1252"), "cp1252", b"", False),
        (TABLE, "utf-16-be", codecs.BOM_UTF16_BE, False),
        (TABLE, "utf-32-le", codecs.BOM_UTF32_LE, False),
        (TABLE, "cp1252", b"", True),
        (TABLE, "mac-roman", b"", True),
        (TABLE, "cp850", b"", True),
    ],
    ids=lambda value: str(value)[:8],
)
def test_a_file_is_read_and_written_in_its_own_encoding(path, text, encoding, bom, noted):
    path.write_bytes(bom + text.encode(encoding))
    opened = open_file(path)
    assert texts(opened.document) == [("Open the door", "Öffnen Sie die Tür")]
    assert bool(opened.document.notes) == noted
    save_file(opened, with_fix(opened, "Tür ß"))
    assert path.read_bytes() == bom + text.replace("Tür", "Tür ß").encode(encoding)


@pytest.mark.parametrize(
    ("target", "encoding"),
    [
        ("„Größe“ – ändern …", "cp1252"),
        ("Où est l’élève ? Ça dépend", "cp1252"),
        ("¿Qué año?", "cp1252"),
        ("Åbn døren", "cp1252"),
        ("5 €", "cp1252"),
        ("Otwórz drzwi, proszę, są ciężkie", "cp1250"),
        ("Otevřete dveře, děkuji", "cp1250"),
        ("Kapıyı açın, teşekkürler", "cp1254"),
        ("Откройте дверь, пожалуйста, и входите в комнату", "cp1251"),
        ("ドアを開けてください。どうぞお入りください。", "cp932"),
        ("アカウントのセキュリティ、ネットワーク、アクセス", "cp932"),
    ],
)
def test_an_undeclared_code_page_is_guessed(path, target, encoding):
    path.write_bytes(f"Text\t{target}\n".encode(encoding))
    assert texts(open_file(path).document) == [("Text", target)]


def test_the_encoding_can_be_named(path):
    path.write_bytes("Tea\tčaj\n".encode("cp1250"))
    assert texts(open_file(path, ReadOptions(encoding="cp1250")).document) == [("Tea", "čaj")]
    with pytest.raises(FormatError, match="unknown encoding 'klingon'"):
        open_file(path, ReadOptions(encoding="klingon"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (po(ENTRY).encode() + b"# \xff", "line 15: byte 0xFF is not valid UTF-8"),
        (b"PK\x03\x04", "is a damaged or incomplete archive"),
        (b"a line\tand its translation\nanother line\tbroken \0 here", "line 2 holds a NUL byte"),
        (b"", "is empty"),
    ],
    ids=lambda value: str(value)[:8],
)
def test_unreadable_bytes_are_refused_with_the_cause(path, data, message):
    path.write_bytes(data)
    with pytest.raises(FormatError, match=f"job.po: .*{message}"):
        open_file(path)


def test_a_path_that_is_no_file_is_refused_with_the_cause(tmp_path):
    if not WINDOWS:
        os.mkfifo(tmp_path / "pipe")
    for name, message in [
        ("gone", "No such file|cannot find|not found"),
        (".", "is a folder"),
        (r"\\.\NUL" if WINDOWS else "pipe", "not a regular"),
    ]:
        with pytest.raises(FormatError, match=message):
            open_file(tmp_path / name)


def test_plain_files_may_differ_in_encoding(tmp_path):
    (tmp_path / "en").write_bytes("Café\n".encode("utf-16"))
    (tmp_path / "de").write_bytes("Die Tür\r\n".encode("cp1252"))
    opened = open_file(tmp_path / "de", source=tmp_path / "en")
    assert texts(save_file(opened, with_fix(opened)).document) == [("Café", "Die Pforte")]
    assert (tmp_path / "de").read_bytes() == b"Die Pforte\r\n"


def test_a_character_that_the_charset_cannot_hold_is_refused_by_name(path):
    path.write_bytes(po(ENTRY, "ISO-8859-1").encode("latin-1"))
    opened = open_file(path)
    message = r"ISO-8859-1, cannot hold the character „ \(U\+201E DOUBLE LOW-9 QUOTATION MARK\)"
    with pytest.raises(EditError, match=message):
        with_fix(opened, "„Tor“")
    typed = opened.document.with_text(opened.text.replace("Tür", "„Tor“"))
    with pytest.raises(SaveError, match=message):
        save_file(opened, typed)
    assert names(path.parent) == ["job.po"]


def test_half_of_a_character_is_refused_by_name(path):
    with pytest.raises(EditError, match=r"a file cannot hold the character U\+D83D"):
        with_fix(open_file(path), "Tor \ud83d")


def test_each_save_in_place_keeps_a_backup_of_its_own(path):
    original = path.read_bytes()
    opened = open_file(path)
    first = save_file(opened, with_fix(opened, "Türe"))
    second = save_file(first, with_fix(first))
    save_file(second, second.document)
    assert names(path.parent) == ["job.po", "job.po.bak", "job.po.bak2"]
    assert first.backup.read_bytes() == original
    assert second.backup.read_bytes() == first.text.encode()
    assert save_file(second, opened.document, backup=False).backup is None
    assert path.read_bytes() == original


def test_saving_elsewhere_leaves_the_original_alone(path):
    path.chmod(0o440)
    opened = open_file(path)
    saved = save_file(opened, with_fix(opened), path.with_name("out.po"))
    assert names(path.parent) == ["job.po", "out.po"]
    assert not opened.changed_on_disk()
    assert "Pforte" in saved.path.read_text(encoding="utf-8")
    assert stat.S_IMODE(saved.path.stat().st_mode) == (0o666 if WINDOWS else 0o640)


def test_saving_over_another_file_keeps_a_backup_of_it(path):
    other = path.with_name("out.po")
    other.write_bytes(b"a week of work")
    opened = open_file(path)
    assert save_file(opened, with_fix(opened), other).backup.read_bytes() == b"a week of work"
    assert "Pforte" in other.read_text(encoding="utf-8")


def test_permissions_and_symbolic_links_stay(path):
    path.chmod(0o604)
    link = path.with_name("link.po")
    link.symlink_to(path.name)
    opened = open_file(link)
    saved = save_file(opened, with_fix(opened))
    assert link.is_symlink()
    assert "Pforte" in path.read_text(encoding="utf-8")
    assert {stat.S_IMODE(each.stat().st_mode) for each in (path, saved.backup)} == {0o604}


def test_a_change_on_disk_is_noticed_even_at_the_same_size_and_time(path):
    opened, before = open_file(path), path.stat()
    theirs = path.read_bytes().replace(b"Sie", b"sie")
    path.write_bytes(theirs)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(ChangedOnDiskError):
        save_file(opened, with_fix(opened))
    assert (path.read_bytes(), names(path.parent)) == (theirs, ["job.po"])


def test_a_malformed_file_is_never_written(path):
    path.write_bytes(po(ENTRY + '\nmsgid "half').encode())
    opened = open_file(path)
    with pytest.raises(SaveError, match=r"line 16: .* a malformed file is not written"):
        save_file(opened, with_fix(opened), path.with_name("out.po"))
    assert names(path.parent) == ["job.po"]


def test_a_read_only_file_and_a_missing_folder_are_reported(path):
    opened = open_file(path)
    with pytest.raises(SaveError, match="No such file"):
        save_file(opened, with_fix(opened), path.parent / "gone" / "out.po")
    path.chmod(0o444)
    with pytest.raises(SaveError, match="read-only"):
        save_file(opened, with_fix(opened))


def test_a_file_whose_bytes_would_not_survive_decoding_is_not_written(path):
    path.write_bytes(b"About\t\x87\x90 a\n")  # One of two ways to write this sign in cp932.
    opened = open_file(path, ReadOptions(encoding="cp932"))
    with pytest.raises(SaveError, match="other bytes"):
        save_file(opened, opened.document.with_fixes({"1": [Edit(2, 3, "b")]}))


def test_what_was_written_is_read_back_before_it_replaces_the_file(path):
    path.write_bytes(b"source\tQuelle\nOpen\tAuf\n")
    opened = open_file(path)
    document = opened.document
    with pytest.raises(SaveError, match="would not read back"):
        save_file(opened, document.edited(document.rewrite(document.segments[0], "target")))
    assert not opened.changed_on_disk()


def test_a_write_that_fails_half_way_leaves_the_file_as_it_was(path):
    script = """if True:
        import resource, sys
        from pathlib import Path
        from apeqe_core.formats import SaveError, open_file, save_file
        opened = open_file(Path(sys.argv[1]))
        document = opened.document.with_text(opened.text.replace("Sie", "sie"))
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        try:
            save_file(opened, document)
        except SaveError as error:
            print(error)
    """
    original = path.read_bytes()
    result = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert "not written: File too large" in result.stdout
    assert (path.read_bytes(), names(path.parent)) == (original, ["job.po"])


INTERRUPTED = """if True:
    import os, signal, sys
    from pathlib import Path
    from apeqe_core.formats import open_file, save_file
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    path, step, how = Path(sys.argv[1]), *sys.argv[2:]
    opened = open_file(path)
    document = opened.document.with_text(opened.text.replace("Sie", "sie"))
    setattr(os, step, lambda *_, **__: os._exit(9) if how == "kill" else signal.raise_signal(15))
    save_file(opened, document)
"""


def interrupt(path, step, how):
    assert subprocess.run([sys.executable, "-c", INTERRUPTED, path, step, how]).returncode


@pytest.mark.parametrize(
    ("step", "how"),
    [("fsync", "kill"), ("fsync", "term"), ("replace", "term")],
)
def test_an_interrupted_save_leaves_no_copy_of_the_job(path, step, how):
    original = path.read_bytes()
    interrupt(path, step, how)
    assert (path.read_bytes(), names(path.parent)) == (original, ["job.po"])


def test_the_next_save_removes_what_a_kill_at_the_last_moment_left(path):
    interrupt(path, "replace", "kill")
    assert names(path.parent)[0].startswith(".apeqe-")
    abandoned, under_way = (path.with_name(f".apeqe-{each}.tmp") for each in ("old", "new"))
    abandoned.touch()
    under_way.touch()
    os.utime(abandoned, (0, 0))
    opened = open_file(path)
    save_file(opened, with_fix(opened))
    assert [name for name in names(path.parent) if name.startswith(".")] == [under_way.name]


@pytest.mark.parametrize("has_unnamed_files", [True, False])
def test_a_refused_replacement_leaves_no_backup(path, monkeypatch, has_unnamed_files):
    def refuse(*_):
        raise PermissionError(13, "The file is in use")

    if not has_unnamed_files:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    opened = open_file(path)
    with monkeypatch.context() as held:
        held.setattr(os, "replace", refuse)
        with pytest.raises(SaveError, match="in use"):
            save_file(opened, with_fix(opened))
    assert names(path.parent) == ["job.po"]
    assert save_file(opened, with_fix(opened)).backup.read_bytes() == opened.text.encode()
    assert names(path.parent) == ["job.po", "job.po.bak"]
