"""`apeqe-train`. Its commands import torch themselves, so that `--help` answers at once."""

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path

import click

from apeqe_core import __version__
from apeqe_core.errors import ApeqeError
from apeqe_core.models import download_backbone, load_reviewer
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.models.manifest import write_manifest
from apeqe_core.reviewer import Device, ReviewOptions, Sensitivity, Tagger
from training.progress import downloading, say
from training.recipe import read_recipe

_PATH = click.Path(path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_device_option = click.option(
    "--device", type=click.Choice(Device, case_sensitive=False), default="auto", show_default=True
)


@click.group()
@click.version_option(__version__)
def cli() -> None:
    """Trains and measures apeqe's models."""


@cli.command()
@click.argument("recipe_name", metavar="RECIPE")
@click.option("--data", type=_FOLDER, multiple=True, required=True, help="A folder of corpora.")
@click.option("--work", type=_FOLDER, help="Holds finished stages.  [default: runs/NAME]")
@click.option("--output", type=_FOLDER, help="The bundle to write.  [default: WORK/bundle]")
@_device_option
def run(
    recipe_name: str, data: tuple[Path, ...], work: Path | None, output: Path | None, device: Device
) -> None:
    """Trains a bundle from RECIPE, a TOML file or the name of a shipped one.

    Run it again after an interruption, and it goes on where it was.
    """
    from training.bundling import refuse_other_content
    from training.corpora import read_triples
    from training.mixing import corpus_triples, find_corpus
    from training.run import Run
    from training.translating import Translator

    recipe = read_recipe(recipe_name)
    work = work or Path("runs", recipe.name)
    output = output or work / "bundle"
    refuse_other_content(output)
    dev = read_triples(find_corpus(recipe.dev, data), recipe.source_lang, recipe.target_lang)
    translator = Translator(recipe, work, device)
    corpora = [corpus_triples(corpus, recipe, data, translator) for corpus in recipe.corpora]
    with downloading(recipe.backbone.repository) as progress:
        download_backbone(recipe.backbone, progress)
    Run(recipe, corpora, work, device).make_bundle(dev, output)
    say(f"Wrote {output}. Try it with: apeqe check FILE --model {output}")


@cli.command()
@click.argument("files", nargs=-1, required=True, type=_PATH)
@click.option(
    "--from", "mt_files", type=_PATH, multiple=True, help="The MT of each file, in their order."
)
@click.option("--output", type=_FOLDER, required=True, help="The bundle to write.")
@click.option("--model", default="en-de", show_default=True, help="The bundle to start from.")
@click.option("--encoding", help="The files' encoding, where they name none.")
@_device_option
def adapt(
    files: tuple[Path, ...],
    mt_files: tuple[Path, ...],
    output: Path,
    model: str,
    encoding: str | None,
    device: Device,
) -> None:
    """Fine-tunes a bundle on your post-edits, and keeps the result if it is better.

    FILES are tables with the columns source, mt and target; or, with --from, post-edited files in
    any format. Run it again after an interruption, and it goes on where it was.
    """
    from training import adaptation
    from training.bundling import refuse_other_content
    from training.own_jobs import read_own_jobs

    base = open_bundle(model)
    refuse_other_content(output)
    parts = adaptation.split(read_own_jobs(files, mt_files, base, encoding))
    say(f"{len(parts.train)} to train on, {len(parts.tune)} to tune on, {len(parts.test)} held out")
    with downloading(base.manifest.backbone.repository) as progress:
        download_backbone(base.manifest.backbone, progress)
    outcome = adaptation.adapt(base, parts, output.resolve(), device)
    click.echo(outcome.table())
    if not outcome.is_better:
        say(f"The adapted model is no better than {base.name}, and was not kept.")
        sys.exit(1)
    say(f"Wrote {output}. Use it with: apeqe check FILE --model {output}")


@cli.command()
@click.argument("corpus", type=_PATH)
@click.option("--model", default="en-de", show_default=True, help="A bundle's name or folder.")
@click.option(
    "--sensitivity",
    type=click.Choice(Sensitivity, case_sensitive=False),
    default="normal",
    show_default=True,
)
@click.option(
    "--tagger",
    type=click.Choice(Tagger, case_sensitive=False),
    default="estimator",
    show_default=True,
)
@click.option("--fixes/--no-fixes", default=True, help="Also decode, and measure the fixes.")
@click.option("--record", metavar="LABEL", help="Store the scores in the bundle's manifest.")
@click.option("--reference", is_flag=True, help="Compute in plain float32.")
@_device_option
def evaluate(
    corpus: Path,
    model: str,
    sensitivity: Sensitivity,
    tagger: Tagger,
    fixes: bool,
    record: str | None,
    reference: bool,
    device: Device,
) -> None:
    """Checks the triples CORPUS.src, .mt and .pe as `apeqe check` would, and prints scores."""
    from training import evaluation
    from training.corpora import read_triples

    bundle = open_bundle(model)
    manifest = bundle.manifest
    languages = manifest.source_lang, manifest.target_lang
    triples = read_triples(corpus, *languages, needs_post_edits=fixes)
    with downloading(manifest.backbone.repository) as progress:
        download_backbone(manifest.backbone, progress)
    options = ReviewOptions(sensitivity, tagger, suggest=fixes)
    reviewer = load_reviewer(bundle, device, reference)
    reviews = evaluation.review_all(reviewer, triples, languages, options)
    result = evaluation.evaluate(triples, reviews, with_fixes=fixes)
    click.echo(json.dumps(asdict(result), indent=2))
    if record:
        scores = manifest.scores | {record: result.scores}
        write_manifest(bundle.folder, replace(manifest, scores=scores))


def main() -> None:
    try:
        cli()
    except (ApeqeError, OSError) as error:
        say(f"apeqe-train: {error}")
        sys.exit(2)
    except ModuleNotFoundError as error:
        say(f'apeqe-train: {error.name} is missing: install apeqe with its extra, ".[train]"')
        sys.exit(2)
