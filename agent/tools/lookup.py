"""The search tool. Every follow-up fetches its rows again, because prices move."""

from dataclasses import replace
from fractions import Fraction

from agent.context import Awaiting, Context, Subject
from agent.findings import Finding, ListRows, Part, Say
from agent.quotes import MOST_OPTIONS, collapse
from agent.requests import FollowUp, Search
from agent.scene import Scene
from agent.tools.details import CLAIMED, PRICE, STOCK, stated_answer, topic_of
from agent.tools.person import offering_person, yes_or_no
from agent.turn import Choice, Outcome
from catalog.product import Product
from guardrails.evidence import Evidence, Rows
from index.results import Order, Reason, Result
from units.registry import Dimension
from units.scanner import tokenize
from units.tokens import Measure, Word

ROWS_A_REPLY = 5
_SPLIT_OPTIONS = 7
_BY_PRICE = (Order.CHEAPEST, Order.DEAREST)


def search(request: Search, scene: Scene, context: Context) -> Finding:
    subject = Subject(request.phrase, order=request.order)
    if request.order is Order.RELEVANCE:
        subject = replace(subject, focus=_settled_code(request.phrase, context))
    found = look_up(subject, scene, replace(context, cursor=None), brief=request.brief)
    return _answer(found, request.asks, scene)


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
    elif request.change or request.order is not Order.RELEVANCE:
        phrase = scene.index.refine(subject.phrase, request.change) if request.change else None
        subject = Subject(phrase or subject.phrase, order=request.order)
        context = replace(context, cursor=None)
    in_view = subject == context.subject
    return _answer(look_up(subject, scene, context), request.asks, scene, in_view=in_view)


def picked(codes: tuple[str, ...], pick: int) -> str:
    """Return the code in that place, counting from 1, or from -1 for the last."""
    return codes[pick - 1 if pick > 0 else pick] if 0 < abs(pick) <= len(codes) else ""


def look_up(subject: Subject, scene: Scene, context: Context, *, brief: bool = False) -> Finding:
    if subject.focus and (product := scene.index.product(subject.focus)):
        rows = Rows(subject.phrase, (product,), 1)
        return _listing(rows, Say("search.one"), scene, context.about(subject))
    result = scene.index.search(subject.phrase, order=subject.order)
    if not result.hits:
        return not_found(result, subject, scene, context, brief=brief)
    compared = subject.order in _BY_PRICE and result.total > 1
    if compared and result.hits[0].price and not scene.prices_stale:
        return _extreme(result, subject, scene, context)
    return _page(result, subject, scene, context, brief=brief)


def _settled_code(phrase: str, context: Context) -> str:
    return next((line.sku for line in context.lines if line.phrase == phrase), "")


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
        lead = Say(key, {"count": len(hits), "total": total})
    many = total > MOST_OPTIONS and not brief
    rows = replace(Rows.of(result, facets=many), hits=hits, total=total, suggestions=())
    found = _listing(rows, lead, scene, context.about(_showing(subject, hits, seen)))
    if many:
        found = _asking_which(found, rows, scene)
    more = (Say("search.more"),) if seen < result.total and not brief else ()
    return replace(found, parts=found.parts + more)


def _showing(subject: Subject, rows: tuple[Product, ...], seen: int) -> Subject:
    codes = tuple(row.sku for row in rows)
    focus = codes[0] if len(codes) == 1 else ""
    return replace(subject, listed=codes, focus=focus, seen=seen, suggested=False)


def _next_page(subject: Subject, scene: Scene, context: Context) -> Finding:
    result = scene.index.search(subject.phrase, order=subject.order, offset=subject.seen)
    if result.hits:
        return _page(result, subject, scene, context)
    found = look_up(replace(subject, focus=""), scene, context)
    if found.shown and len(found.shown) == found.evidence.searches[0].total:
        return replace(found, parts=(Say("search.only"), *found.parts[1:]))
    if found.shown:
        past_the_end = Evidence(searches=(Rows.of(result),))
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
    parts: list[Part] = [lead, ListRows(rows.hits)]
    if rows.unconfirmed:
        parts.append(Say("search.unconfirmed", {"words": " ".join(rows.unconfirmed)}))
    found = Finding(
        Outcome.ANSWERED,
        context,
        tuple(parts),
        Evidence(searches=(rows,)),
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
    if facet := next((facet for facet in rows.facets if len(facet.options) > 1), None):
        wording = scene.wording
        options = sorted((text for text, _ in facet.options[:_SPLIT_OPTIONS]), key=_by_size)
        others = [wording.say("search.another")] if facet.options[_SPLIT_OPTIONS:] else []
        *first, last = *options, *others
        key = f"attribute.{facet.kind.value}"
        values = {
            "attribute": wording.say(key if key in wording.sentences else "attribute.other"),
            "options": f"{', '.join(first)} {wording.say('search.or')} {last}",
        }
        question = Say("search.split", values)
        choices = tuple(Choice(text, wording.say("choice.kind", kind=text)) for text in options)
    outcome = Outcome.ANSWERED if rows.complete else Outcome.CLARIFY
    return replace(found, outcome=outcome, parts=(*found.parts, question), choices=choices)


def _by_size(option: str) -> list[tuple[str, Fraction]]:
    measures = (token for token in tokenize(option) if isinstance(token, Measure))
    return [(m.unit.dimension if m.unit else "", m.amount) for m in measures]


def not_found(
    result: Result, subject: Subject, scene: Scene, context: Context, *, brief: bool
) -> Finding:
    """Say so, and offer what is near. A trade equivalent is an answer, not a miss."""
    equivalents = [near for near in result.suggestions if near.reason is Reason.EQUIVALENT]
    offered = equivalents or result.suggestions
    products = collapse(near.product for near in offered)[:MOST_OPTIONS]
    suggestions = tuple(near for near in offered if near.product in products)
    words = {"words": subject.phrase}
    named = brief or _is_of_the_trade(subject.phrase, scene)  # among several, it must say which
    echoed = named and not _holds_a_price(subject.phrase)
    found = Finding(
        Outcome.ANSWERED if equivalents else Outcome.NOT_FOUND,
        context.about(Subject(subject.phrase, tuple(row.sku for row in products), suggested=True)),
        (Say("search.not_found" if echoed else "search.nothing", words),),
        Evidence(searches=(Rows(subject.phrase, suggestions=suggestions),)),
        suggested=products,
        wanted=subject.phrase,
    )
    if not products:
        return offering_person(found, scene)
    lead = (Say("search.equivalent", words),) if equivalents else (*found.parts, Say("search.near"))
    found = replace(found, parts=(*lead, ListRows(products)))
    if len(products) == 1:
        return yes_or_no(found, scene, Say("search.accept"), Awaiting.SUGGESTION)
    return replace(
        found,
        parts=(*found.parts, Say("search.accept_one_of")),
        context=replace(found.context, awaiting=Awaiting.SUGGESTION),
        choices=numbered_choices(products, scene),
    )


def _is_of_the_trade(phrase: str, scene: Scene) -> bool:
    """Other words may be a misreading, so the reply does not repeat them."""
    said = (token.text for token in tokenize(phrase) if isinstance(token, Word))
    return any(map(scene.index.word_role, said))


def _holds_a_price(phrase: str) -> bool:
    """Such words are not echoed: in the shop's reply they would look like an offer."""
    measures = (token for token in tokenize(phrase, spoken=True) if isinstance(token, Measure))
    return any(
        m.unit and m.unit.dimension in (Dimension.MONEY, Dimension.PERCENT) for m in measures
    )


def _answer(found: Finding, asks: str, scene: Scene, *, in_view: bool = False) -> Finding:
    """Answer what was asked about the rows, or say that the system does not have it."""
    if not asks or not found.shown or scene.prices_stale:
        return found
    topic = topic_of(asks)
    if PRICE in topic or STOCK in topic:
        known = any((row.price if PRICE in topic else row.stock) is not None for row in found.shown)
        if not known:
            return _lacking(found, scene, Say(f"detail.no_{topic[0]}"))
        if len(found.shown) > 1 or not (in_view or CLAIMED in topic):
            return found
        lead = Say("detail.price" if CLAIMED in topic else "detail.again")
        return replace(found, parts=(lead, *found.parts[1:]))
    answers = [stated_answer(row, asks) for row in found.shown]
    if all(answer is None for answer in answers):
        repeated = () if in_view or len(found.shown) > MOST_OPTIONS else found.shown
        found = replace(found, shown=repeated, wanted=f"{found.wanted}: {asks}")
        name = scene.wording.sentences.get(f"attribute.{topic[0]}") if topic else None
        said = Say("detail.missing_named", {"attribute": name}) if name else Say("detail.missing")
        return _lacking(found, scene, said)
    lead = Say("detail.about")
    if len(answers) == 1 and answers[0]:
        lead = Say("detail.stated", {"value": ", ".join(fact.text for fact in answers[0])})
    return replace(found, outcome=Outcome.ANSWERED, parts=(lead, *found.parts[1:]))


def _lacking(found: Finding, scene: Scene, said: Say) -> Finding:
    rows = (Say("detail.about"), ListRows(found.shown)) if found.shown else ()
    return offering_person(replace(found, parts=(said, *rows)), scene, outcome=Outcome.NO_DATA)
