import os
from pathlib import Path

import pytest

from balcao.settings import SettingsError
from balcao.shop import DEMO, Shop
from index.synonym_file import add_synonym
from sales.picks import set_usual


def test_with_nothing_set_up_the_demo_shop_keeps_its_state_at_home(folder):
    shop = Shop.open()
    assert shop.folder == DEMO
    assert shop.rules.policy.sections
    assert shop.own_synonyms_path.parent == shop.state_dir
    assert shop.state_dir == Path(os.environ["BALCAO_HOME"], "demo")


def test_a_bare_catalogue_has_no_rules_and_records_of_its_own(folder):
    shop = Shop.open(catalog=Path("produtos.csv"))
    assert not shop.rules.policy.sections and not shop.rules.sizing.rules
    assert shop.state_dir.parent == Path(os.environ["BALCAO_HOME"])
    assert shop.state_dir == Shop.open(catalog=folder / "produtos.csv").state_dir
    assert shop.state_dir != Shop.open(catalog=Path("other/produtos.csv")).state_dir


@pytest.mark.parametrize("catalog", [None, Path("produtos.csv")])
def test_a_usual_product_outlives_a_restart_of_a_shop_with_no_folder_of_its_own(folder, catalog):
    taught = Shop.open(catalog=catalog, state=folder).own_synonyms_path.parent
    set_usual(taught, "cimento", "073")
    assert Shop.open(catalog=catalog, state=folder).rules.picks.usual == {"cimento": "073"}


def test_the_current_folders_shop_comes_first(shop_folder):
    shop = Shop.open()
    assert shop.catalog_path == shop_folder / "produtos.csv"
    assert shop.state_dir == shop_folder / "state"
    assert Shop.open(catalog=Path("new.csv")).settings == shop.settings


def test_a_shop_is_found_from_elsewhere(shop_folder, monkeypatch):
    monkeypatch.chdir(shop_folder.parent)
    assert len(Shop.open(Path(shop_folder.name)).loaded.catalog.products) == 3
    with pytest.raises(SettingsError, match="balcao init"):
        Shop.open(Path())


def test_a_shops_synonyms_add_to_the_shipped_ones(shop_folder):
    shipped = Shop.open().load_synonyms()
    added = add_synonym(Shop.open().own_synonyms_path, "pó cinza", "cimento")
    assert Shop.open().load_synonyms() == [added, *shipped]
    assert [hit.sku for hit in Shop.open().index.search("pó cinza").hits] == ["073"]
