import pytest

from apeqe_core.errors import ModelError
from apeqe_core.models import download_backbone, find_bundle, missing_bytes
from apeqe_core.models.catalogue import installed_bundles, open_bundle
from apeqe_core.models.management import install_bundle, remove_bundle
from apeqe_core.neural.loading import load_reviewer
from tests.models.hub import BACKBONE, write_bundle

pytestmark = pytest.mark.usefixtures("hub")


@pytest.mark.parametrize(
    ("source", "target", "model", "found"),
    [
        ("en-US", "de_CH", None, "en-de"),
        ("de", "en", None, None),
        ("en", None, None, None),
        (None, None, "en-de", "en-de"),
        ("en", "fr", "en-de", None),
    ],
)
def test_the_pair_or_the_name_chooses(source, target, model, found):
    bundle = find_bundle(source, target, model)
    assert (bundle and bundle.name) == found


def test_an_unknown_model_is_named_with_the_known_ones():
    with pytest.raises(ModelError, match=r"no model 'nope'.*en-de"):
        find_bundle("en", "de", "nope")


def test_an_installed_bundle_serves_its_pair_beside_a_damaged_one(tmp_path):
    (write_bundle(installed_bundles() / "broken") / "manifest.json").write_text("{")
    install_bundle(open_bundle(str(write_bundle(tmp_path / "new", target_lang="fi"))))
    assert find_bundle("en", "fi").folder == installed_bundles() / "tiny"
    assert find_bundle("en", "de").name == "en-de"
    assert remove_bundle("broken") == [installed_bundles() / "broken"]


def test_a_name_that_is_a_path_is_refused(tmp_path):
    with pytest.raises(ModelError, match="cannot be a model's name"):
        install_bundle(open_bundle(str(write_bundle(tmp_path / "new", name="../out"))))


def test_a_backbone_goes_with_the_last_bundle_on_it():
    for name in ("one", "two"):
        write_bundle(installed_bundles() / name, name)
    download_backbone(BACKBONE)
    remove_bundle("one")
    assert not missing_bytes(BACKBONE)
    remove_bundle("two")
    assert missing_bytes(BACKBONE)


def test_loading_neither_downloads_nor_takes_a_damaged_bundle(hub, tmp_path):
    bundle = open_bundle(str(write_bundle(tmp_path / "new")))
    with pytest.raises(ModelError, match="is not installed"):
        load_reviewer(bundle)
    (bundle.folder / "own.bin").write_bytes(b"bad")
    with pytest.raises(ModelError, match=r"own\.bin is damaged"):
        load_reviewer(bundle)
    assert hub.requests == []


def test_a_model_for_any_pair_stands_in_once_installed_and_only_for_pairs_without_their_own():
    write_bundle(installed_bundles() / "any", "any", source_lang="mul", target_lang="mul")
    write_bundle(installed_bundles() / "study", "study", target_lang="fi", is_research=True)
    assert find_bundle("en", "fi") is None
    assert find_bundle("en", "fi", "any").name == "any"

    download_backbone(BACKBONE)
    write_bundle(installed_bundles() / "swedish", "swedish", target_lang="sv")
    found = [find_bundle("en", target).name for target in ("fi", "sv", "de")]
    assert found == ["any", "swedish", "en-de"]
    assert find_bundle("en", None) is None
