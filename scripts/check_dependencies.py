"""Resolves apeqe's dependencies from wheels alone, for each platform and Python. Installs nothing.

python scripts/check_dependencies.py

It fails where a user would need a compiler, or would get no PyTorch though one exists.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

PROJECT = Path(__file__).parents[1] / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
PLATFORMS = {
    "Windows": ("x86_64-pc-windows-msvc", ""),
    "Windows on Arm": ("aarch64-pc-windows-msvc", ""),
    "macOS 14 on Arm": ("aarch64-apple-darwin", "14.0"),
    "macOS 13 on Arm": ("aarch64-apple-darwin", "13.0"),
    "macOS 13 on Intel": ("x86_64-apple-darwin", "13.0"),
    "Linux": ("x86_64-manylinux_2_28", ""),
    "Linux on Arm": ("aarch64-manylinux_2_28", ""),
}
WITHOUT_TORCH = ("Windows on Arm", "macOS 13 on Intel")
GAPS = {("Windows on Arm", "3.11"), ("macOS 13 on Arm", "3.15")}
"""PyYAML and PyTorch have no wheel for these. The install scripts take another Python."""
NONE, FAILS = "rules only", "fails"


def torch_version(python: str, target: str, macos: str) -> str:
    options = ["--python-version", python, "--python-platform", target, "--only-binary", ":all:"]
    done = subprocess.run(
        [find_uv_bin(), "pip", "compile", "--quiet", "--python", sys.executable, PROJECT, *options],
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos},
        stdout=subprocess.PIPE,
        text=True,
    )
    if done.returncode:
        return FAILS
    return found[1] if (found := re.search(r"^torch==(\S+)", done.stdout, re.MULTILINE)) else NONE


def main() -> bool:
    is_right = True
    print(f"| | {' | '.join(PYTHONS)} |")
    for name, platform in PLATFORMS.items():
        row = ["-" if (name, each) in GAPS else torch_version(each, *platform) for each in PYTHONS]
        print(f"| {name} | {' | '.join(row)} |", flush=True)
        is_right &= FAILS not in row and (NONE not in row or name in WITHOUT_TORCH)
    return is_right


if __name__ == "__main__":
    sys.exit(not main())
