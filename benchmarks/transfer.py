"""The self-test's measure with translators that the shipped networks did not learn with.

    python -m benchmarks.transfer de FOLDER...

From English into that language. Each folder holds a T5 or Marian model. The networks and the
encoder are those that an installed translator gets.
"""

from dataclasses import replace
from pathlib import Path

import click

from apeqe_core.models.offers import base_bundle
from apeqe_core.translators.bundling import setup_of
from apeqe_core.translators.self_test import compare
from apeqe_core.translators.texts import correct_passages


@click.command()
@click.argument("target")
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(target: str, folders: tuple[Path, ...]) -> None:
    base = setup_of(base_bundle(), ("en", target))
    spec = replace(base.spec, reads_decoder_states=False)
    setups = [replace(base, spec=spec, translator=folder) for folder in (*folders, None)]
    passages = correct_passages(base.languages)
    planted, outcomes = compare(setups, passages)
    print(f"{len(passages)} correct passages, and {planted} with a planted error\n")
    print("| Pair | Translator | Found | False alarms | Fitted threshold |\n|---|---|---|---|---|")
    for setup, outcome in zip(setups, outcomes, strict=True):
        name, rates = setup.translator.name if setup.translator else "none", outcome.fitted
        print(
            f"| en-{target} | {name} | {rates.found:.0%} | {rates.false_alarms:.0%} "
            f"| {outcome.thresholds.normal:.2f} |"
        )


if __name__ == "__main__":
    main()
