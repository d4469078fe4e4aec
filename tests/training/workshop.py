"""A folder with a tiny backbone, a toy task's corpora and a recipe, and commands run in it."""

import io
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest
import torch

from apeqe_core.models.checksums import sha256_of
from tests import toy
from training.cli import main

BIN = Path(sys.executable).parent
TRAIN = ("apeqe-train", "run", "toy.toml", "--data", ".", "--output", "bundle")


def install(folder, name, write_backbone):
    """Gives the backbone's files as a recipe lists them."""
    write_backbone(backbone := folder / "models" / "backbones" / name)
    return ", ".join(
        f'{{ name = "{p.name}", size = {p.stat().st_size}, sha256 = "{sha256_of(p)}" }}'
        for p in sorted(backbone.iterdir())
    )


class Workshop:
    def __init__(self, folder, recipe):
        self.folder = folder
        self.files = install(folder, "toy--tiny", toy.write_backbone)
        (folder / "toy.toml").write_text(recipe.replace("FILES", self.files))
        for seed, (name, count) in enumerate({"train": 600, "dev": 100, "test": 100}.items()):
            toy.write_triples(folder / name, count, seed)

    def _variables(self):
        return {"APEQE_MODEL_DIR": str(self.folder / "models"), "OMP_NUM_THREADS": "1"}

    def start(self, program, *arguments, **variables):
        return subprocess.Popen(
            [BIN / program, *arguments],
            cwd=self.folder,
            env=os.environ | self._variables() | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *command, status=0, **variables):
        """`apeqe-train` runs in this process, as importing torch outlasts most commands."""
        if command[0] == "apeqe-train":
            code, output, errors = self._train(command, variables)
        else:
            process = self.start(*command, **variables)
            output, errors = process.communicate(timeout=600)
            code = process.returncode
        assert code == status, errors
        return output, errors

    def _train(self, command, variables):
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        with (
            chdir(self.folder),
            patch.dict(os.environ, self._variables() | variables),
            patch.object(sys, "argv", list(command)),
            redirect_stdout(io.StringIO()) as output,
            redirect_stderr(io.StringIO()) as errors,
            pytest.raises(SystemExit) as ended,
        ):
            main()
        torch.set_num_threads(threads)
        return ended.value.code, output.getvalue(), errors.getvalue()
