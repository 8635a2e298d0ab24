"""Finds a shop's files of cases, and joins the written cases with the derived ones."""

from collections.abc import Sequence
from pathlib import Path

from balcao.evaluation.cases import CASES_FILE, Case, Derive, Suite, check_unique, read_suite
from balcao.evaluation.derive import derive_cases
from balcao.shop import Shop

CASES_FOLDER = "cases"
WITHOUT_FILES = Suite(derive=Derive(count=120))


def own_files(shop: Shop) -> list[Path]:
    single, folder = shop.file(CASES_FILE), shop.file(CASES_FOLDER)
    return ([single] if single else []) + (sorted(folder.glob("*.toml")) if folder else [])


def gather_cases(shop: Shop, paths: Sequence[Path]) -> list[Case]:
    cases: list[Case] = []
    for suite in [read_suite(path) for path in paths] or [WITHOUT_FILES]:
        cases += suite.case
        if suite.derive.count:
            products = shop.loaded.catalog.products
            cases += derive_cases(products, suite.derive, shop.settings.assistant)
    check_unique(cases)
    return cases
