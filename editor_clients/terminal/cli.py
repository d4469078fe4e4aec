"""The commands and their options. The work is imported late, so that `--help` is instant."""

import os
import signal
import sys
from pathlib import Path
from typing import Any, NoReturn

import click

from apeqe_core import __version__
from apeqe_core.errors import ApeqeError
from editor_clients.terminal.console import OutputClosed, Terminal
from editor_clients.terminal.exits import Exit
from editor_clients.terminal.options import (
    PATH,
    ci_options,
    memory_option,
    parse_request,
    reading_options,
    rule_options,
    shared_options,
    source_option,
)
from editor_clients.terminal.wildcards import expanded


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="apeqe", message="%(prog)s %(version)s")
def apeqe() -> None:
    """A spell-checker for meaning, for translations. Your text never leaves this machine."""


@apeqe.command()
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@click.option(
    "--format",
    "report",
    type=click.Choice(["text", "json", "html", "sarif", "github", "xlsx"]),
    help="The kind of report. Default: the one that --output's ending names, or text.",
)
@click.option("--output", type=PATH, metavar="FILE", help="Write the report here.")
@ci_options
@shared_options
@source_option
@click.pass_obj
def check(
    terminal: Terminal,
    /,
    files: tuple[Path, ...],
    report: str | None,
    output: Path | None,
    write_baseline: Path | None,
    skip_others: bool,
    **options: Any,
) -> Exit:
    """Mark what is likely wrong in files or folders.

    Exits with 0 if there are no findings, 1 if there are, and 2 on an error or when nothing
    could be checked.
    """
    from editor_clients.terminal.commands.check import CheckOptions, check_files

    how = CheckOptions(report, output, write_baseline, skip_others)
    return check_files(files, parse_request(**options), how, terminal)


@apeqe.command()
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@click.option("--output", type=PATH, metavar="FILE", help="Write to this new CSV file.")
@click.option(
    "--min-count",
    type=click.IntRange(2),
    default=3,
    show_default=True,
    metavar="N",
    help="In how many different segments a term must occur.",
)
@reading_options
@source_option
@click.pass_obj
def terms(
    terminal: Terminal,
    /,
    files: tuple[Path, ...],
    output: Path | None,
    min_count: int,
    **options: Any,
) -> None:
    """Export a job's likely terms, with their translations, as a glossary."""
    from editor_clients.terminal.commands.terms import export_terms

    export_terms(files, output, min_count, parse_request(**options), terminal)


@apeqe.command()
@click.argument("path", type=PATH, default=".", metavar="[FILE]")
@rule_options
@click.pass_obj
def rules(terminal: Terminal, /, path: Path, **options: Any) -> None:
    """List the rules, and which are on for a file or the current folder."""
    from editor_clients.terminal.commands.rules import list_rules

    list_rules(path, parse_request(**options), terminal)


@apeqe.command()
@click.argument("file", type=PATH)
@click.option("--output", type=PATH, metavar="FILE", help="Write here, and leave FILE as it is.")
@click.option("--diff", is_flag=True, help="Show the changes. Writes nothing, but for --output.")
@click.option(
    "--unsafe-fixes",
    is_flag=True,
    help="Apply the preferred guesses too, and unconfirm each segment that changes.",
)
@click.option("--interactive", is_flag=True, help="Ask about each fix, safe or a guess.")
@shared_options
@source_option
@click.pass_obj
def fix(
    terminal: Terminal,
    /,
    file: Path,
    output: Path | None,
    diff: bool,
    unsafe_fixes: bool,
    interactive: bool,
    **options: Any,
) -> Exit:
    """Apply the fixes that cannot change the meaning, and list them.

    A file that is replaced is kept as FILE.bak.
    """
    from editor_clients.terminal.commands.fix import FixOptions, fix_file

    how = FixOptions(output, diff, unsafe_fixes, interactive)
    return fix_file(file, parse_request(**options), how, terminal)


@apeqe.command()
@click.argument("job", type=PATH, required=False, metavar="[FILE|FOLDER]")
@click.option("--watch", is_flag=True, help="Never write: check again when another tool saves.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Serve on this port.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@shared_options
@source_option
def edit(job: Path | None, watch: bool, port: int | None, no_browser: bool, **options: Any) -> None:
    """Review a job in the browser. Without one, open the start page."""
    from apeqe_core.settings import setting_name
    from editor_clients.terminal.commands.edit import edit_job
    from editor_clients.web.launch import Start

    request = parse_request(**options)
    flags = {setting_name(key): value for key, value in request.flags.items()}
    edit_job(Start(job, watch, flags, request.encoding, request.source, port, not no_browser))


@apeqe.command()
@click.option("--remove", is_flag=True, help="Take it out again.")
@click.pass_obj
def shortcut(terminal: Terminal, /, remove: bool) -> None:
    """Put the editor in the system's menu, to start it without a terminal."""
    from editor_clients.terminal.commands.shortcut import set_shortcut

    set_shortcut(remove, terminal)


@apeqe.command()
@click.argument("file", type=PATH)
@click.option(
    "--from", "mt", type=PATH, metavar="MT_FILE", help="FILE as it was before post-editing."
)
@reading_options
@source_option
@memory_option
@click.pass_obj
def learn(terminal: Terminal, /, file: Path, mt: Path | None, **options: Any) -> None:
    """Learn the corrections of a past job.

    FILE is a table with the columns source, mt and target. With --from, it is a post-edited
    file in any format.
    """
    from editor_clients.terminal.commands.learn import learn_file

    learn_file(file, mt, parse_request(**options), terminal)


@apeqe.group()
def memory() -> None:
    """List, export and forget what was learnt."""


@memory.command("list")
@click.option("--all", "everything", is_flag=True, help="Show every correction.")
@memory_option
@click.pass_obj
def list_corrections(terminal: Terminal, /, everything: bool, **options: Any) -> None:
    """Show the memories, and the commonest corrections of one."""
    from editor_clients.terminal.commands.memory import list_memory

    list_memory(parse_request(**options), everything, terminal)


@memory.command()
@click.argument("file", type=PATH)
@memory_option
@click.pass_obj
def export(terminal: Terminal, /, file: Path, **options: Any) -> None:
    """Write the learnt segments to a CSV file, which apeqe learn reads."""
    from editor_clients.terminal.commands.memory import export_memory

    export_memory(file, parse_request(**options), terminal)


@memory.command()
@click.argument("text", required=False)
@click.option("--dismissals", is_flag=True, help="Bring dismissed findings back.")
@click.option("--all", "everything", is_flag=True, help="Erase the whole memory.")
@memory_option
@click.pass_obj
def forget(
    terminal: Terminal, /, text: str | None, dismissals: bool, everything: bool, **options: Any
) -> None:
    """Erase the segments that hold TEXT, and all that they taught. Clears the cache too."""
    from editor_clients.terminal.commands.memory import forget_some

    forget_some(text, dismissals, everything, parse_request(**options), terminal)


@apeqe.group()
def cache() -> None:
    """Clear the model's answers that are kept on disk."""


@cache.command()
@click.pass_obj
def clear(terminal: Terminal, /) -> None:
    """Delete them all. Memories and models stay."""
    from editor_clients.terminal.commands.cache import clear_answers

    clear_answers(terminal)


@apeqe.group()
def dictionaries() -> None:
    """List, install and remove spelling dictionaries."""


@dictionaries.command("list")
@click.pass_obj
def list_spellings(terminal: Terminal, /) -> None:
    """Show those on this machine, and those that can be downloaded."""
    from editor_clients.terminal.commands.dictionaries import list_dictionaries

    list_dictionaries(terminal)


@dictionaries.command("install")
@click.argument("language")
@click.pass_obj
def install_spelling(terminal: Terminal, /, language: str) -> None:
    """Download LibreOffice's dictionary for a language, such as de or pt-BR."""
    from editor_clients.terminal.commands.dictionaries import install_dictionaries

    install_dictionaries(language, terminal)


@dictionaries.command("remove")
@click.argument("language")
@click.pass_obj
def remove_spelling(terminal: Terminal, /, language: str) -> None:
    """Delete a dictionary that apeqe has downloaded."""
    from editor_clients.terminal.commands.dictionaries import remove_dictionaries

    remove_dictionaries(language, terminal)


@apeqe.group()
def models() -> None:
    """List, install, test, pack, verify and remove models."""


_LANGUAGES = click.option(
    "--languages", metavar="PAIR", help="Such as en-nl, for a model that is not for one pair."
)
_TEST_TEXT = click.option(
    "--tm",
    type=PATH,
    metavar="FILE",
    help="Test on this TMX or other bilingual file of correct translations.",
)


@models.command("list")
@click.pass_obj
def list_(terminal: Terminal, /) -> None:
    """Show the models, and whether each is ready."""
    from editor_clients.terminal.commands.models import list_models

    list_models(terminal)


@models.command()
@click.argument("model", default="en-de", metavar="[MODEL]")
@click.option(
    "--from",
    "source",
    type=PATH,
    metavar="PATH",
    help="Take the backbone from this folder or packed model instead of downloading it.",
)
@_LANGUAGES
@_TEST_TEXT
@click.pass_obj
def install(
    terminal: Terminal, /, model: str, source: Path | None, languages: str | None, tm: Path | None
) -> None:
    """Make a model ready for use offline (default: en-de).

    MODEL is a name, a folder, a zip or tar archive, an archive's URL, or a Hugging Face
    repository, as hf:OWNER/NAME[@REVISION]. A language pair such as en-nl means its OPUS-MT
    translator. That, and any Marian model in a folder or repository, must pass a self-test.
    """
    from editor_clients.terminal.commands.models import install_model

    install_model(model, source, languages, tm, terminal)


@models.command("test")
@click.argument("model", default="en-de", metavar="[NAME|PATH]")
@_LANGUAGES
@_TEST_TEXT
@click.option("--save", is_flag=True, help="Keep the thresholds, for an installed translator.")
@click.pass_obj
def self_test(
    terminal: Terminal, /, model: str, languages: str | None, tm: Path | None, save: bool
) -> Exit:
    """Plant errors in correct translations, and count those that a model finds."""
    from editor_clients.terminal.commands.models import test_model

    return test_model(model, languages, tm, save, terminal)


@models.command()
@click.argument("model", default="en-de", metavar="[NAME|PATH]")
@click.option("--output", type=PATH, metavar="FILE", help="Write here, instead of to NAME.zip.")
@click.pass_obj
def pack(terminal: Terminal, /, model: str, output: Path | None) -> None:
    """Write a model and its backbone to one archive.

    On a machine with no network, apeqe models install takes that archive.
    """
    from editor_clients.terminal.commands.models import pack_model

    pack_model(model, output, terminal)


@models.command()
@click.argument("model", required=False, metavar="[NAME|PATH]")
@click.pass_obj
def verify(terminal: Terminal, /, model: str | None) -> None:
    """Compare the files of one model, or of all, with their checksums."""
    from editor_clients.terminal.commands.models import verify_models

    verify_models(model, terminal)


@models.command()
@click.argument("name")
@click.pass_obj
def remove(terminal: Terminal, /, name: str) -> None:
    """Delete what was downloaded or installed for a model."""
    from editor_clients.terminal.commands.models import remove_model

    remove_model(name, terminal)


@apeqe.command()
@click.pass_obj
def doctor(terminal: Terminal, /) -> Exit:
    """Show versions, device, models and folders, and what is wrong. It shows none of your text.

    Exits with 1 if something is wrong.
    """
    from editor_clients.terminal.commands.doctor import examine

    return examine(terminal)


def main() -> NoReturn:
    terminal = Terminal()
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, _unwind)
    try:
        status = _run(terminal)
    except OutputClosed:
        _drop_pending_output()
        status = Exit.OUTPUT_CLOSED
    sys.exit(status)


def _unwind(number: int, _: object) -> NoReturn:
    """So that a save or a download that is under way takes its temporary file with it."""
    sys.exit(128 + number)


def _run(terminal: Terminal) -> int:
    try:
        arguments = list(expanded(sys.argv[1:])) if os.name == "nt" else sys.argv[1:]
        status = apeqe.main(arguments, "apeqe", obj=terminal, standalone_mode=False)
        return Exit.ERROR if terminal.errors else status or Exit.OK
    except (click.Abort, KeyboardInterrupt):
        return Exit.INTERRUPTED
    except click.ClickException as error:
        error.show()
    except ApeqeError as error:
        terminal.error(str(error))
    except OutputClosed:
        raise
    except OSError as error:
        _drop_pending_output()
        terminal.error(f"{error.filename or 'input or output failed'}: {error.strerror or error}")
    except Exception as error:
        if os.environ.get("APEQE_DEBUG"):
            raise
        # Python's own status for a crash is 1, which scripts would take for "findings".
        terminal.error(f"a bug in apeqe ({type(error).__name__}); APEQE_DEBUG=1 shows where")
    return Exit.ERROR


def _drop_pending_output() -> None:
    """Or Python tries to write it once more at exit, and complains."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
