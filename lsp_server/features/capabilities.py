"""The little that the server needs to know about its client."""

from dataclasses import dataclass

from lsprotocol import types as lsp

from apeqe_core.positions import Encoding


@dataclass(frozen=True)
class Capabilities:
    encoding: Encoding = Encoding.UTF16
    markdown: bool = False
    versioned_edits: bool = False
    action_literals: bool = False
    """Whether a code action can be more than a command."""
    applies_edits: bool = False
    """Whether it answers `workspace/applyEdit`."""
    progress: bool = False
    configuration: bool = False
    """Whether it answers `workspace/configuration`."""
    status: bool = False
    """Whether it wants `apeqe/status`."""


def read_capabilities(client: lsp.ClientCapabilities, encoding: str) -> Capabilities:
    hover = client.text_document and client.text_document.hover
    formats = (hover.content_format if hover else None) or ()
    actions = client.text_document and client.text_document.code_action
    edits = client.workspace and client.workspace.workspace_edit
    experimental = client.experimental if isinstance(client.experimental, dict) else {}
    return Capabilities(
        encoding=Encoding(encoding),
        markdown=next(iter(formats), None) == lsp.MarkupKind.Markdown,
        versioned_edits=bool(edits and edits.document_changes),
        action_literals=bool(actions and actions.code_action_literal_support),
        applies_edits=bool(client.workspace and client.workspace.apply_edit),
        progress=bool(client.window and client.window.work_done_progress),
        configuration=bool(client.workspace and client.workspace.configuration),
        status=bool(experimental.get("apeqeStatus")),
    )
