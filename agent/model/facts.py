"""What a model is shown, as fields. It never sees the ERP's raw descriptions."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from agent.conversation.context import Awaiting, Context
from agent.replies.formats import count, money
from agent.turns.scene import Scene
from catalog.product import Product
from guardrails.evidence import Evidence, Rows
from index.results import PAGE
from sales.lines import FilledLine, LineStatus

Fields = dict[str, object]

_LONGEST_TURN = 500  # characters of each side
_AWAITED = {
    Awaiting.PERSON: "whether to call a person",
    Awaiting.SUGGESTION: "whether one of the options will do instead",
    Awaiting.ALERT: "whether to set a stock alert",
    Awaiting.ALERT_CHOICE: "which option the stock alert is for",
    Awaiting.QUANTITY: "the quantity of the row that was picked",
    Awaiting.LINE_CHOICE: "which product the line under discussion is",
    Awaiting.LINE_QUANTITY: "the quantity of the line under discussion",
    Awaiting.SIZE_INPUT: "a figure for sizing",
    Awaiting.JOB_INPUT: "a figure for an estimate",
    Awaiting.CLEAR: "whether to clear the quote",
    Awaiting.CLOSE: "whether to close the quote",
    Awaiting.REMOVE: "whether to remove `lines_to_remove`",
    Awaiting.SWAP: "whether the row shown replaces the line of the same goods",
    Awaiting.DISTRICT: "the district, for details",
    Awaiting.PLACE: "the district, for details",
    Awaiting.NAME: "their name, for details",
    Awaiting.HANDOVER: "delivery or pickup, for details",
    Awaiting.ADDRESS: "the address, for details",
    Awaiting.PAYMENT: "how they will pay, for details",
    Awaiting.ORDER: "whether to place the order as summarised: a yes is close_quote",
}
_WAITS_FOR = {
    LineStatus.CHOICE: "a size or a kind",
    LineStatus.DOUBT: "a choice among near products",
    LineStatus.UNIT: "a quantity in the row's own unit",
    LineStatus.QUANTITY: "a quantity",
    LineStatus.NOT_FOUND: "another product: this one was not found",
}


class PastTurn(NamedTuple):
    customer: str
    shop: str


def conversation_fields(recent: Sequence[PastTurn], scene: Scene, context: Context) -> Fields:
    """All that it takes to read a message. The model that words a reply gets none of it."""
    subject, awaiting = context.subject, context.awaiting
    shown = [scene.index.product(code) for code in subject.listed] if subject else []
    lines = scene.fill(context.lines)
    return _filled(
        recent_turns=[
            _filled(customer=turn.customer[:_LONGEST_TURN], shop=turn.shop[:_LONGEST_TURN])
            for turn in recent
        ],
        earlier_products=[earlier.phrase for earlier in context.earlier],
        product_under_discussion=subject and subject.phrase,
        options_shown=_options(shown, scene) if context.cursor is None else [],
        quote=[_line(place, line, scene) for place, line in enumerate(lines)],
        line_under_discussion=context.cursor is not None and context.cursor + 1,
        shop_asked=awaiting is not Awaiting.NOTHING and _AWAITED.get(awaiting, awaiting.value),
        lines_to_remove=awaiting is Awaiting.REMOVE and [place + 1 for place in context.doomed],
        option_goes_in_the_quote=context.wanted is not None,
    )


def _line(place: int, filled: FilledLine, scene: Scene) -> Fields:
    line = filled.line
    return _filled(
        line=place + 1,
        asked=line.phrase,
        quantity=line.quantity and f"{count(line.quantity)} {line.counted_in}".strip(),
        row=filled.product and _brief(filled.product, scene.prices_stale),
        waits_for=_WAITS_FOR.get(filled.status),
        options=_options(filled.options, scene),
    )


def _options(rows: Iterable[Product | None], scene: Scene) -> list[Fields]:
    numbered = ((number, row) for number, row in enumerate(rows, 1) if row)
    return [{"option": number} | _brief(row, scene.prices_stale) for number, row in numbered]


def peek_fields(query: str, scene: Scene) -> Fields:
    result = scene.index.search(query)
    return {"total_matches": result.total} | _filled(
        matches=[row.name for row in result.hits],
        similar_but_not_matching=[near.product.name for near in result.suggestions],
        not_in_the_system=result.unconfirmed,
    )


def rows_fields(evidence: Evidence) -> Fields:
    """The one lookup that a reply is about."""
    rows: Rows = evidence.searches[0]
    near = [suggestion.product for suggestion in rows.suggestions][: max(PAGE - len(rows.hits), 0)]
    return {"total_matches": rows.total} | _filled(
        matches=[_row(product, evidence) for product in rows.hits[:PAGE]],
        similar_but_not_matching=[_row(product, evidence) for product in near],
        not_in_the_system=rows.unconfirmed,
    )


def _brief(product: Product, stale: bool) -> Fields:
    price = None if stale else product.listed_price
    stated = money(price) if price else "unknown"
    return _filled(name=product.name, price=stated, price_is_per=product.unit)


def _row(product: Product, evidence: Evidence) -> Fields:
    details = _filled(attributes=product.as_json()["attributes"], stock=_stock(product, evidence))
    return _brief(product, evidence.stale_prices) | details


def _stock(product: Product, evidence: Evidence) -> str:
    if product.stock is None:
        return "unknown"
    if not product.in_stock:
        return "sold out"
    return "in stock" if evidence.hide_stock_counts else count(product.stock)


def _filled(**fields: object) -> Fields:
    return {name: value for name, value in fields.items() if value}
