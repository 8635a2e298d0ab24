import re

import pytest

from balcao.settings import Settings, SettingsError, read_settings
from balcao.settings_template import render_settings


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **environ):
        (tmp_path / "balcao.toml").write_text(text, encoding=encoding)
        return read_settings(tmp_path / "balcao.toml", environ)

    return read


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[catalog]\ndecimals = 'comma'", "catalog.decimals. Did you mean catalog.decimal?"),
        ("[catalog.columns]\nprize = 'A'", "Did you mean catalog.columns.price?"),
        ("[catalogue]\nfile = 'a'", "unknown setting catalogue. Did you mean catalog?"),
        ("[shop]\nwebhook_port = 1", "Did you mean serve.webhook_port?"),
        ("[catalog]\ndecimal = ','", "catalog.decimal: Input should be 'comma' or 'point'"),
        ("[catalog]\nblocked = '7'", "catalog.blocked: should be a list"),
        ("[catalog]\nencoding = 'ansi7'", "catalog.encoding: 'ansi7' is not a known"),
        ("catalog = 'a.csv'", "catalog: is a section"),
        ("[serve]\nport = 'oito'", "serve.port"),
        ('[catalog]\nfile = "C:\\ERP\\a.csv"', "single quotes"),
        ("[shop]\nname = Casa", "line 2"),
    ],
)
def test_a_mistyped_setting_is_named(read, text, message):
    with pytest.raises(SettingsError, match=r"balcao\.toml: .*" + re.escape(message)):
        read(text)


def test_an_error_never_repeats_a_secret(read):
    with pytest.raises(SettingsError) as caught:
        read("[whatsapp]\ntokn = 'segredo'\ntoken = ['segredo']")
    assert "segredo" not in str(caught.value)


def test_the_environment_overrides_the_file_and_is_blamed_for_its_own_values(read):
    assert read("[model]\nname = 'a'", BALCAO_MODEL="b").model.name == "b"
    assert read("[model]\nname = 'a'", BALCAO_MODEL="").model.name == "a"
    with pytest.raises(SettingsError, match=r"^OPENAI_BASE_URL: model\.base_url"):
        read("", OPENAI_BASE_URL="localhost")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_notepads_encodings_are_read(read, encoding):
    assert read("[shop]\nname = 'São João'", encoding).shop.name == "São João"


def test_the_template_shows_the_true_defaults(read):
    template = render_settings({})
    switched_on, count = re.subn(r"(?m)^# (\w+ = .+)$", r"\1", template)
    assert count > 30
    assert read(template) == read(switched_on) == Settings()
