import os
import signal
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests import backbones, platforms
from tests.forking import CAN_FORK, SERVER, SERVER_WITH_MODEL, fork_server

ROOT = Path(__file__).resolve().parent.parent
LONGEST = ("tests/training/", "tests/web/", "tests/editors/", "tests/test_wheel", "tests/neural/")

collect_ignore = [] if platforms.WINDOWS else ["windows"]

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
    # Keeps every test away from the models of the person who runs it.
    os.environ["APEQE_MODEL_DIR"] = str(backbones.MODEL_DIR)
    if CAN_FORK and not hasattr(config, "workerinput"):
        stack = ExitStack()
        stack.enter_context(fork_server())
        stack.enter_context(fork_server(SERVER_WITH_MODEL))
        config.add_cleanup(stack.close)


def pytest_collection_modifyitems(items):
    """The longest files go first, or one worker would end alone on them.

    Among them, those that need a backbone come last, while it may still be downloading.
    """
    items.sort(key=lambda item: [not item.nodeid.startswith(start) for start in LONGEST])
    platforms.skip_what_cannot_run(items)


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


@pytest.fixture(scope="session")
def model_dir():
    """The model folder, with the shipped model's backbones in it."""
    return backbones.install("en-de")


@pytest.fixture(scope="session")
def any_pair_dir():
    """A second one, with `multi`'s backbone. In the first, that would serve every other pair."""
    return backbones.install("multi")


@pytest.fixture(autouse=True)
def _loaded_model(request, monkeypatch):
    """The forks of a test that asks for the shipped model find it loaded."""
    if CAN_FORK and "model_dir" in request.fixturenames:
        monkeypatch.setenv(SERVER, os.environ[SERVER_WITH_MODEL])


@pytest.fixture(scope="session")
def shared():
    """Corpora and real files that are not ours to commit."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the corpora and sample files in ../shared")
    return folder
