"""All that belongs to one client: its settings, its documents and the models that they use."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from lsprotocol import types as lsp

from apeqe_core.errors import ApeqeError
from apeqe_core.pairs import Pair
from apeqe_core.positions import Lines
from apeqe_core.settings import Settings, SettingsError
from lsp_server.capabilities import Capabilities
from lsp_server.checklist import Checklist, Listener
from lsp_server.checks import Question
from lsp_server.engine import Engine
from lsp_server.models import Model
from lsp_server.notices import Notices
from lsp_server.open_document import OpenDocument
from lsp_server.protocol import Connection
from lsp_server.publisher import Publisher
from lsp_server.snapshot import Snapshot
from lsp_server.tasks import Tasks


class Session:
    def __init__(
        self, connection: Connection, engine: Engine, settings: Settings, fixed: Collection[str]
    ) -> None:
        self.engine = engine
        self.settings = settings
        self.capabilities = Capabilities()
        self.documents: dict[str, OpenDocument] = {}
        self.checklists: set[Checklist] = set()
        self.tasks = Tasks()
        self.on_read: list[Callable[[Snapshot], None]] = []
        self.on_close: list[Callable[[str], None]] = []
        self._connection = connection
        self._fixed = {name: getattr(settings, name) for name in fixed}
        self._options = settings.review_options
        self._notices = Notices(connection, engine.models, self.tasks)
        self._publishers: dict[str, Publisher] = {}
        self._models: dict[tuple[str | None, str | None], Model] = {}
        engine.models.on_change.add(self._model_changed)

    def start(self, capabilities: Capabilities) -> None:
        self.capabilities = capabilities
        self._notices.bars.is_supported = capabilities.progress

    def configure(self, values: Mapping[str, object]) -> None:
        """Applies the settings that are valid, and tells the user of the others."""
        settings = self.settings
        for key, value in values.items():
            try:
                settings = settings.updated({key: value})
            except SettingsError as error:
                self._notices.tell(f"A setting is ignored: {error}", lsp.MessageType.Warning)
        settings = replace(settings, **self._fixed)
        if settings != self.settings:
            self.settings, self._options = settings, settings.review_options
            self._forget_models()
            for checklist in self.checklists:
                checklist.refresh()
            for document in self.documents.values():
                document.configure(settings)

    def open(self, uri: str, version: int, text: str) -> None:
        self.close_document(uri)
        self._publishers[uri] = Publisher(
            self._connection, self._notices.bars, uri, self.capabilities.status
        )
        self.documents[uri] = OpenDocument(
            Snapshot(uri, version, Lines(text, self.capabilities.encoding), self.settings),
            self.checklist(lambda _: self._publish(uri)),
            self._was_read,
        )
        for languages in list(self._models):  # The user may have installed one meanwhile.
            self._find_model(languages)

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

    def checklist(self, listener: Listener) -> Checklist:
        return Checklist(self, listener)

    def question(self, pair: Pair) -> Question:
        languages = (pair.source_lang, pair.target_lang)
        model = self._models.get(languages) or self._find_model(languages)
        return Question(pair, model, self._options)

    def tell_failure(self, message: str) -> None:
        self._notices.tell(message, lsp.MessageType.Error)

    def fetch_models(self) -> None:
        """Downloads, or tries again, the models that this client's documents lack."""
        for model in set(self._models.values()):
            self._notices.fetch(model)

    def close(self) -> None:
        """Stops all work for this client, and sends nothing more."""
        self.engine.models.on_change.discard(self._model_changed)
        self.tasks.cancel()
        while self.documents:
            self.documents.popitem()[1].close()
        for checklist in list(self.checklists):
            checklist.close()

    def _find_model(self, languages: tuple[str | None, str | None]) -> Model:
        model = self._models[languages] = self.engine.models.get(*languages, self.settings)
        self._notices.follow(model)
        return model

    def _forget_models(self) -> None:
        for model in self._models.values():
            self._notices.unfollow(model)
        self._models.clear()

    def _model_changed(self, model: Model) -> None:
        if model in self._models.values():
            self._notices.follow(model)
            for checklist in self.checklists:
                checklist.resume()

    def _was_read(self, snapshot: Snapshot) -> None:
        self._publish(snapshot.uri)
        for listener in self.on_read:
            listener(snapshot)

    def _publish(self, uri: str) -> None:
        document = self.documents[uri]
        if document.current:
            self._publishers[uri].publish(document.current, document.checklist)
