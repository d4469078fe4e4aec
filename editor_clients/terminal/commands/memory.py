"""`apeqe memory`. Without a name, it is the memory of the job in the working folder."""

from dataclasses import replace
from pathlib import Path

from apeqe_core.cache import clear_cache
from apeqe_core.errors import ApeqeError
from apeqe_core.memory import Memory, StoreError, memory_names, open_memory
from apeqe_core.memory.overview import Habit, habits, mentioning
from apeqe_core.memory.tables import export_table
from apeqe_core.memory.varieties import Varieties
from apeqe_core.settings import Settings
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.options import Request
from editor_clients.terminal.results import counted

_HABITS_SHOWN = 20
_NONE_HERE = "no memory is used here, as it is switched off or this folder is no one job's"
_SHARED = "default"
"""An earlier release kept all that was learnt outside a project under this name."""


def required_memory(settings: Settings) -> Memory:
    memory = open_memory(settings)
    if memory is None:
        raise ApeqeError(f"{_NONE_HERE}; name one with --memory")
    return memory


def list_memory(request: Request, everything: bool, terminal: Terminal) -> None:
    settings = request.settings_for(Path())
    for name in memory_names():
        try:
            terminal.say(_summary(required_memory(replace(settings, memory=name))))
        except StoreError as error:
            terminal.error(str(error))
    if _SHARED in memory_names() and settings.memory != _SHARED:
        terminal.say(
            f"The memory {_SHARED} may hold several clients' text, so it is used only if you ask: "
            f'--memory {_SHARED}, or memory = "{_SHARED}" in apeqe.toml.'
        )
    if "memory" not in request.flags and settings.memory not in memory_names():
        here = f"The memory here, {settings.memory}, has learnt nothing yet."
        terminal.say(here if settings.memory else f"{_NONE_HERE.capitalize()}.")
        return
    memory = _existing(request)
    found = habits(memory.lessons())
    terminal.say("")
    terminal.say(f"{counted(len(found), 'correction')} in {memory.path}")
    for habit in found if everything else found[:_HABITS_SHOWN]:
        terminal.say(f"{habit.times:>7,}  {_pair(habit.languages)}  {_change(habit)}")
    if found[_HABITS_SHOWN:] and not everything:
        terminal.say(f"--all shows the other {len(found) - _HABITS_SHOWN:,}.")


def export_memory(path: Path, request: Request, terminal: Terminal) -> None:
    lessons = _existing(request).lessons()
    data = export_table(lessons)
    try:
        file = path.open("xb")
    except FileExistsError:
        raise ApeqeError(f"{path} exists, and is not overwritten") from None
    try:
        with file:
            file.write(data)
    except OSError as error:
        path.unlink()
        raise ApeqeError(f"{path}: not written: {error.strerror or error}") from None
    terminal.say(f"Wrote {counted(len(lessons), 'segment')} to {path}.")


def forget_some(
    text: str | None, dismissals: bool, everything: bool, request: Request, terminal: Terminal
) -> None:
    if sum([bool(text and text.strip()), dismissals, everything]) != 1:
        raise ApeqeError("name one thing to forget: some TEXT, --dismissals or --all")
    memory = _existing(request)
    if everything:
        memory.forget_all()
        forgotten = "everything"
    elif dismissals:
        forgotten = counted(memory.forget_dismissals(), "dismissal")
    else:
        lessons = mentioning(memory.lessons(), text or "")
        memory.forget(lessons)
        forgotten = counted(len(lessons), "segment")
    memory.compact()
    terminal.say(f"Erased {forgotten} from the memory {memory.name}.")
    # Nothing tells one client's answers from another's, so all of them go.
    if not dismissals and clear_cache():
        terminal.say("Cleared the cache of the model's answers.")


def _existing(request: Request) -> Memory:
    settings, names = request.settings_for(Path()), memory_names()
    if settings.memory not in names:
        others = f"name one with --memory ({', '.join(names)})" if names else "nothing was learnt"
        cause = f"there is no memory {settings.memory}" if settings.memory else _NONE_HERE
        raise ApeqeError(f"{cause}: {others}")
    return required_memory(settings)


def _summary(memory: Memory) -> str:
    segments, dismissals = memory.size()
    parts = [f"{counted(n, 'segment')} {_pair(languages)}" for languages, n in segments.items()]
    parts += [counted(dismissals, "dismissal")] if dismissals else []
    return f"{memory.name}: {', '.join(parts) or 'empty'}"


def _pair(languages: Varieties) -> str:
    return "-".join(language or "?" for language in languages)


def _change(habit: Habit) -> str:
    if habit.old and habit.new:
        return f"{habit.old} -> {habit.new}"
    return f'delete "{habit.old}"' if habit.old else f'insert "{habit.new}"'
