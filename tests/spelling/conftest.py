import pytest

from tests.models.hub import hub  # noqa: F401

_AFFIXES = "SET ISO8859-1\nWORDCHARS .-'\nSFX N Y 1\nSFX N 0 en .\n"
_WORDS = (
    "Datei/N öffnen speichern die und Browser Daten Information/N Benutzer Verbindung bzw. Größe"
)


@pytest.fixture
def write_dictionary():
    def write(path, words=_WORDS):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".aff").write_text(_AFFIXES, "latin-1")
        path.write_text("\n".join([str(len(words.split())), *words.split(), ""]), "latin-1")
        return path

    return write


@pytest.fixture
def german(write_dictionary, tmp_path):
    return write_dictionary(tmp_path / "wörter" / "de_DE.dic")
