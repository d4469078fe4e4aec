"""What a folder is to its user: the root of one job, or a place where anybody's files land."""

import contextlib
import os
import re
import tempfile
import unicodedata
from functools import lru_cache
from pathlib import Path

import platformdirs

_ROOT_MARKERS = (".git", ".hg", ".svn", "omegat.project")
_TRADOS_PROJECT = ".sdlproj"
_GENERAL_NAME = re.compile(
    r"""
    (my\ |mail\ |public\ )?(desktop|documents|downloads?) | te?mp | inetcache
    # Linux and OneDrive translate the names on disk.
    | schreibtisch | dokumente | bureau | téléchargements | escritorio | documentos | descargas
    | área\ de\ trabalho | transferências | scrivania | documenti | scaricati | bureaublad
    | documenten | pulpit | dokumenty | pobrane | рабочий\ стол | документы | загрузки
    | 桌面 | 文档 | 下载 | デスクトップ | ドキュメント | ダウンロード
    | (onedrive|dropbox|google\ ?drive|icloud\ ?drive|nextcloud|owncloud|pcloud\ ?drive|megasync)
      ([-\ (].*)?
    | .+\ dropbox | box(\ sync)? | (my|shared|proton)\ drives? | meine\ ablage | com~apple~clouddocs
    """,
    re.VERBOSE | re.IGNORECASE,
)
_GENERAL_PATH = re.compile(
    r"""
    (\w:|/mnt/\w)?/(home|users)(/[^/]+)? | .*/(cloudstorage|content\.outlook)(/[^/]+)?
    """,
    re.VERBOSE | re.IGNORECASE,
)
"""Other people's homes, macOS's cloud drives, and Outlook's opened attachments."""
_DRIVES = ("/Volumes/", "/media/", "/mnt/", "/run/media/")


def is_general(folder: Path) -> bool:
    """Whether it is a home, desktop, documents, downloads or temporary folder, or a drive.

    `folder` is resolved. A folder that holds one of the user's own such folders is one too.
    """
    return bool(
        folder == folder.parent
        or _GENERAL_NAME.fullmatch(unicodedata.normalize("NFC", folder.name))
        or _GENERAL_PATH.fullmatch(folder.as_posix())
        or (folder.as_posix().startswith(_DRIVES) and os.path.ismount(folder))
        or folder in _users_folders(os.path.expanduser("~"))  # noqa: PTH111 - there may be none.
    )


def is_job_root(folder: Path) -> bool:
    """Whether it is the root of a repository, or of a project of OmegaT or Trados."""
    if any(os.path.lexists(folder / marker) for marker in _ROOT_MARKERS):
        return True
    try:
        return _has_trados_project(folder, folder.stat().st_mtime_ns)
    except OSError:
        return False


@lru_cache(maxsize=256)
def _has_trados_project(folder: Path, _modified: int) -> bool:
    return any(path.suffix.lower() == _TRADOS_PROJECT for path in folder.iterdir())


@lru_cache(maxsize=1)
def _users_folders(home: str) -> frozenset[Path]:
    """Wherever the system has put them, with the folders above them."""
    places = [
        home,
        platformdirs.user_desktop_dir(),
        platformdirs.user_documents_dir(),
        platformdirs.user_downloads_dir(),
    ]
    with contextlib.suppress(FileNotFoundError):
        places.append(tempfile.gettempdir())
    resolved = (Path(os.path.realpath(place)) for place in places)
    return frozenset(folder for place in resolved for folder in (place, *place.parents))
