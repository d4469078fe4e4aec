"""`apeqe models`."""

from pathlib import Path

from rich.filesize import decimal

from apeqe_core.errors import ModelError
from apeqe_core.models import install_backbone, missing_bytes
from apeqe_core.models.catalogue import bundle_folders, open_bundle
from apeqe_core.models.management import install_bundle, remove_bundle, verify_bundle
from apeqe_core.paths import model_dir
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.progress import download_with_progress


def list_models(terminal: Terminal) -> None:
    for name in bundle_folders():
        try:
            manifest = open_bundle(name).manifest
        except ModelError as error:
            terminal.say(f"{name}: unusable: {error}")
            continue
        size = missing_bytes(manifest.backbone)
        state = f"needs a download of {decimal(size)}" if size else "ready"
        terminal.say(f"{name}: {manifest.source_lang} to {manifest.target_lang}, {state}")
        terminal.say(f"  {manifest.description}")
        terminal.say(f"  Backbone: {manifest.backbone.repository}")
        terminal.say(f"  Terms: {manifest.terms}")
    terminal.say(f"Downloads are kept in {model_dir()}")


def install_model(model: str, source: Path | None, terminal: Terminal) -> None:
    bundle = open_bundle(model)
    if source:
        install_backbone(bundle.manifest.backbone, source)
    else:
        download_with_progress(terminal, bundle.manifest.backbone)
    install_bundle(bundle)
    terminal.say(f"{bundle.name} is ready.")


def verify_models(model: str | None, terminal: Terminal) -> None:
    for name in [model] if model else bundle_folders():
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
