"""`apeqe cache`."""

from rich.filesize import decimal

from apeqe_core.cache import cache_folder, clear_cache
from editor_clients.terminal.console import Terminal


def clear_answers(terminal: Terminal) -> None:
    if freed := clear_cache():
        terminal.say(f"Cleared the cache in {cache_folder()} ({decimal(freed)}).")
    else:
        terminal.say("The cache is empty.")
