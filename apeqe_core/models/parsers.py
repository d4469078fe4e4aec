"""Where spaCy's models are. They are not on PyPI, so a machine may well lack them."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

from apeqe_core.models.manifest import Manifest, ParserSpec

FOLDER_VARIABLE = "APEQE_SPACY_DIR"
_PACKAGE = re.compile(r"[a-z]\w*", re.ASCII)


def parser_folders(spec: ParserSpec) -> tuple[Path, Path] | None:
    """Those of the source and the target language, if both are here, and spaCy too."""
    source, target = _folder(spec.source), _folder(spec.target)
    return (source, target) if source and target and find_spec("spacy") else None


def missing_parser_message(manifest: Manifest) -> str | None:
    spec = manifest.parser
    if spec is None or parser_folders(spec):
        return None
    return f"{manifest.name} runs without its factor member: {how_to_get(spec)}"


def how_to_get(spec: ParserSpec) -> str:
    return (
        f"it needs spaCy (apeqe's extra `research`) and its models {spec.source} and "
        f"{spec.target}. Install each with "
        f"`python -m spacy download NAME`, or name a folder that holds them in {FOLDER_VARIABLE}"
    )


def _folder(name: str) -> Path | None:
    """In the named folder if there is one, else in an installed package, which is not imported."""
    if not _PACKAGE.fullmatch(name):
        return None
    if named := os.environ.get(FOLDER_VARIABLE):
        homes = [Path(named).expanduser() / name]
    else:
        package = find_spec(name)
        homes = list(map(Path, package.submodule_search_locations or ())) if package else []
    for home in homes:
        for folder in (home, *sorted(home.glob(f"{name}-*"), reverse=True)):
            if (folder / "config.cfg").is_file():
                return folder
    return None
