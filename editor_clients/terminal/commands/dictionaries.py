"""`apeqe dictionaries`."""

from apeqe_core.dictionaries.downloads import (
    Offer,
    download_dictionary,
    offers,
    offers_for,
    remove_dictionary,
)
from apeqe_core.dictionaries.installed import installed_dictionaries
from apeqe_core.errors import ApeqeError
from apeqe_core.languages import language_name, normalize_language
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.progress import watch_download


def list_dictionaries(terminal: Terminal) -> None:
    installed = installed_dictionaries()
    for language, path in sorted(installed.items()):
        terminal.say(f"{language}: {language_name(language)}, {path}")
    if not installed:
        terminal.say("There is no dictionary on this machine, so spelling is not checked.")
    others = (language for language in offers() if language not in installed)
    terminal.say(f"apeqe dictionaries install LANGUAGE downloads one of: {', '.join(others)}")


def install_dictionaries(language: str, terminal: Terminal) -> None:
    for offer in _offers(language):
        if not offer.is_downloaded:
            what = f"LibreOffice's dictionary for {offer.language}"
            with watch_download(terminal, what, offer.size) as advance:
                download_dictionary(offer, advance)
        terminal.say(f"{offer.language} is ready. Its authors and terms: {offer.terms}")


def remove_dictionaries(language: str, terminal: Terminal) -> None:
    for offer in _offers(language):
        was_there = remove_dictionary(offer)
        terminal.say(f"{offer.language} {'is removed' if was_there else 'was not downloaded'}.")


def _offers(language: str) -> list[Offer]:
    if not (tag := normalize_language(language)):
        raise ApeqeError(f"{language!r} is not a language; write a code such as de or pt-BR")
    if not (found := offers_for(tag)):
        raise ApeqeError(
            f"there is no dictionary to download for {tag}. If you have one for Hunspell, name its "
            ".dic file as dictionary in apeqe.toml"
        )
    return found
