import pytest

from apeqe_core.memory import open_memory
from apeqe_core.settings import Settings


@pytest.fixture
def memory(user_dir):
    memory = open_memory(Settings(memory="job"))
    yield memory
    memory.close()
