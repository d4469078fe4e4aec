"""A model from anywhere made ready, and a ready one packed for a machine with no network."""

from contextlib import ExitStack
from pathlib import Path

from apeqe_core.errors import ModelError
from apeqe_core.models.backbones import is_intact
from apeqe_core.models.catalogue import Bundle
from apeqe_core.models.delivery import Watch, carried_backbone, delivered, unwatched
from apeqe_core.models.downloads import install_backbone, renew_backbone
from apeqe_core.models.management import install_bundle
from apeqe_core.models.manifest import BackboneSpec
from apeqe_core.models.origins import Archive, Folder, parse_origin
from apeqe_core.models.packing import pack


def install(model: str, backbone_from: Path | None = None, watch: Watch = unwatched) -> Bundle:
    """Returns the installed bundle. It comes last, so that it is never there half."""
    origin = parse_origin(model)
    with ExitStack() as stack:
        bundle = stack.enter_context(delivered(origin, watch))
        carrier = bundle
        if backbone_from and backbone_from.is_file() and Archive(backbone_from) != origin:
            carrier = stack.enter_context(delivered(Archive(backbone_from)))
        for name, spec in bundle.manifest.backbones.items():
            source = carried_backbone(carrier, name)
            if backbone_from and not backbone_from.is_file():
                source = backbone_from / name if (backbone_from / name).is_dir() else backbone_from
            elif source is None and carrier is not bundle:
                raise ModelError(f"{backbone_from} holds no backbone")
            provide_backbone(spec, source, watch, replacing=bundle.name)
        return install_bundle(bundle)


def export(model: str, path: Path | None = None, watch: Watch = unwatched) -> Path:
    """Packs a model of this machine with its backbones, which are downloaded if need be."""
    origin = parse_origin(model)
    if not isinstance(origin, Folder):
        raise ModelError(f"{origin} is not a model on this machine: install it first")
    with delivered(origin) as bundle:
        path = path or Path(f"{bundle.name}.zip")
        if path.suffix.lower() != ".zip":
            raise ModelError(f"the archive's name must end in .zip, and {path} does not")
        if path.exists():
            raise ModelError(f"{path} exists already")
        if not path.parent.is_dir():
            raise ModelError(f"there is no folder {path.parent}")
        for name, spec in bundle.manifest.backbones.items():
            provide_backbone(spec, carried_backbone(bundle, name), watch)
        pack(bundle, path)
    return path


def provide_backbone(
    spec: BackboneSpec, source: Path | None, watch: Watch, replacing: str | None = None
) -> None:
    if source:
        install_backbone(spec, source, replacing=replacing)
    elif not is_intact(spec):
        with watch(spec.repository, sum(file.size for file in spec.files)) as progress:
            renew_backbone(spec, progress, replacing=replacing)
