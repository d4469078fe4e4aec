"""The self-test's measure with translators that the shipped networks did not learn with.

    python -m benchmarks.transfer FOLDER...

Each folder holds a T5 or Marian model. Networks and encoder are en-ro's, as for an installed one.
"""

import time
from dataclasses import replace
from pathlib import Path

import click

from apeqe_core.models.backbones import backbone_folder
from apeqe_core.models.estimators import ENCODER
from apeqe_core.models.offers import base_bundle
from apeqe_core.translators.self_test import Outcome, Setup, run_self_test
from apeqe_core.translators.texts import correct_passages


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--target", "targets", multiple=True, default=("de", "ro"))
def main(folders: tuple[Path, ...], targets: tuple[str, ...]) -> None:
    base = base_bundle()
    assert base.manifest.estimator
    spec = replace(base.manifest.estimator, reads_decoder_states=False)
    encoder = backbone_folder(base.manifest.backbones[ENCODER])
    for target in targets:
        for folder in folders:
            setup, start = (
                Setup(spec, base.folder, ("en", target), encoder, folder),
                time.process_time(),
            )
            report = run_self_test(setup, correct_passages(setup.languages))
            seconds = time.process_time() - start
            print(f"{_row(target, folder.name, report.outcome)}  {seconds:.0f} CPU-s", flush=True)
        print(_row(target, "none", report.fallback), flush=True)


def _row(target: str, name: str, outcome: Outcome) -> str:
    rates, limit = outcome.fitted, outcome.thresholds.normal
    shares = f"found {rates.found:4.0%}  false {rates.false_alarms:4.0%}"
    return f"en-{target} {name:<24} {shares}  from {limit:.2f}"


if __name__ == "__main__":
    main()
