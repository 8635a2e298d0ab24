import pytest
from click.testing import CliRunner

from balcao.cli import cli

EXPORT = """\
Código;Descrição;Un;Preço de custo;Preço de venda;Estoque;Fornecedor
071;JOELHO ESGOTO 40MM;PC;1,17;3,45;12;Atacadista Sigiloso
072;JOELHO ESGOTO 50MM;PC;2,17;4,90;0;Atacadista Sigiloso
073;CIMENTO CP II 50KG;SC;21,17;38,00;200;Atacadista Sigiloso
074;CIMENTO BRANCO 1KG INATIVO;UN;3,17;7,00;2;Atacadista Sigiloso
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, holding only an export."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "produtos.csv").write_text(EXPORT, encoding="cp1252")
    return tmp_path


@pytest.fixture
def balcao(folder):
    """Run a command in that folder, and check its exit status."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def shop_folder(folder, balcao):
    balcao("init", "produtos.csv")
    return folder
