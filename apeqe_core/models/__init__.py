"""Finding, fetching and verifying models' files. It knows no network's insides."""

from apeqe_core.models.backbones import backbone_folder, missing_bytes
from apeqe_core.models.catalogue import Bundle, find_bundle
from apeqe_core.models.downloads import download_backbone, install_backbone
from apeqe_core.models.offers import no_model_message

__all__ = [
    "Bundle",
    "backbone_folder",
    "download_backbone",
    "find_bundle",
    "install_backbone",
    "missing_bytes",
    "no_model_message",
]
