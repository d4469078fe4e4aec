"""Measures the two shares with which a shipped model is offered, and stores them in its manifest.

    python -m benchmarks.summaries en-de en-fr en-ro de-en fr-en ro-en
    python -m benchmarks.summaries multi --demetr corpora/demetr

They come from the pair's challenge set, or else from the self-test with the thresholds in use.
"""

from dataclasses import asdict, replace
from pathlib import Path
from statistics import mean

import click

from apeqe_core.models.catalogue import Bundle, open_bundle
from apeqe_core.models.manifest import write_manifest
from apeqe_core.translators.bundling import setup_of
from apeqe_core.translators.self_test import Rates, compare
from apeqe_core.translators.texts import correct_passages
from benchmarks import meaning


def measure(bundle: Bundle, demetr: Path | None) -> Rates:
    name = bundle.name
    if bundle.is_for_any_pair:
        if demetr is None:
            raise click.UsageError(f"{name} is measured on --demetr")
        rows, prefix = meaning.flags_by_row(sorted(demetr.glob("*.gz")), meaning.demetr, name), ""
    elif (path := meaning.CHALLENGE / f"{name}.jsonl").exists():
        rows, prefix = meaning.flags_by_row([path], meaning.challenge, name), f"{name} "
    else:
        languages = bundle.manifest.source_lang, bundle.manifest.target_lang
        _, [outcome] = compare([setup_of(bundle, languages)], correct_passages(languages))
        return outcome.as_set
    return Rates(*(mean(hit for hit, _ in rows[prefix + row]) for row in ("found", "correct")))


@click.command(help=__doc__)
@click.argument("names", nargs=-1, required=True)
@click.option("--demetr", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(names: tuple[str, ...], demetr: Path | None) -> None:
    for bundle in map(open_bundle, names):
        rates = asdict(measure(bundle, demetr))
        summary = {key: round(float(share), 4) for key, share in rates.items()}
        scores = bundle.manifest.scores | {"summary": summary}
        write_manifest(bundle.folder, replace(bundle.manifest, scores=scores))
        print(bundle.name, summary)


if __name__ == "__main__":
    main()
