"""A bundle's manifest: the hand-over from training to serving."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RemoteFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class BackboneSpec:
    """A pretrained model on the Hugging Face hub, pinned by the checksums of its files."""

    repository: str
    revision: str
    files: tuple[RemoteFile, ...]
