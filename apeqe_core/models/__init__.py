"""Finding, fetching and loading models: three separate steps, of which one uses the network."""

from apeqe_core.models.backbones import backbone_folder, missing_bytes
from apeqe_core.models.catalogue import Bundle, find_bundle, no_model_message
from apeqe_core.models.downloads import download_backbone, install_backbone
from apeqe_core.models.loading import load_reviewer

__all__ = [
    "Bundle",
    "backbone_folder",
    "download_backbone",
    "find_bundle",
    "install_backbone",
    "load_reviewer",
    "missing_bytes",
    "no_model_message",
]
