"""Installs whatever the user names. A Marian translator becomes a bundle if it passes its test."""

import gc
import os.path
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from apeqe_core.errors import ModelError
from apeqe_core.languages import likely_subtags
from apeqe_core.models import marian, opus
from apeqe_core.models.backbones import backbone_folder, is_intact
from apeqe_core.models.catalogue import (
    SHIPPED_BUNDLES,
    Bundle,
    bundle_folders,
    open_bundle,
    readable_bundles,
)
from apeqe_core.models.delivery import NotOnHub, Watch, incoming, refusing, unwatched
from apeqe_core.models.downloads import Progress, install_backbone
from apeqe_core.models.estimators import ENCODER, TRANSLATOR
from apeqe_core.models.installing import install, provide_backbone
from apeqe_core.models.libraries import require_torch
from apeqe_core.models.management import require_files
from apeqe_core.models.manifest import MANIFEST_NAME, BackboneSpec
from apeqe_core.models.marian_download import fetch_description, fetch_weights, pin
from apeqe_core.models.offers import base_bundle
from apeqe_core.models.origins import DEFAULT_REVISION, Folder, Repository, parse_origin
from apeqe_core.reviewer import Passage
from apeqe_core.translators.bundling import (
    draft_bundle,
    fallback_for,
    is_self_tested,
    setup_of,
    store,
)
from apeqe_core.translators.self_test import Report, run_self_test
from apeqe_core.translators.texts import correct_passages


@dataclass(frozen=True)
class Choices:
    languages: tuple[str, str] | None = None
    """For a model whose files do not name them."""
    memory: Path | None = None
    """The user's correct translations, to test on."""
    backbone_from: Path | None = None
    watch: Watch = unwatched
    testing: Callable[[], AbstractContextManager[Progress]] = lambda: nullcontext(_ignore)


class Tested(NamedTuple):
    bundle: Bundle
    report: Report | None
    """None for a bundle that was made elsewhere."""


class FailedSelfTest(ModelError):
    def __init__(self, report: Report) -> None:
        super().__init__(
            "in its self-test the translator was not clearly better than none, so it is not used. "
            "For a model that needs no translator, run: apeqe models install multi"
        )
        self.report = report


def install_model(model: str, choices: Choices) -> Tested:
    """`model` is also a language pair, or a folder or repository that holds a Marian model."""
    require_torch()
    if model not in bundle_folders():
        folder = Path(os.path.expanduser(model))  # noqa: PTH111
        if marian.is_marian(folder) and not (folder / MANIFEST_NAME).exists():
            return _from_folder(folder, choices)
        if (pair := opus.parse_pair(model)) and not os.path.lexists(folder / MANIFEST_NAME):
            model = opus.model_name(*pair)
            if not (SHIPPED_BUNDLES / model).is_dir():
                return _for_pair(pair, choices)
    origin = parse_origin(model)
    if choices.languages or choices.memory:
        if isinstance(origin, Repository):
            return _from_hub(origin, choices)
        raise ModelError(
            f"--languages and --tm are for installing a Marian translator, and {model} is a "
            "finished model. To test one on your own text, run: apeqe models test"
        )
    try:
        return Tested(install(model, choices.backbone_from, choices.watch), None)
    except NotOnHub:
        assert isinstance(origin, Repository)
        return _from_hub(origin, choices)


def install_offer(name: str, progress: Progress) -> None:
    """Each download, and then the self-test, reports from 0 again."""
    told = nullcontext(progress)
    install_model(name, Choices(watch=lambda what, size: told, testing=lambda: told))


def repeat_self_test(model: str, choices: Choices, save: bool = False) -> Tested:
    """With `save`, an installed translator takes the new thresholds."""
    require_torch()
    bundle = open_bundle(model)
    own = bundle.manifest.source_lang, bundle.manifest.target_lang
    if bundle.is_for_any_pair and not choices.languages:
        raise ModelError(f"{bundle.name} is for any pair: name one, as in --languages en-nl")
    languages = choices.languages or own
    if not bundle.serves(*languages):
        raise ModelError(f"the model {bundle.name} is not for {' to '.join(languages)}")
    if save and not is_self_tested(bundle):
        raise ModelError(f"--save is for a translator that you have installed, not {bundle.name}")
    setup, passages = setup_of(bundle, languages), correct_passages(languages, choices.memory)
    require_files(bundle)
    with choices.testing() as progress:
        report = run_self_test(setup, fallback_for(setup), passages, progress)
    return Tested(store(bundle, report) if save and not report.has_failed else bundle, report)


def _for_pair(pair: tuple[str, str], choices: Choices) -> Tested:
    if choices.languages not in (None, pair):
        raise ModelError("the model's name gives the languages already: leave out --languages")
    choices, source = replace(choices, languages=pair), choices.backbone_from
    if source and marian.is_marian(source):
        encoder = source if (source / ENCODER).is_dir() else None
        return _from_folder(source, replace(choices, backbone_from=encoder))
    passages, tried = correct_passages(pair, choices.memory), opus.candidates(*pair)
    for name, is_backwards in tried:
        try:
            return _from_hub(Repository(name, DEFAULT_REVISION), choices, is_backwards, passages)
        except NotOnHub:
            continue
    raise ModelError(
        f"OPUS-MT has no translator for {' to '.join(pair)} under its usual names "
        f"({', '.join(name for name, _ in tried)}). Name another Marian model, as in: apeqe models "
        f"install hf:OWNER/NAME --languages {'-'.join(pair)}, or run: apeqe models install multi"
    )


def _from_folder(folder: Path, choices: Choices) -> Tested:
    with refusing(Folder(folder), folder):
        languages, is_backwards = _direction(folder, choices.languages, False)
        translator = pin(folder, None)
    passages = correct_passages(languages, choices.memory)
    _provide_encoder(choices)
    return _adopt(draft_bundle(translator, languages, is_backwards), folder, passages, choices)


def _from_hub(
    origin: Repository,
    choices: Choices,
    is_backwards: bool = False,
    passages: Sequence[Passage] = (),
) -> Tested:
    """The weights come last, when all else is known to be in order."""
    with incoming(origin, TRANSLATOR) as scratch:
        translator = _at_hand(origin)
        folder = backbone_folder(translator) if translator else scratch
        with refusing(origin, folder):
            commit = origin if translator else fetch_description(origin, folder)
            languages, is_backwards = _direction(folder, choices.languages, is_backwards)
        passages = passages or correct_passages(languages, choices.memory)
        _provide_encoder(choices)
        if translator is None:
            with refusing(origin, folder):
                fetch_weights(commit, folder, choices.watch)
                translator = pin(folder, commit)
        return _adopt(draft_bundle(translator, languages, is_backwards), folder, passages, choices)


def _at_hand(origin: Repository) -> BackboneSpec | None:
    """The same translator, where it serves another pair or the other direction already."""
    specs = (
        one.manifest.backbones.get(TRANSLATOR) for one in readable_bundles() if is_self_tested(one)
    )
    same = (
        spec
        for spec in specs
        if spec
        and spec.repository == origin.name
        and origin.revision in (DEFAULT_REVISION, spec.revision)
    )
    return next(filter(is_intact, same), None)


def _direction(
    folder: Path, wanted: tuple[str, str] | None, is_backwards: bool
) -> tuple[tuple[str, str], bool]:
    """The pair, and whether the model translates it backwards. Its own files have the last word."""
    stated = marian.stated_languages(folder)
    if wanted is None:
        if not (stated[0] and stated[1]) or stated[0] == stated[1]:
            raise ModelError("it does not name one language pair: add one, as in --languages en-nl")
        wanted = stated[0], stated[1]

    def fits(backwards: bool) -> bool:
        return all(
            own is None or likely_subtags(own).language == likely_subtags(tag).language
            for own, tag in zip(stated, wanted[::-1] if backwards else wanted, strict=True)
        )

    chosen = next(filter(fits, (is_backwards, not is_backwards)), None)
    if chosen is None:
        own = " to ".join(tag or "several languages" for tag in stated)
        raise ModelError(f"it translates {own}, which does not serve {' to '.join(wanted)}")
    vocabulary = marian.read_vocabulary(folder / marian.VOCABULARY)
    marian.language_token(vocabulary, wanted[0] if chosen else wanted[1])
    return wanted, chosen


def _provide_encoder(choices: Choices) -> None:
    source = choices.backbone_from
    source = source / ENCODER if source and (source / ENCODER).is_dir() else source
    provide_backbone(base_bundle().manifest.backbones[ENCODER], source, choices.watch)


def _adopt(draft: Bundle, folder: Path, passages: Sequence[Passage], choices: Choices) -> Tested:
    """Nothing that is installed changes unless the translator in `folder` passes."""
    manifest = draft.manifest
    setup = setup_of(draft, (manifest.source_lang, manifest.target_lang))
    setup = replace(setup, translator=folder)
    with choices.testing() as progress:
        report = run_self_test(setup, fallback_for(setup), passages, progress)
    gc.collect()  # Windows cannot delete weights that are still mapped
    if report.has_failed:
        raise FailedSelfTest(report)
    replaced = next((one for one in readable_bundles() if one.name == draft.name), None)
    install_backbone(manifest.backbones[TRANSLATOR], folder, replacing=draft.name)
    return Tested(store(draft, report, replaced), report)


def _ignore(done: int, total: int) -> None:
    pass
