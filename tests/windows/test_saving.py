"""Saving among Windows' locks and access lists."""

import ctypes
import os
import threading
from contextlib import contextmanager

import pytest

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import ChangedOnDiskError, SaveError, open_file, save_file
from apeqe_core.writing import write_whole
from tests.terminal.command import po, write

ORIGINAL = po(("Door", "Tür"))


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "job" / "de.po", ORIGINAL)


def save(path):
    opened = open_file(path)
    return save_file(opened, opened.document.with_text(opened.text.replace("Tür", "Tor")))


def contents(folder):
    return {each.name: each.read_text("utf-8") for each in folder.iterdir()}


def set_access(path, sddl):
    security, found = ctypes.WinDLL("advapi32"), ctypes.c_void_p()
    convert = security.ConvertStringSecurityDescriptorToSecurityDescriptorW
    assert convert(sddl, 1, ctypes.byref(found), None)
    assert security.SetFileSecurityW(str(path), 4, found)


def access(path):
    security, found = ctypes.WinDLL("advapi32"), ctypes.create_string_buffer(4096)
    assert security.GetFileSecurityW(str(path), 4, found, 4096, ctypes.byref(ctypes.c_ulong()))
    convert, text = (
        security.ConvertSecurityDescriptorToStringSecurityDescriptorW,
        ctypes.c_wchar_p(),
    )
    assert convert(found, 1, 4, ctypes.byref(text), None)
    return text.value[text.value.index("(") :]


@contextmanager
def held_at_the_last_moment(path, monkeypatch, then):
    """As by a scanner or a cloud drive, which lets go after a moment."""
    replace = os.replace

    def refused_once(*paths):
        monkeypatch.setattr(os, "replace", replace)
        with path.open("ab") as holder:
            holder.write(then)
            replace(*paths)

    monkeypatch.setattr(os, "replace", refused_once)
    yield
    assert os.replace is replace


def test_a_file_that_another_program_holds_stays_as_it_is_and_alone(path):
    with path.open("rb"):
        with pytest.raises(SaveError, match="it is open in another program"):
            save(path)
        with pytest.raises(ApeqeError, match="open in another program"):
            write_whole(path, b"a report")
    assert contents(path.parent) == {"de.po": ORIGINAL}


def test_a_short_hold_is_waited_for(path, monkeypatch):
    threading.Timer(0.1, path.open("rb").close).start()
    with held_at_the_last_moment(path, monkeypatch, then=b""):
        save(path)
    assert contents(path.parent) == {"de.po": ORIGINAL.replace("Tür", "Tor"), "de.po.bak": ORIGINAL}


def test_what_the_holder_wrote_is_kept(path, monkeypatch):
    with (
        held_at_the_last_moment(path, monkeypatch, b"# theirs\n"),
        pytest.raises(ChangedOnDiskError),
    ):
        save(path)
    assert contents(path.parent) == {"de.po": f"{ORIGINAL}# theirs\n"}


def test_the_access_list_stays_and_the_backup_has_it_too(path):
    usual = access(path)
    set_access(path, "D:P(A;;FA;;;WD)")
    own = access(path)
    assert own != usual
    assert access(save(path).backup) == access(path) == own
