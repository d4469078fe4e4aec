"""`apeqe models`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rich.filesize import decimal

from apeqe_core.errors import ModelError
from apeqe_core.models.catalogue import (
    SHIPPED_BUNDLES,
    bundle_folders,
    open_bundle,
    readable_bundles,
)
from apeqe_core.models.management import remove_bundle, verify_bundle
from apeqe_core.models.offers import format_quality
from apeqe_core.models.opus import parse_pair
from apeqe_core.paths import model_dir
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.exits import Exit
from editor_clients.terminal.progress import progress_bar, watch_download

if TYPE_CHECKING:
    from apeqe_core.translators.installing import Choices
    from apeqe_core.translators.self_test import Rates, Report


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
        if quality := format_quality(manifest):
            terminal.say(f"  Quality: {quality}")
        terminal.say(f"  Terms: {manifest.terms}")
    terminal.say("For another pair, install its OPUS-MT translator: apeqe models install en-nl")
    terminal.say(f"Downloads are kept in {model_dir()}")


def install_model(
    model: str, source: Path | None, languages: str | None, memory: Path | None, terminal: Terminal
) -> None:
    from apeqe_core.translators import installing  # the network's libraries load slowly

    choices = replace(_choices(languages, memory, terminal), backbone_from=source)
    try:
        bundle, report = installing.install_model(model, choices)
    except installing.FailedSelfTest as failure:
        _show(failure.report, terminal)
        raise
    if report:
        _show(report, terminal)
    name, shipped = bundle.name, SHIPPED_BUNDLES / bundle.name
    if shipped.is_dir() and bundle.folder != shipped:
        terminal.warn(f"this hides the {name} that ships with apeqe, until you remove it")
    terminal.say(f"{name} is ready.")


def test_model(
    model: str, languages: str | None, memory: Path | None, save: bool, terminal: Terminal
) -> Exit:
    from apeqe_core.translators.bundling import is_self_tested
    from apeqe_core.translators.installing import repeat_self_test

    bundle, report = repeat_self_test(model, _choices(languages, memory, terminal), save)
    assert report
    _show(report, terminal)
    is_ours = is_self_tested(bundle)
    # Thresholds that were fitted on this very text would flatter.
    if (memory or not is_ours) and not save:
        terminal.say(_row("with the thresholds in use", report.outcome.as_set))
    if report.has_failed:
        advice = f" Nothing was changed. To stop using it, run: apeqe models remove {bundle.name}"
        terminal.say(f"Here the translator is not clearly better than none.{advice * is_ours}")
        return Exit.FINDINGS
    if save:
        terminal.say(f"{bundle.name} has the new thresholds.")
    elif memory and is_ours:
        terminal.say("To use the thresholds that were fitted on your text, add --save.")
    return Exit.OK


def _choices(languages: str | None, memory: Path | None, terminal: Terminal) -> "Choices":
    from apeqe_core.translators.installing import Choices

    pair = None if languages is None else parse_pair(languages)
    if languages is not None and pair is None:
        raise ModelError(f"{languages!r} is not a language pair, such as en-nl or en-pt-BR")
    testing = partial(progress_bar, terminal, "Testing")
    return Choices(pair, memory, watch=partial(watch_download, terminal), testing=testing)


def _show(report: "Report", terminal: Terminal) -> None:
    terminal.say(
        f"Self-test on {report.correct} correct translations, "
        f"and {report.planted} with a planted error:"
    )
    if report.with_translator:
        terminal.say(_row("with the translator", report.with_translator.fitted))
    terminal.say(_row("with no translator", report.fallback.fitted))


def _row(title: str, rates: "Rates") -> str:
    return (
        f"  {title + ':':<27}{rates.found:>5.0%} of the errors found,"
        f"{rates.false_alarms:>4.0%} false alarms"
    )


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
