"""From a bundle on disk to a reviewer."""

import os

from apeqe_core.errors import ModelError
from apeqe_core.models.backbones import backbone_folder, missing_bytes
from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.checksums import verify_files
from apeqe_core.reviewer import Device, Reviewer


def load_reviewer(
    bundle: Bundle, device: Device = Device.AUTO, reference: bool = False
) -> Reviewer:
    """Imports torch, and never downloads. The `reference` computes in plain float32."""
    require_files(bundle)
    # OpenMP's threads otherwise spin as they wait, and crawl when another program takes a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    try:
        from apeqe_core.neural.model import load_model
    except (ImportError, OSError) as error:
        raise ModelError(f"cannot load the model's libraries: {error}") from error
    return load_model(bundle.folder, backbone_folder(bundle.manifest.backbone), device, reference)


def require_files(bundle: Bundle) -> None:
    """The quick check: the bundle's own checksums, and the sizes of the backbone's files."""
    verify_files(bundle.folder, bundle.manifest.files)
    backbone = bundle.manifest.backbone
    if missing_bytes(backbone):
        raise ModelError(
            f"{backbone.repository} is not installed: run apeqe models install {bundle.name}"
        )
