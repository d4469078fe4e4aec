import pytest

from apeqe_core.models import find_bundle
from apeqe_core.neural.backbones.t5.tokeniser import T5Tokeniser
from apeqe_core.neural.loading import load_reviewer
from tests import backbones, toy


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    toy.write_backbone(folder)
    return folder


@pytest.fixture(scope="session")
def tiny(tiny_folder):
    return toy.load_t5(tiny_folder)


@pytest.fixture(scope="session")
def t5_folder(model_dir):
    return backbones.research_backbone()


@pytest.fixture(scope="session")
def t5_small(t5_folder):
    return toy.load_t5(t5_folder)


@pytest.fixture(scope="session")
def tokeniser(t5_folder):
    return T5Tokeniser(t5_folder, "en", "de")


@pytest.fixture(scope="session")
def shipped(model_dir):
    return load_reviewer(find_bundle("en", "de"))
