"""The search tool. Every follow-up fetches its rows again, because prices move."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from agent.conversation.context import Awaiting, Context, Subject
from agent.replies.blocks import Block, Echo, Figure, ListRows, OneOf, Say, Stated, Worded
from agent.requests import FollowUp, Search, Wishes
from agent.tools.details import PRICE, STOCK, stated_answer, topic_of
from agent.tools.findings import Finding
from agent.tools.person import offering_person, yes_or_no
from agent.tools.rivals import AMOUNTS, in_its_sizes, rival_of
from agent.turns.evidence import TurnEvidence
from agent.turns.scene import Scene
from agent.turns.turn import Choice, Outcome
from catalog.product import Kind, Product
from guardrails.evidence import Rows
from index.results import PAGE, Facet, Order, Reason, Result
from sales.choosing import MOST_RANKED
from sales.customs import custom_for
from sales.lines import MOST_OPTIONS
from units.scanner import tokenize
from units.tokens import Measure, Word

ROWS_A_REPLY = 5
_SPLIT_OPTIONS = 7
_BY_PRICE = (Order.CHEAPEST, Order.DEAREST)


def search(request: Search, scene: Scene, context: Context) -> Finding:
    subject = Subject(request.phrase, focus=request.sku, beside=request.beside)
    subject = _wishing(subject, request.wishes) if request.wishes else subject
    context = context if context.cursor is None else replace(context, cursor=None)
    found = look_up(subject, scene, context, brief=request.brief)
    return _swap_offered(found, request, scene) or _answer(found, request, scene)


def follow_up(request: FollowUp, scene: Scene, context: Context) -> Finding:
    subject = context.subject
    if subject is None:
        return Finding(Outcome.CLARIFY, context, (Say("search.no_subject"),))
    if request.pick is not None:
        if not (focus := picked(subject.listed, request.pick)):
            return Finding(Outcome.CLARIFY, context, (Say("search.no_such_option"),))
        subject = replace(subject, focus=focus)
    elif request.more:
        return _next_page(subject, scene, context)
    elif request.change or request.wishes:
        phrase = subject.phrase
        phrase = scene.index.changed(phrase, request.change) if request.change else phrase
        phrase = scene.index.lacking(phrase, request.wishes.without)
        row = scene.index.product(subject.focus) if context.lines and not request.change else None
        if row and request.wishes.order is Order.CHEAPEST:
            phrase = in_its_sizes(phrase, row, scene.index, AMOUNTS)
        changed = Subject(phrase, without=subject.without, budget=subject.budget)
        subject, context = _wishing(changed, request.wishes), replace(context, cursor=None)
    in_view = subject == context.subject
    found = look_up(subject, scene, context)
    if offer := _swap_offered(found, request, scene):
        return offer
    if request == FollowUp(pick=request.pick) and request.pick and _is_for_sale(found):
        asking = replace(found.context, awaiting=Awaiting.QUANTITY)
        asking = replace(asking, subject=replace(subject, picked=True))
        return replace(found.saying(Say("search.how_many")), context=asking)
    return _answer(found, request, scene, in_view=in_view)


def _swap_offered(found: Finding, request: Search | FollowUp, scene: Scene) -> Finding | None:
    """Another maker's row is looked up to replace a line, and adding it would double the order."""
    context, is_several = found.context, isinstance(request, Search) and request.brief
    if not (context.lines and _is_for_sale(found)) or is_several or request.believes:
        return None
    place = rival_of(context.subject, scene, context) if context.subject else None
    if place is None or (request.asks and PRICE not in topic_of(request.asks)):
        return None
    question = Say("confirm.swap", {"words": Echo(context.lines[place].phrase)})
    return yes_or_no(found, scene, question, Awaiting.SWAP)


def _is_for_sale(found: Finding) -> bool:
    is_free = found.context.awaiting is Awaiting.NOTHING and len(found.shown) == 1
    return is_free and found.shown[0].price is not None


def _wishing(subject: Subject, wishes: Wishes) -> Subject:
    without = (*subject.without, *wishes.without)
    budget = wishes.budget or subject.budget
    return replace(subject, order=wishes.order, without=without, budget=budget)


def picked(codes: Sequence[str], pick: int) -> str:
    """Return the code in that place, counting from 1, or from -1 for the last."""
    return codes[pick - 1 if pick > 0 else pick] if 0 < abs(pick) <= len(codes) else ""


def collapse(products: Iterable[Product]) -> tuple[Product, ...]:
    """Keep, of rows with one name and unit, those in stock; and of those, one at each price."""
    twins: dict[tuple[str, str], list[Product]] = {}
    for product in products:
        twins.setdefault((product.name.casefold(), product.unit), []).append(product)
    return tuple(row for rows in twins.values() for row in (_best_of(rows) if rows[1:] else rows))


def _best_of(twins: list[Product]) -> Iterable[Product]:
    stocked = [row for row in twins if row.in_stock] or twins
    priced = [row for row in stocked if row.price] or stocked
    return {row.listed_price: row for row in reversed(priced)}.values()


def look_up(subject: Subject, scene: Scene, context: Context, *, brief: bool = False) -> Finding:
    if subject.focus and (product := scene.index.product(subject.focus)):
        rows = Rows(subject.phrase, _credible([product], scene), 1)
        return _listing(rows, Say("search.one"), scene, context.about(subject))
    result = _matches(subject, scene)
    if not result.hits:
        return not_found(result, subject, scene, context, brief=brief)
    compared = subject.order in _BY_PRICE and result.total > 1
    # A cheapest that is sold out is listed with those that come next.
    if compared and result.hits[0].price and result.hits[0].stock != 0 and not scene.prices_stale:
        return _extreme(result, subject, scene, context)
    return _page(result, subject, scene, context, brief=brief)


def _matches(subject: Subject, scene: Scene, offset: int = 0) -> Result:
    """Search, with the usual product first and without what the customer ruled out."""
    result = scene.index.search(subject.phrase, order=subject.order, offset=offset)
    if not result.total:
        return result
    hits, end = result.hits, offset + PAGE
    if subject.without or subject.budget:
        ranked = scene.chooser.ranked(subject.as_line)
        result = replace(result, total=len(ranked), every_match=ranked.__iter__, find_facets=tuple)
        hits = tuple(ranked[offset:end])
    elif subject.order is Order.RELEVANCE:
        hits = tuple(scene.chooser.ranked(subject.as_line, min(end, MOST_RANKED))[offset:]) or hits
    hits = _credible(hits, scene)
    return result if hits == result.hits else replace(result, hits=hits)


def _credible(products: Iterable[Product], scene: Scene) -> tuple[Product, ...]:
    absurd = scene.chooser.absurd
    return tuple(row._replace(price=None) if absurd(row) else row for row in products)


def _page(
    result: Result, subject: Subject, scene: Scene, context: Context, *, brief: bool = False
) -> Finding:
    most = MOST_OPTIONS if brief else ROWS_A_REPLY
    hits, total, seen = collapse(result.hits), result.total, result.offset + len(result.hits)
    if total <= len(result.hits) and len(hits) <= most + 1:
        total = len(hits)
        lead = Say("search.one" if total == 1 else "search.several")
    else:
        pages = (result.hits[:end] for end in range(len(result.hits), 0, -1))
        page = next(page for page in pages if len(collapse(page)) <= most)
        hits, seen = collapse(page), result.offset + len(page)
        key = "search.next_page" if result.offset else "search.partial"
        lead = Say(key, {"count": Figure(len(hits)), "total": Figure(total)})
    many = total > MOST_OPTIONS and not brief
    facets = _to_ask_about(result) if many else ()
    rows = replace(Rows.of(result), hits=hits, total=total, suggestions=(), facets=facets)
    found = _listing(rows, lead, scene, context.about(_showing(subject, hits, seen)))
    if many:
        found = _asking_which(found, rows, scene)
    return found.saying(Say("search.more")) if seen < result.total and not brief else found


def _to_ask_about(result: Result) -> tuple[Facet, ...]:
    """Of the sizes, ask first what the trade does: a wire's gauge, and not its voltage."""
    best = result.facets[:1]
    if not best or best[0].kind is Kind.VARIETY or any(map(str.isdigit, result.query)):
        return best
    kinds = next(iter(custom_for(result.hits[0]).ask), ())
    return tuple(facet for facet in result.facets if facet.kind in kinds)[:1] or best


def _showing(subject: Subject, rows: tuple[Product, ...], seen: int) -> Subject:
    codes = tuple(row.sku for row in rows)
    focus = codes[0] if len(codes) == 1 else ""
    return replace(subject, listed=codes, focus=focus, seen=seen, suggested=False)


def _next_page(subject: Subject, scene: Scene, context: Context) -> Finding:
    result = _matches(subject, scene, subject.seen)
    if result.hits:
        return _page(result, subject, scene, context)
    found = look_up(replace(subject, focus=""), scene, context)
    if found.shown and len(found.shown) == found.evidence.searches[0].total:
        return replace(found, blocks=(Say("search.only"), *found.blocks[1:]))
    if found.shown:
        past_the_end = TurnEvidence(searches=(Rows.of(result),))
        return Finding(Outcome.ANSWERED, context, (Say("search.no_more"),), past_the_end)
    return found


def _extreme(result: Result, subject: Subject, scene: Scene, context: Context) -> Finding:
    """The cheapest or dearest of all matches, with any that tie."""
    price = result.hits[0].listed_price
    hits = collapse(hit for hit in result.hits if hit.listed_price == price)[:MOST_OPTIONS]
    rows = replace(Rows.of(result, extremes=True), hits=hits, suggestions=())
    context = context.about(_showing(subject, hits, len(hits)))
    return _listing(rows, Say(f"search.{subject.order.value}"), scene, context)


def _listing(rows: Rows, lead: Say, scene: Scene, context: Context) -> Finding:
    blocks: list[Block] = [lead, ListRows(rows.hits)]
    if rows.unconfirmed:
        blocks.append(Say("search.unconfirmed", {"words": Echo(" ".join(rows.unconfirmed))}))
    found = Finding(
        Outcome.ANSWERED,
        context,
        tuple(blocks),
        TurnEvidence(searches=(rows,)),
        shown=rows.hits,
        choices=numbered_choices(rows.hits, scene) if len(rows.hits) > 1 else (),
        wanted=rows.query,
    )
    if scene.prices_stale:
        return offering_person(found, scene, Say("search.stale"), outcome=Outcome.NO_DATA)
    if len({row.name.casefold() for row in rows.hits}) == 1 < len(rows.hits):
        return offering_person(found, scene, Say("search.same_name"))
    if len(rows.hits) == 1 and rows.hits[0].stock == 0:
        return yes_or_no(found, scene, Say("alert.offer"), Awaiting.ALERT)
    return found


def numbered_choices(products: tuple[Product, ...], scene: Scene) -> tuple[Choice, ...]:
    return tuple(
        Choice(product.name, scene.wording.say("choice.option", number=number))
        for number, product in enumerate(products, 1)
    )


def _asking_which(found: Finding, rows: Rows, scene: Scene) -> Finding:
    """Add the one question that best splits the matches, with its real options."""
    if found.context.awaiting is not Awaiting.NOTHING:
        return found
    question, choices = Say("search.which"), found.choices
    for facet in rows.facets:
        wording = scene.wording
        options = sorted((text for text, _ in facet.options[:_SPLIT_OPTIONS]), key=_by_size)
        key = f"attribute.{facet.kind.value}"
        name = Worded(key if key in wording.sentences else "attribute.other")
        one_of = OneOf(tuple(options), or_another=len(facet.options) > _SPLIT_OPTIONS)
        question = Say("search.split", {"attribute": name, "options": one_of})
        choices = tuple(Choice(text, wording.say("choice.kind", kind=text)) for text in options)
    outcome = Outcome.ANSWERED if rows.complete else Outcome.CLARIFY
    return replace(found, blocks=(*found.blocks, question), outcome=outcome, choices=choices)


@lru_cache(maxsize=4096)
def _by_size(option: str) -> list[tuple[str, Fraction]]:
    measures = (token for token in tokenize(option) if isinstance(token, Measure))
    return [(m.unit.dimension if m.unit else "", m.amount) for m in measures]


def not_found(
    result: Result, subject: Subject, scene: Scene, context: Context, *, brief: bool
) -> Finding:
    """Say so, and offer what is near. A trade equivalent is an answer, not a miss."""
    equivalents = [near for near in result.suggestions if near.reason is Reason.EQUIVALENT]
    absurd = scene.chooser.absurd
    offered = [near for near in equivalents or result.suggestions if not absurd(near.product)]
    products = collapse(near.product for near in offered)[:MOST_OPTIONS]
    suggestions = tuple(near for near in offered if near.product in products)
    words = {"words": Echo(subject.phrase)}
    named = brief or _is_of_the_trade(subject.phrase, scene)  # among several, it must say which
    key = "search.not_found" if named else "search.nothing"
    found = Finding(
        Outcome.ANSWERED if equivalents else Outcome.NOT_FOUND,
        context.about(Subject(subject.phrase, tuple(row.sku for row in products), suggested=True)),
        (Say("search.none_left" if subject.without or subject.budget else key, words),),
        TurnEvidence(searches=(Rows(subject.phrase, suggestions=suggestions),)),
        suggested=products,
        wanted=subject.phrase,
    )
    if not products:
        return offering_person(found, scene)
    lead = (
        (Say("search.equivalent", words),) if equivalents else (*found.blocks, Say("search.near"))
    )
    found = replace(found, blocks=(*lead, ListRows(products)))
    if len(products) == 1:
        return yes_or_no(found, scene, Say("search.accept"), Awaiting.SUGGESTION)
    return replace(
        found.saying(Say("search.accept_one_of")),
        context=replace(found.context, awaiting=Awaiting.SUGGESTION),
        choices=numbered_choices(products, scene),
    )


def _is_of_the_trade(phrase: str, scene: Scene) -> bool:
    """Other words may be a misreading, so the reply does not repeat them."""
    said = (token.text for token in tokenize(phrase) if isinstance(token, Word))
    return any(map(scene.index.word_role, said))


def _answer(
    found: Finding, request: Search | FollowUp, scene: Scene, *, in_view: bool = False
) -> Finding:
    """Answer what was asked about the rows, or say that the system does not have it."""
    asks, believes = request.asks, request.believes
    if not (asks or believes) or not found.shown or scene.prices_stale:
        return found
    topic = [PRICE] if believes else topic_of(asks)
    if PRICE in topic or STOCK in topic:
        known = any((row.price if PRICE in topic else row.stock) is not None for row in found.shown)
        if not known:
            return _lacking(found, scene, Say(f"detail.no_{topic[0]}"))
        if len(found.shown) > 1 or not (in_view or believes):
            return found
        lead = Say("detail.price" if believes else "detail.again")
        return replace(found, blocks=(lead, *found.blocks[1:]))
    answers = [stated_answer(row, asks) for row in found.shown]
    if all(answer is None for answer in answers):
        repeated = () if in_view or len(found.shown) > MOST_OPTIONS else found.shown
        found = replace(found, shown=repeated, wanted=f"{found.wanted}: {asks}")
        name = f"attribute.{topic[0]}" if topic else ""
        named = Say("detail.missing_named", {"attribute": Worded(name)})
        return _lacking(
            found, scene, named if name in scene.wording.sentences else Say("detail.missing")
        )
    lead = Say("detail.about")
    if len(answers) == 1 and answers[0]:
        lead = Say("detail.stated", {"value": Stated(tuple(fact.text for fact in answers[0]))})
    return replace(found, outcome=Outcome.ANSWERED, blocks=(lead, *found.blocks[1:]))


def _lacking(found: Finding, scene: Scene, said: Say) -> Finding:
    rows = (Say("detail.about"), ListRows(found.shown)) if found.shown else ()
    return offering_person(replace(found, blocks=(said, *rows)), scene, outcome=Outcome.NO_DATA)
