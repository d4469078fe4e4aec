import pytest

from apeqe_core.dictionaries.downloads import (
    Offer,
    download_dictionary,
    offers,
    offers_for,
    remove_dictionary,
)
from apeqe_core.dictionaries.installed import dictionaries_for, installed_dictionaries
from apeqe_core.errors import ApeqeError
from tests.models.hub import described
from tests.terminal.command import errors, run


@pytest.mark.parametrize(
    ("language", "names"),
    [
        ("de", ["de_DE_frami"]),
        ("de-AT", ["de_DE_frami"]),
        ("de-CH", []),
        ("en", ["en_US", "en_GB"]),
        ("en-IE", ["en_GB"]),
        ("pt-PT", []),
        ("no", ["nb_NO"]),
        ("sr-Latn-RS", ["sr-Latn"]),
        ("sr", []),
    ],
)
def test_the_choice_of_an_installed_one(write_dictionary, tmp_path, monkeypatch, language, names):
    for name in ("de_DE_frami", "en_US", "en_US-large", "en_GB", "pt_BR", "nb_NO", "sr-Latn"):
        write_dictionary(tmp_path / f"{name}.dic")
    (tmp_path / "sr.dic").touch()
    monkeypatch.setenv("DICPATH", str(tmp_path))
    assert [path.stem for path in dictionaries_for(language)] == names


def test_each_pinned_one_can_be_asked_for():
    assert all(offers_for(language) == [offer] for language, offer in offers().items())


@pytest.fixture
def offer(hub, german, monkeypatch):
    monkeypatch.setenv("APEQE_DICTIONARY_URL", hub.address)
    hub.files = {path.name: path.read_bytes() for path in german.parent.iterdir()}
    return Offer("de-DE", "de", tuple(described(*item) for item in hub.files.items()))


def test_a_download_is_found_until_it_is_removed(hub, offer):
    assert installed_dictionaries() == {}
    download_dictionary(offer)
    assert sorted(path for path, _ in hub.requests) == ["/de/de_DE.aff", "/de/de_DE.dic"]
    assert offer.is_downloaded
    assert installed_dictionaries()["de-DE"].read_bytes() == hub.files["de_DE.dic"]
    assert (remove_dictionary(offer), remove_dictionary(offer)) == (True, False)
    assert installed_dictionaries() == {}


def test_a_file_with_another_checksum_is_never_used(hub, offer):
    hub.fault = "corrupt"
    with pytest.raises(ApeqeError, match="wrong checksum"):
        download_dictionary(offer)
    assert installed_dictionaries() == {}


def test_the_commands(hub, german):
    places = {"DICPATH": str(german.parent), "APEQE_DICTIONARY_URL": hub.address}
    assert f"de-DE: German, {german}" in run("dictionaries", "list", **places).stdout
    assert (
        "no dictionary to download for ja"
        in errors(run("dictionaries", "install", "ja", **places))[0]
    )
    assert hub.requests == []
    assert "HTTP 404" in errors(run("dictionaries", "install", "French", **places))[0]
    assert [path for path, _ in hub.requests] == ["/fr_FR/fr.aff"]
