"""`apeqe models`."""

from functools import partial
from pathlib import Path

from rich.filesize import decimal

from apeqe_core.errors import ModelError
from apeqe_core.models.catalogue import (
    SHIPPED_BUNDLES,
    bundle_folders,
    open_bundle,
    readable_bundles,
)
from apeqe_core.models.management import remove_bundle, verify_bundle
from apeqe_core.paths import model_dir
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.progress import watch_download


def list_models(terminal: Terminal) -> None:
    for name in bundle_folders():
        try:
            bundle = open_bundle(name)
        except ModelError as error:
            terminal.say(f"{name}: unusable: {error}")
            continue
        manifest = bundle.manifest
        size = bundle.missing_bytes
        state = f"needs a download of {decimal(size)}" if size else "ready"
        pair = f"{manifest.source_lang} to {manifest.target_lang}"
        terminal.say(f"{name}: {'any pair' if bundle.is_for_any_pair else pair}, {state}")
        terminal.say(f"  {manifest.description}")
        for backbone in manifest.backbones.values():
            terminal.say(f"  Backbone: {backbone.repository}")
        terminal.say(f"  Terms: {manifest.terms}")
    terminal.say(f"Downloads are kept in {model_dir()}")


def install_model(model: str, source: Path | None, terminal: Terminal) -> None:
    from apeqe_core.models.installing import install  # the network's libraries load slowly

    bundle = install(model, source, partial(watch_download, terminal))
    name, shipped = bundle.name, SHIPPED_BUNDLES / bundle.name
    if shipped.is_dir() and bundle.folder != shipped:
        terminal.warn(f"this hides the {name} that ships with apeqe, until you remove it")
    terminal.say(f"{name} is ready.")


def pack_model(model: str, output: Path | None, terminal: Terminal) -> None:
    from apeqe_core.models.installing import export

    path = export(model, output, partial(watch_download, terminal))
    terminal.say(f"Wrote {path} ({decimal(path.stat().st_size)}).")
    terminal.say(f"On the other machine, run: apeqe models install {path.name}")


def verify_models(model: str | None, terminal: Terminal) -> None:
    names = [model] if model else list(bundle_folders())
    unfetched = {
        bundle.folder.name
        for bundle in readable_bundles()
        if not all(map(Path.exists, bundle.backbone_folders))
    }
    for name in names:
        # A model that was never wanted is no fault, unless that leaves nothing to verify.
        if name in unfetched and not unfetched.issuperset(names):
            terminal.say(f"{name} is not downloaded.")
            continue
        try:
            verify_bundle(open_bundle(name))
            terminal.say(f"{name} is intact.")
        except ModelError as error:
            terminal.error(f"{name}: {error}")


def remove_model(name: str, terminal: Terminal) -> None:
    removed = remove_bundle(name)
    for folder in removed:
        terminal.say(f"Removed {folder}")
    if not removed:
        terminal.say(f"Nothing of {name} was downloaded or installed.")
    for other in readable_bundles():
        if other.name != name and other.backbone_folders.intersection(removed):
            terminal.warn(f"{other.name} has the same backbone, and now needs a download too")
