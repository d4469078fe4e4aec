import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.forking import fork_server

ROOT = Path(__file__).resolve().parent.parent
LONGEST = ("tests/training/", "tests/test_wheel.py", "tests/editors/", "tests/web/")

# The machine's own spelling dictionaries would add findings.
os.environ["DICPATH"] = os.devnull

# A shell's background job ignores Ctrl+C, and so would every program that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        stack = ExitStack()
        stack.enter_context(fork_server())
        config.add_cleanup(stack.close)


def pytest_collection_modifyitems(items):
    """The longest files go first, or one worker would end alone on them."""
    items.sort(key=lambda item: not item.nodeid.startswith(LONGEST))


@pytest.fixture(autouse=True)
def user_dir(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("APEQE_USER_DIR", str(folder))
    return folder


@pytest.fixture(scope="session", autouse=True)
def _user_folder(tmp_path_factory):
    """For fixtures that outlive a test, and so start before it has its own `user_dir`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("APEQE_USER_DIR", str(tmp_path_factory.mktemp("user")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _model_folder():
    """Keeps every test away from the models of the person who runs it."""
    return Path(os.environ.setdefault("APEQE_MODEL_DIR", str(ROOT / ".tools" / "models")))


@pytest.fixture(scope="session")
def model_dir(_model_folder):
    """The model folder, with the shipped model's backbone in it."""
    apeqe = Path(sys.executable).with_name("apeqe")
    subprocess.run([apeqe, "models", "install", "en-de"], check=True)
    return _model_folder


@pytest.fixture(scope="session")
def any_pair_dir(_model_folder):
    """A second one, with `multi`'s backbone. In the first, that would serve every other pair."""
    folder = _model_folder.with_name(f"{_model_folder.name}-any-pair")
    command = [Path(sys.executable).with_name("apeqe"), "models", "install", "multi"]
    subprocess.run(command, check=True, env=os.environ | {"APEQE_MODEL_DIR": str(folder)})
    return folder


@pytest.fixture(scope="session")
def shared():
    """Corpora and real files that are not ours to commit."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the corpora and sample files in ../shared")
    return folder
