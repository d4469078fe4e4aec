"""All that belongs to one client: its settings, its documents and the models that they use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lsprotocol import types as lsp
from pygls.uris import to_fs_path

from apeqe_core.checker import Checker
from apeqe_core.errors import ApeqeError
from apeqe_core.pairs import Languages
from apeqe_core.positions import Lines
from apeqe_core.settings import FILE_SETTINGS, Settings, SettingsError, setting_name
from lsp_server.checking.checklist import Checklist
from lsp_server.checking.configuration import Launch, Place
from lsp_server.checking.engine import Engine
from lsp_server.checking.models import ModelSlot
from lsp_server.checking.project import Project
from lsp_server.checking.reporter import Listener
from lsp_server.documents.open_document import OpenDocument
from lsp_server.documents.snapshot import Snapshot
from lsp_server.features.capabilities import Capabilities
from lsp_server.features.notices import Notices
from lsp_server.features.publisher import Publisher
from lsp_server.tasks import Tasks
from lsp_server.transport.protocol import Connection

_ON_DISK = ("model", "memory", "cache", *FILE_SETTINGS)
"""The settings that choose files to read or write."""


class Session:
    def __init__(self, connection: Connection, engine: Engine, launch: Launch) -> None:
        self.engine = engine
        self.capabilities = Capabilities()
        self.documents: dict[str, OpenDocument] = {}
        self.checklists: set[Checklist] = set()
        self.tasks = Tasks()
        self.on_read: list[Callable[[Snapshot], None]] = []
        self.on_close: list[Callable[[str], None]] = []
        self._connection = connection
        self._launch = launch
        self._chosen: dict[str, object] = {}
        self._notices = Notices(connection, engine.models, self.tasks)
        self._publishers: dict[str, Publisher] = {}
        self._models: dict[tuple[Languages, Settings], ModelSlot] = {}
        self._checkers: dict[Settings, Checker] = {}
        engine.models.on_change.add(self._model_changed)

    def start(self, capabilities: Capabilities) -> None:
        self.capabilities = capabilities
        self._notices.bars.is_supported = capabilities.progress
        self._notices.listen()

    def configure(self, values: Mapping[str, object]) -> None:
        """Applies the settings that are valid, and tells the user of the others."""
        before = self._chosen.copy()
        for key, value in values.items():
            try:
                self._choose(key, value)
            except SettingsError as error:
                self._warn(f"A setting is ignored: {error}")
        if self._chosen != before:
            for project in {checklist.project for checklist in self.checklists}:
                project.choose({**self._launch.flags, **self._chosen})

    def open(self, uri: str, version: int, text: str) -> None:
        self.close_document(uri)
        named = _path_of(uri)
        path = None if self._launch.anchor else named
        self.documents[uri] = OpenDocument(
            Snapshot(uri, version, Lines(text, self.capabilities.encoding), path),
            self.checklist(self.project(named), lambda _: self._publish(uri)),
            self._was_read,
        )
        self._publishers[uri] = Publisher(
            self._connection, self._notices.bars, self.documents[uri], self.capabilities.status
        )
        for languages, settings in list(self._models):  # One may have been installed meanwhile.
            self._find_model(languages, self._checkers[settings])

    def document(self, uri: str) -> OpenDocument:
        if uri not in self.documents:
            raise ApeqeError("the document is not open")
        return self.documents[uri]

    def close_document(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            document.close()
            self._publishers.pop(uri).close()
            for listener in self.on_close:
                listener(uri)

    def project(self, path: Path | None) -> Project:
        """The caller closes it."""
        return self._project(Place(path, self._launch))

    def project_on_disk(self, path: Path) -> Project:
        """For a file that the server itself has read, and so under that file's own settings."""
        return self._project(Place(path, replace(self._launch, anchor=path)))

    def use_flags(self, flags: Mapping[str, object]) -> None:
        """Those of the job that the client opens, in place of the process's."""
        self._launch = replace(self._launch, flags=flags)

    def _project(self, place: Place) -> Project:
        choices = {**self._launch.flags, **self._chosen}
        project = Project(place, choices, self.engine, self._warn)
        project.on_settings.append(self._refresh)
        return project

    def checklist(self, project: Project, listener: Listener) -> Checklist:
        return Checklist(self, project, listener)

    def slot(self, languages: Languages, project: Project) -> ModelSlot:
        found = self._models.get((languages, project.checker.settings))
        return found or self._find_model(languages, project.checker)

    def tell_failure(self, message: str) -> None:
        self._notices.tell(message, lsp.MessageType.Error)

    def inform(self, message: str) -> None:
        self._notices.tell(message, lsp.MessageType.Info)

    def fetch_models(self, offers: Sequence[object] = ()) -> None:
        """Downloads, or tries again, the models that open documents lack; or just those named."""
        models = {model for checklist in self.checklists for model in checklist.counts.models}
        self._notices.fetch(
            [m for m in models if not offers or (m.offer and m.offer.name in offers)]
        )

    def close(self) -> None:
        """Stops all work for this client, and sends nothing more."""
        self.engine.models.on_change.discard(self._model_changed)
        self._notices.close()
        self.tasks.cancel()
        for publisher in self._publishers.values():
            publisher.stop()
        while self.documents:
            self.documents.popitem()[1].close()
        for checklist in list(self.checklists):
            checklist.close()

    def _choose(self, key: str, value: object) -> None:
        name = setting_name(key)
        if value in (None, "", []):
            self._chosen.pop(name, None)
        elif not (self._launch.anchor and name in _ON_DISK):
            Settings().updated({key: value})
            self._chosen[name] = value

    def _warn(self, message: str) -> None:
        self._notices.tell(message, lsp.MessageType.Warning)

    def _find_model(self, languages: Languages, checker: Checker) -> ModelSlot:
        model = self.engine.models.get(languages, checker)
        self._models[languages, checker.settings], self._checkers[checker.settings] = model, checker
        self._notices.follow(model)
        return model

    def _refresh(self) -> None:
        before, self._models = set(self._models.values()), {}
        for checklist in self.checklists:
            checklist.refresh()
        for model in before - set(self._models.values()):
            self._notices.unfollow(model)

    def _model_changed(self, model: ModelSlot) -> None:
        if model in self._models.values():
            self._notices.follow(model)
            for checklist in self.checklists:
                checklist.resume()

    def _was_read(self, snapshot: Snapshot) -> None:
        self._publishers[snapshot.uri].follow(snapshot)
        if self.documents[snapshot.uri].current:
            self._publish(snapshot.uri)
            for listener in self.on_read:
                listener(snapshot)

    def _publish(self, uri: str) -> None:
        self._publishers[uri].publish()


def _path_of(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path) if path and "\0" not in path else None
