"""`apeqe-train`. Its commands import torch themselves, so that `--help` answers at once."""

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path

import click

from apeqe_core import __version__
from apeqe_core.errors import ApeqeError
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.models.estimators import ANY_LANGUAGE
from apeqe_core.models.manifest import write_manifest
from apeqe_core.neural.loading import load_reviewer
from apeqe_core.reviewer import Device, ReviewOptions, Sensitivity, Tagger
from training.progress import fetch_backbones, say
from training.recipes.bundle import read_recipe

_PATH = click.Path(path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_device_option = click.option(
    "--device",
    type=click.Choice(Device, case_sensitive=False),
    default="auto",
    show_default=True,
)
_limit_option = click.option(
    "--limit", type=click.IntRange(min=1), help="Take only so many of the first sentences."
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
@click.option("--go-on-from", metavar="BUNDLE", help="Train an earlier run's members further.")
@click.option("--keep-estimator", metavar="BUNDLE", help="Take its estimator, and train all else.")
@_device_option
def run(
    recipe_name: str,
    data: tuple[Path, ...],
    work: Path | None,
    output: Path | None,
    go_on_from: str | None,
    keep_estimator: str | None,
    device: Device,
) -> None:
    """Trains a bundle from RECIPE, a TOML file or the name of a shipped one.

    Run it again after an interruption, and it goes on where it was.
    """
    from apeqe_core.neural.runtime.devices import choose_device
    from training import ranks
    from training.bundling import refuse_other_content
    from training.run import make_bundle

    recipe = read_recipe(recipe_name)
    work = work or Path("runs", recipe.name)
    output = output or work / "bundle"
    refuse_other_content(output)
    earlier, kept = (open_bundle(name) if name else None for name in (go_on_from, keep_estimator))
    with ranks.joined(choose_device(device)):
        make_bundle(recipe, data, work, output, device, earlier, kept)
        if ranks.is_leader():
            say(f"Wrote {output}. Try it with: apeqe check FILE --model {output}")


@cli.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--data", type=_FOLDER, default="corpora", show_default=True, help="Where they go.")
@click.option("--index", type=_PATH, help="A list of corpora to use in place of the shipped one.")
def download(names: tuple[str, ...], data: Path, index: Path | None) -> None:
    """Downloads openly licensed corpora, or lists them."""
    from training.data import downloads

    known = downloads.read_index(index or downloads.INDEX)
    if unknown := set(names) - set(known):
        raise ApeqeError(f"there is no corpus {min(unknown)}: `apeqe-train download` lists them")
    for name in names:
        say(f"{name} ({known[name].terms}) is in {downloads.download(name, known[name], data)}")
    if not names:
        for name, corpus in known.items():
            click.echo(f"{name:20}{corpus.terms:16}{corpus.path}")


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
    from training.data.own_jobs import read_own_jobs

    base = open_bundle(model)
    refuse_other_content(output)
    parts = adaptation.split(read_own_jobs(files, mt_files, base, encoding))
    say(f"{len(parts.train)} to train on, {len(parts.tune)} to tune on, {len(parts.test)} held out")
    fetch_backbones(base.manifest.backbones.values())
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
@click.option("--reference", is_flag=True, help="Use float32, and let all members search.")
@click.option("--languages", nargs=2, help="The corpus's two, for a model of any pair.")
@_limit_option
@_device_option
def evaluate(
    corpus: Path,
    model: str,
    sensitivity: Sensitivity,
    tagger: Tagger,
    fixes: bool,
    record: str | None,
    reference: bool,
    languages: tuple[str, str] | None,
    limit: int | None,
    device: Device,
) -> None:
    """Checks the triples CORPUS.src, .mt and .pe as `apeqe check` would, and prints scores.

    CORPUS can also be a .jsonl file of translations with marked errors.
    """
    from training.data.annotations import read_annotations
    from training.data.corpora import read_triples
    from training.evaluation.reviews import review_all, score_reviews

    bundle = open_bundle(model)
    manifest = bundle.manifest
    languages = languages or (manifest.source_lang, manifest.target_lang)
    if ANY_LANGUAGE in languages or not bundle.serves(*languages):
        raise ApeqeError(f"give --languages, as a pair that {bundle.name} is for")
    if corpus.suffix == ".jsonl":
        triples = read_annotations(corpus)[:limit]
    else:
        triples = read_triples(corpus, *languages, fixes, manifest.is_research)[:limit]
    fetch_backbones(manifest.backbones.values())
    options = ReviewOptions(sensitivity, tagger, suggest=fixes)
    reviewer = load_reviewer(bundle, device, reference)
    reviews = review_all(reviewer, triples, languages, options)
    result = score_reviews(triples, reviews, with_fixes=fixes)
    click.echo(json.dumps(asdict(result), indent=2))
    if record:
        scores = manifest.scores | {record: result.scores}
        write_manifest(bundle.folder, replace(manifest, scores=scores))


@cli.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=_PATH)
@click.option("--model", default="en-de-wmt16", show_default=True, help="A name or a folder.")
@click.option("--system", "names", multiple=True, help="A member or an ensemble.  [default: all]")
@click.option("--against", default="unedited", show_default=True, help="The system to beat.")
@click.option("--adapter", type=(str, _PATH), multiple=True, help="A member, and a stage of it.")
@click.option("--output", type=_FOLDER, default="runs/outputs", show_default=True)
@_limit_option
@_device_option
def compare(
    corpora: tuple[Path, ...],
    model: str,
    names: tuple[str, ...],
    against: str,
    adapter: tuple[tuple[str, Path], ...],
    output: Path,
    limit: int | None,
    device: Device,
) -> None:
    """Scores whole post-edits, and the tags that follow from them, as the paper does.

    Writes both to OUTPUT in WMT's formats. Run it again, and it decodes only what is missing.
    """
    from training.data.corpora import read_triples
    from training.evaluation.comparison import UNEDITED, Systems, Table
    from training.evaluation.measures import signatures

    bundle = open_bundle(model)
    manifest = bundle.manifest
    fetch_backbones(manifest.backbones.values())
    systems = Systems(bundle, device, dict(adapter), output)
    chosen = dict.fromkeys([against, *(names or systems.weights)])
    for name in chosen.keys() - {UNEDITED}:
        systems.require(name)
    reading = manifest.source_lang, manifest.target_lang, False, manifest.is_research
    sets = {stem: read_triples(stem, *reading)[:limit] for stem in corpora}
    passages = [triple.passage for triples in sets.values() for triple in triples]
    unedited = {passage: passage.target for passage in passages}
    edited = {n: unedited if n == UNEDITED else systems.post_edit(n, passages) for n in chosen}
    output.mkdir(parents=True, exist_ok=True)
    scores = {}
    for stem, triples in sets.items():
        table = Table(triples, {n: [edited[n][t.passage] for t in triples] for n in chosen})
        table.write(output / stem.name)
        scores[str(stem)] = table.rows()
    click.echo(json.dumps({"scores": scores, "signatures": signatures()}, indent=2))


def main() -> None:
    try:
        cli()
    except (ApeqeError, OSError) as error:
        say(f"apeqe-train: {error}")
        sys.exit(2)
    except ModuleNotFoundError as error:
        say(f'apeqe-train: {error.name} is missing: install apeqe with its extra, ".[train]"')
        sys.exit(2)
