import os
import sys
from pathlib import Path

import pytest

from tests.web.browser import browser, context, page  # noqa: F401


@pytest.fixture
def editor_env(tmp_path, user_dir) -> dict[str, str]:
    """For an editor that finds `apeqe-lsp` on PATH, and none of the user's own configuration."""
    folders = ("CONFIG", "DATA", "STATE", "CACHE")
    return {
        **os.environ,
        **{f"XDG_{name}_HOME": str(tmp_path / name.lower()) for name in folders},
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
