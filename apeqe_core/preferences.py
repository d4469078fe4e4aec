"""Keeps what a user decides in an editor: words that are right, and rules that are off."""

import codecs
import re
from collections.abc import Callable
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from apeqe_core.paths import user_dir
from apeqe_core.project import FORMAT_VERSION
from apeqe_core.settings import Settings, SettingsError, setting_name
from apeqe_core.spans import OBJECT
from apeqe_core.windows import reachable
from apeqe_core.writing import write_whole


def bare_word(written: str) -> str:
    """Without an accelerator, a soft hyphen or a tag inside it."""
    return re.sub(f"[&_~\xad{OBJECT}]", "", written)


def add_word(file: Path, word: str) -> None:
    _change(file, "words", lambda words: [*words, bare_word(word)])


def switch_rule(file: Path, rule: str, is_on: bool) -> None:
    if not is_on:
        _change(file, "ignore", lambda names: [*names, rule])
    elif reachable(file).exists():
        _change(file, "ignore", lambda names: [name for name in names if name != rule])


def _change(file: Path, name: str, change: Callable[[list[str]], list[str]]) -> None:
    """Changes one list in a settings file, and leaves its comments and layout as they are."""
    try:
        if file.is_relative_to(user_dir()):
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        real = reachable(file)
        data = real.read_bytes() if real.exists() else f"version = {FORMAT_VERSION}\n".encode()
        document = tomlkit.parse(data.decode("utf-8-sig").replace("\r\n", "\n"))
    except (OSError, UnicodeDecodeError, TOMLKitError) as error:
        raise SettingsError(f"{file}: not changed, as it cannot be read: {error}") from None
    key = next((k for k in document if k != "version" and setting_name(k) == name), name)
    written = document.unwrap().get(key)
    old = list(getattr(Settings().updated({key: written}), name))
    new = list(getattr(Settings().updated({key: list(dict.fromkeys(change(old)))}), name))
    if new == old:
        return
    if written == old and (array := document.get(key)):
        for item in set(old) - set(new):
            array.remove(item)
        array.extend(item for item in new if item not in old)
    else:
        document[key] = new
    text = tomlkit.dumps(document).replace("\n", "\r\n" if b"\r\n" in data else "\n")
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    write_whole(file, mark + text.encode())
