"""Installs conda-forge packages on a machine without micromamba: `conda_install.py LIST PREFIX`."""

import asyncio
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve


async def main(specs: list[str], prefix: Path) -> None:
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]).read_text(encoding="utf-8").split(), Path(sys.argv[2])))
