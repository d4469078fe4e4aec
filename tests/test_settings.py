import pytest

from apeqe_core.paths import model_dir, user_dir
from apeqe_core.reviewer import ReviewOptions, Sensitivity, Tagger
from apeqe_core.settings import Settings, SettingsError


def test_settings_are_read_in_any_spelling():
    values = {"sourceLang": "en", "target-lang": "pt_BR", "all": True, "tagger": "ape"}
    settings = Settings().updated(values)
    assert settings == Settings("en", "pt_BR", all=True, tagger=Tagger.APE)
    assert settings.review_options == ReviewOptions(Sensitivity.NORMAL, Tagger.APE)


def test_an_empty_value_means_the_default():
    chosen = Settings(model="x", sensitivity=Sensitivity.LOW)
    assert chosen.updated({"model": "", "sensitivity": None}) == Settings()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"colour": 1}, "there is no setting 'colour'"),
        ({"sensitivity": ["low"]}, "sensitivity must be one of low, normal, high, not ['low']"),
        ({"all": "yes"}, "all must be true or false, not 'yes'"),
        ({"model": 3}, "model must be text, not 3"),
        (
            {"targetLang": "d\n"},
            "targetLang must be a language code such as de or pt-BR, not 'd\\n'",
        ),
    ],
)
def test_a_bad_setting_is_named(values, message):
    with pytest.raises(SettingsError) as raised:
        Settings().updated(values)
    assert str(raised.value) == message


def test_the_users_work_is_kept_apart_from_the_models(monkeypatch, tmp_path):
    monkeypatch.delenv("APEQE_MODEL_DIR")
    monkeypatch.delenv("APEQE_USER_DIR")
    assert not user_dir().is_relative_to(model_dir())
    monkeypatch.setenv("APEQE_USER_DIR", str(tmp_path))
    assert user_dir() == tmp_path
