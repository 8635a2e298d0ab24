"""Puts cases to a shop's assistant, away from the shop's real records."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from balcao.evaluation.cases import Case, Contract
from balcao.evaluation.judge import Products, breaches
from balcao.evaluation.results import CaseResult, Exchange
from balcao.shop import Shop
from records.settings import RecordsSettings


def run_cases(shop: Shop, cases: Iterable[Case], repeats: int = 1) -> Iterator[CaseResult]:
    products = {product.sku: product for product in shop.loaded.catalog.products}
    settings = shop.settings.model_copy(update={"records": RecordsSettings(sync_to_disk=False)})
    with TemporaryDirectory(prefix="balcao-eval-") as state:
        rehearsal = Shop(shop.folder, settings, shop.catalog_path, Path(state))
        rehearsal.index = shop.index
        try:
            # Built here, so that a bad setting is one clear error and not a failure a case.
            _ = rehearsal.assistant
            for case in cases:
                attempts = [
                    [_exchange(rehearsal, f"{case.id}/{n}", turn, products) for turn in case.turns]
                    for n in range(repeats)
                ]
                yield CaseResult(
                    id=case.id, kind=case.kind, known_gap=case.known_gap, attempts=attempts
                )
        finally:
            rehearsal.close()


def _exchange(shop: Shop, conversation: str, contract: Contract, products: Products) -> Exchange:
    try:
        turn = shop.assistant.reply(conversation, contract.ask)
    except Exception as error:  # one crash must not hide the other cases' results
        return Exchange(ask=contract.ask, breaches=[f"crashed: {error!r}"])
    trace = shop.records.traces.get(turn.ref)
    return Exchange(
        ask=contract.ask,
        answer=turn.as_json(),
        breaches=breaches(contract, turn, products),
        trace=[dict(step) for step in trace.steps] if trace else [],
    )
