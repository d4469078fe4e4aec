"""`apeqe-lsp`. The server is imported only after `initialize` is answered, and torch later."""

from __future__ import annotations

import logging
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from apeqe_core import __version__
from apeqe_core.errors import ApeqeError
from apeqe_core.heap import lasting_objects
from apeqe_core.reviewer import Sensitivity
from apeqe_core.settings import Settings
from lsp_server.transport.handshake import Pipes, answer_initialize, take_pipes

if TYPE_CHECKING:
    from apeqe_core.resources import ModelLibrary
    from lsp_server.checking.configuration import Launch
    from lsp_server.checking.engine import Engine

_LANGUAGETOOL_PORT = 8081
_DEADLINE_SECONDS = 1.5


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--stdio", is_flag=True, help="Serve one editor on stdin and stdout (the default).")
@click.option("--ws", is_flag=True, help="Serve websocket clients on this computer.")
@click.option("--languagetool", is_flag=True, help="Serve OmegaT, as a LanguageTool server.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"[default: any free one for --ws, {_LANGUAGETOOL_PORT} for --languagetool]",
)
@click.option(
    "--deadline",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help=f"How long --languagetool waits for the model. [default: {_DEADLINE_SECONDS}]",
)
@click.option(
    "--sensitivity",
    type=click.Choice([choice.value for choice in Sensitivity]),
    help="How much to underline, unless the editor says otherwise.",
)
@click.option(
    "--glossary",
    type=click.Path(path_type=Path, readable=False),
    multiple=True,
    metavar="FILE",
    help="Required and forbidden terms, as TBX or CSV. May be repeated.",
)
@click.option(
    "--tm",
    type=click.Path(path_type=Path, readable=False),
    multiple=True,
    metavar="FILE",
    help="A translation memory to agree with. May be repeated.",
)
@click.option("--no-model", is_flag=True, help="Run only the rules.")
@click.option("--select", multiple=True, metavar="RULE,...", help="Run only these rules or kinds.")
@click.option("--ignore", multiple=True, metavar="RULE,...", help="Skip these rules or kinds.")
@click.option("--memory", metavar="NAME", help="A memory to use instead of each job's own, or off.")
@click.option(
    "--cache/--no-cache",
    default=None,
    help="Keep the model's answers on disk, and use those kept. [default: on]",
)
@click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Where --ws and --languagetool look for apeqe.toml. [default: the current folder]",
)
@click.version_option(__version__)
@click.pass_obj
def main(
    library: ModelLibrary | None,
    /,
    stdio: bool,
    ws: bool,
    languagetool: bool,
    port: int | None,
    deadline: float | None,
    project: Path | None,
    cache: bool | None,
    **settings: object,
) -> None:
    """A language server that underlines doubtful words in translations, and offers fixes."""
    if stdio + ws + languagetool > 1:
        raise click.UsageError("choose one of --stdio, --ws and --languagetool")
    if port is not None and not (ws or languagetool):
        raise click.UsageError("--port needs --ws or --languagetool")
    if deadline is not None and not languagetool:
        raise click.UsageError("--deadline needs --languagetool")
    if project is not None and not (ws or languagetool):
        raise click.UsageError("--project needs --ws or --languagetool")
    logging.basicConfig(format="apeqe-lsp: %(message)s")
    flags = {name: value for name, value in settings.items() if value}
    if cache is not None:
        flags["cache"] = cache
    try:
        Settings().updated(flags)
    except ApeqeError as error:
        _tell(str(error))
        sys.exit(2)
    pipes = None if ws or languagetool else answer_initialize(take_pipes())
    with lasting_objects():
        from lsp_server.checking.configuration import Launch
        from lsp_server.checking.engine import Engine
    anchor = None if pipes else project or Path.cwd()
    engine, launch = Engine(library), Launch(flags, anchor, is_anchor_chosen=project is not None)
    try:
        if languagetool:
            code = _serve_omegat(engine, launch, port, deadline or _DEADLINE_SECONDS)
        else:
            code = _serve_editors(engine, launch, pipes, port or 0)
    except ApeqeError as error:
        _tell(str(error))
        code = 2
    engine.memories.finish_writing()
    sys.stderr.flush()
    # An orderly exit would have to wait for the worker, which may be loading a model.
    os._exit(code)


def _serve_editors(engine: Engine, launch: Launch, pipes: Pipes | None, port: int) -> int:
    with lasting_objects():
        from lsp_server.server import create_server
        from lsp_server.transport.stdio import serve_stdio
    if pipes:
        return serve_stdio(create_server(engine, launch), pipes)
    from lsp_server.transport.websocket import serve_clients

    serve_clients(engine, lambda: create_server(engine, launch), port)
    return 0


def _serve_omegat(engine: Engine, launch: Launch, port: int | None, deadline: float) -> int:
    from lsp_server.languagetool.checking import DeadlineChecker
    from lsp_server.languagetool.endpoint import serve_languagetool

    checker = DeadlineChecker(engine, launch, deadline, _tell)
    serve_languagetool(checker, _LANGUAGETOOL_PORT if port is None else port)
    return 0


def _tell(message: str) -> None:
    click.echo(f"apeqe-lsp: {message}", err=True)
