"""Builds the server for one client, and routes its messages."""

import contextlib
from functools import partial

import attrs
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from apeqe_core.errors import ApeqeError
from lsp_server.bilingual import features as bilingual
from lsp_server.checking.configuration import Launch
from lsp_server.checking.engine import Engine
from lsp_server.documents.conversions import to_offset
from lsp_server.features import requests, rewrites
from lsp_server.features.actions import FixParams
from lsp_server.features.capabilities import read_capabilities
from lsp_server.features.session import Session
from lsp_server.transport.handshake import (
    ADD_WORD,
    APPLY_FIX,
    DISMISS,
    DOWNLOAD_MODEL,
    IGNORE_RULE,
    RESTORE,
)
from lsp_server.transport.protocol import Connection

CURSOR = "apeqe/cursor"

_SECTION = "apeqe"


@attrs.frozen
class CursorParams:
    uri: str
    position: lsp.Position


@attrs.frozen
class FindingParams:
    uri: str
    segment: str
    finding: str = ""


@attrs.frozen
class WordParams:
    uri: str
    word: str


@attrs.frozen
class RuleParams:
    uri: str
    rule: str


class Server(Connection):
    def __init__(self, engine: Engine, launch: Launch) -> None:
        super().__init__()
        self.session = Session(self, engine, launch)
        self.bilingual = bilingual.register(self, self.session)

    def close(self) -> None:
        self.bilingual.close_all()
        self.session.close()


def create_server(engine: Engine, launch: Launch) -> Server:
    server = Server(engine, launch)
    _register_lifecycle(server)
    _register_settings(server)
    _register_synchronisation(server)
    _register_requests(server)
    _register_commands(server)
    return server


def _register_lifecycle(server: Server) -> None:
    @server.feature(lsp.INITIALIZE)
    def initialize(params: lsp.InitializeParams) -> None:
        encoding = server.workspace.position_encoding or lsp.PositionEncodingKind.Utf16
        server.session.start(read_capabilities(params.capabilities, encoding))
        if server.session.capabilities.action_literals:  # Only then may the kinds be named.
            options = lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix, rewrites.KIND])
            server.protocol.fm.feature_options[lsp.TEXT_DOCUMENT_CODE_ACTION] = options
        _configure(server, params.initialization_options)

    server.feature(lsp.SHUTDOWN)(lambda _: server.close())


def _register_settings(server: Server) -> None:
    async def ask() -> None:
        question = lsp.ConfigurationParams([lsp.ConfigurationItem(section=_SECTION)])
        with contextlib.suppress(JsonRpcException):
            for values in await server.workspace_configuration_async(question) or ():
                _configure(server, values)

    def changed(params: lsp.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and _SECTION in params.settings:
            _configure(server, params.settings)
        elif server.session.capabilities.configuration:
            server.session.tasks.spawn(ask())

    server.handle(lsp.WORKSPACE_DID_CHANGE_CONFIGURATION, lsp.DidChangeConfigurationParams, changed)


def _configure(server: Server, values: object) -> None:
    """Takes the settings with or without their section around them."""
    if isinstance(values, dict) and isinstance(section := values.get(_SECTION, values), dict):
        server.session.configure(section)


def _register_synchronisation(server: Server) -> None:
    session = server.session

    def opened(params: lsp.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        session.open(item.uri, item.version, item.text)

    def changed(params: lsp.DidChangeTextDocumentParams) -> None:
        item = params.text_document
        session.document(item.uri).change(item.version, params.content_changes)

    def will_save(params: lsp.WillSaveTextDocumentParams) -> None:
        session.document(params.text_document.uri).will_save(params.reason)

    def saved(params: lsp.DidSaveTextDocumentParams) -> None:
        session.document(params.text_document.uri).was_saved()

    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        session.close_document(params.text_document.uri)

    def moved(params: CursorParams) -> None:
        document = session.document(params.uri)
        document.look_at(to_offset(document.lines, params.position))

    server.handle(lsp.TEXT_DOCUMENT_DID_OPEN, lsp.DidOpenTextDocumentParams, opened)
    server.handle(lsp.TEXT_DOCUMENT_DID_CHANGE, lsp.DidChangeTextDocumentParams, changed)
    server.handle(lsp.TEXT_DOCUMENT_WILL_SAVE, lsp.WillSaveTextDocumentParams, will_save)
    server.handle(lsp.TEXT_DOCUMENT_DID_SAVE, lsp.DidSaveTextDocumentParams, saved)
    server.handle(lsp.TEXT_DOCUMENT_DID_CLOSE, lsp.DidCloseTextDocumentParams, closed)
    server.handle(CURSOR, CursorParams, moved)


def _register_requests(server: Server) -> None:
    server.handle(
        lsp.TEXT_DOCUMENT_CODE_ACTION,
        lsp.CodeActionParams,
        partial(requests.code_actions, server.session),
    )
    server.handle(lsp.TEXT_DOCUMENT_HOVER, lsp.HoverParams, partial(requests.hover, server.session))


def _register_commands(server: Server) -> None:
    session = server.session

    def dismiss(params: FindingParams) -> None:
        if not session.document(params.uri).checklist.dismiss(params.segment, params.finding):
            raise ApeqeError("nothing was dismissed: that finding is no longer there")

    def restore(params: FindingParams) -> None:
        session.document(params.uri).checklist.restore(params.segment)

    async def apply_fix(params: FixParams) -> None:
        if session.document(params.uri).version != params.version:
            raise ApeqeError("the fix was not applied: the text has changed since it was offered")
        answer = await server.workspace_apply_edit_async(lsp.ApplyWorkspaceEditParams(params.edit))
        if not answer.applied:
            raise ApeqeError("the editor did not apply the fix")

    async def add_word(params: WordParams) -> None:
        await session.document(params.uri).project.add_word(params.word)

    async def ignore_rule(params: RuleParams) -> None:
        file = await session.document(params.uri).project.switch_rule(params.rule, is_on=False)
        session.inform(f"{params.rule} is off. To undo that, take it out of ignore in {file}")

    server.command(DOWNLOAD_MODEL)(lambda *offers: session.fetch_models(offers))
    server.handle_command(DISMISS, FindingParams, dismiss)
    server.handle_command(RESTORE, FindingParams, restore)
    server.handle_command(APPLY_FIX, FixParams, apply_fix)
    server.handle_command(ADD_WORD, WordParams, add_word)
    server.handle_command(IGNORE_RULE, RuleParams, ignore_rule)
