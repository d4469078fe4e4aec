"""The tests' own model folders. As a program, it fills them ahead of the tests."""

import os
import subprocess
from pathlib import Path

from apeqe_core.models import backbone_folder
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.models.downloads import download_backbone
from tests.forking import installed

_DEFAULT = Path(__file__).resolve().parents[1] / ".tools" / "models"
MODEL_DIR = Path(os.environ.get("APEQE_MODEL_DIR", _DEFAULT))
ANY_PAIR_DIR = MODEL_DIR.with_name(f"{MODEL_DIR.name}-any-pair")
FOLDERS = {"en-de": MODEL_DIR, "multi": ANY_PAIR_DIR}


def install(name: str) -> Path:
    environment = os.environ | {"APEQE_MODEL_DIR": str(FOLDERS[name])}
    subprocess.run([installed("apeqe"), "models", "install", name], check=True, env=environment)
    return FOLDERS[name]


def research_backbone() -> Path:
    """t5-small, without the bundle that pins it. The environment names the model folder."""
    spec = open_bundle("en-de-wmt16").manifest.members_backbone
    download_backbone(spec, lambda done, total: None)
    return backbone_folder(spec)


if __name__ == "__main__":
    for name in FOLDERS:
        install(name)
    os.environ["APEQE_MODEL_DIR"] = str(MODEL_DIR)
    research_backbone()
