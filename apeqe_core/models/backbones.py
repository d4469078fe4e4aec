"""The pretrained models that bundles build on, and whether they are on disk."""

import re
from pathlib import Path

from apeqe_core.errors import ModelError
from apeqe_core.models.checksums import size_of, verify_files
from apeqe_core.models.manifest import BackboneSpec
from apeqe_core.paths import model_dir


def backbone_folder(spec: BackboneSpec) -> Path:
    return model_dir() / "backbones" / re.sub(r"^\.|^$|[^\w.-]", "--", spec.repository)


def missing_bytes(spec: BackboneSpec) -> int:
    """0 if the backbone is installed. Checksums were compared when it was, and are not here."""
    folder = backbone_folder(spec)
    if all(size_of(folder / file.name) == file.size for file in spec.files):
        return 0
    return sum(file.size for file in spec.files)


def is_intact(spec: BackboneSpec) -> bool:
    """Whether it is installed, by its checksums."""
    try:
        verify_files(backbone_folder(spec), spec.files)
    except ModelError:
        return False
    return True
