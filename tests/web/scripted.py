"""`apeqe` with the scripted model, and one Dutch dictionary on offer: `scripted.py FOLDER edit`."""

import sys
from functools import partial
from pathlib import Path

from apeqe_core.dictionaries import downloads
from apeqe_core.resources import ModelLibrary
from editor_clients.terminal.cli import main
from lsp_server.checking.engine import Engine
from lsp_server.workbench import features
from tests.models.hub import described
from tests.server.script import Script, ScriptedModel

DICTIONARY = {"nl_NL.aff": b"SET UTF-8\n", "nl_NL.dic": b"2\nde\nhond\n"}

if __name__ == "__main__":
    model = ScriptedModel(Script(Path(sys.argv.pop(1))))
    library = ModelLibrary(model.find, model.missing_bytes, model.download, lambda *_: model)
    features.Engine = partial(Engine, library)
    files = tuple(described(*item) for item in DICTIONARY.items())
    downloads.offers = lambda: {"nl-NL": downloads.Offer("nl-NL", "nl", files)}
    main()
