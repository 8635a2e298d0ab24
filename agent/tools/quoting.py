"""The quote tool: adding, changing and showing lines. Code does the sums."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal

from agent.context import Awaiting, Context, Line, Subject
from agent.findings import Finding, ListLines, Say
from agent.quotes import LineState, LineStatus, equivalents, quote_of
from agent.requests import (
    AddToQuote,
    ClearQuote,
    CloseQuote,
    Edit,
    EditQuote,
    HandOff,
    Item,
    ShowQuote,
    Why,
)
from agent.scene import Scene
from agent.targets import line_named
from agent.tools.lookup import look_up, numbered_choices, picked
from agent.tools.person import hand_off, offering_person
from agent.turn import Outcome
from guardrails.evidence import Evidence, Rows
from index.results import Order

# A longer quote repeats only the lines that changed, and shows options for only some at a time.
_LINES_REPEATED = 12
_LINES_WITH_OPTIONS = 8
_FEW_PACKS, _MANY_PACKS = 10, 100
_ASKS = {LineStatus.CHOICE: Awaiting.LINE_CHOICE, LineStatus.UNIT: Awaiting.LINE_QUANTITY}


def add(request: AddToQuote, scene: Scene, context: Context) -> Finding:
    lines = [] if request.fresh else list(context.lines)
    too_long = Finding(Outcome.NOT_UNDERSTOOD, context, (Say("quote.too_long"),))
    if len(request.items) > scene.settings.max_list_lines:
        return too_long
    if context.subject is None and not all(item.phrase for item in request.items):
        return Finding(Outcome.CLARIFY, context, (Say("search.no_subject"),))
    if (subject := context.subject) and _counts_a_suggestion(request, subject):
        wanted = _line_for(request.items[0], context)
        context = replace(context, wanted=wanted, awaiting=Awaiting.SUGGESTION)
        return Finding(Outcome.CLARIFY, context, (Say("search.no_such_option"),))
    touched: list[int] = []
    for item in request.items:
        state = scene.pricer.settle(_line_for(item, context))
        if state.status is LineStatus.NOT_FOUND and len(request.items) == 1:
            return _missing(state.line, scene, context)
        touched.append(_place(state.line, lines, touched, grow=request.more))
    if len(lines) > scene.settings.max_list_lines:
        return too_long
    return view(lines, touched, scene, context, about_all=request.more)


def _counts_a_suggestion(request: AddToQuote, subject: Subject) -> bool:
    """Whether a quantity is given for near things of which none is chosen yet."""
    undecided = subject.suggested and len(subject.listed) > 1 and not subject.focus
    return undecided and [item.phrase for item in request.items] == [""]


def _line_for(item: Item, context: Context) -> Line:
    line = Line(item.phrase, item.quantity or Decimal(1), item.counted_in)
    subject = context.subject
    if subject and item.phrase in ("", subject.phrase):
        offered = subject.listed[0] if len(subject.listed) == 1 and not item.phrase else ""
        return replace(line, phrase=subject.phrase, sku=subject.focus or offered)
    return line


def _missing(line: Line, scene: Scene, context: Context) -> Finding:
    """A lone item that is not found stays out of the quote, until a suggestion is accepted."""
    return look_up(Subject(line.phrase), scene, replace(context, wanted=line, cursor=None))


def _place(line: Line, lines: list[Line], touched: Collection[int], *, grow: bool) -> int:
    """Append the line, or recount the one that has the same product. Return its place."""
    for place, other in enumerate(lines):
        same = other.sku == line.sku if other.sku and line.sku else other.phrase == line.phrase
        if not same:
            continue
        if grow or place in touched:
            if line.counted_in and other.counted_in not in ("", line.counted_in):
                continue
            line = replace(other, quantity=other.quantity + line.quantity)
        lines[place] = line
        return place
    lines.append(line)
    return len(lines) - 1


def edit(request: EditQuote, scene: Scene, context: Context) -> Finding:
    if not context.lines:
        return Finding(Outcome.CLARIFY, context, (Say("quote.empty"),))
    place = line_named(request.target, scene.index, context)
    if place is None:
        return Finding(Outcome.CLARIFY, context, (Say("quote.which_line"),))
    lines = list(context.lines)
    if request.pick is not None and not request.target and lines[place].sku:
        place = next((at for at, line in enumerate(lines) if _awaits_choice(line, scene)), place)
    line = _recounted(lines[place], request, scene)
    if request.edit is Edit.REMOVE or line.quantity <= 0:
        del lines[place]
        return view(lines, [], scene, replace(context, subject=None))
    if request.pick is not None:
        if not (code := picked(_options(scene.pricer.settle(line)), request.pick)):
            return Finding(Outcome.CLARIFY, context, (Say("search.no_such_option"),))
        line = replace(line, sku=code)
    elif request.order is not Order.RELEVANCE:
        rows = scene.index.search(line.phrase, order=request.order).hits
        line = replace(line, sku=rows[0].sku) if rows else line
    elif request.change:
        line = _changed(line, request.change, scene)
        state = scene.pricer.settle(line)
        if state.status is LineStatus.NOT_FOUND and not equivalents(state):
            return look_up(Subject(line.phrase), scene, replace(context, cursor=None))
    lines[place] = line
    return view(lines, [place], scene, context)


def _awaits_choice(line: Line, scene: Scene) -> bool:
    return not line.sku and bool(_options(scene.pricer.settle(line)))


def _recounted(line: Line, request: EditQuote, scene: Scene) -> Line:
    if request.quantity is None:
        return line
    quantities = {Edit.ADD: request.quantity, Edit.SUBTRACT: -request.quantity}
    if request.edit in quantities:
        quantity = line.quantity + quantities[request.edit]
        return replace(line, quantity=quantity, counted_in=request.counted_in or line.counted_in)
    counted_in = request.counted_in or _meant_by_bare(request.quantity, line, scene)
    return replace(line, quantity=request.quantity, counted_in=counted_in)


def _meant_by_bare(quantity: Decimal, line: Line, scene: Scene) -> str:
    """A bare answer to "quantos MIL?" counts that unit, unless it must be the pieces again."""
    state = scene.pricer.settle(line)
    if state.product is None:
        return line.counted_in
    unit, asked = state.product.unit, state.status is LineStatus.UNIT
    if scene.counting.is_measured(unit) or (scene.counting.counts("", unit) and not asked):
        return unit if asked else line.counted_in
    repeated = asked and quantity >= line.quantity > _FEW_PACKS
    return (line.counted_in if asked else "") if repeated or quantity >= _MANY_PACKS else unit


def _changed(line: Line, change: str, scene: Scene) -> Line:
    another = scene.index.word_role(change.split()[0]) == "noun"
    phrase = change if another else scene.index.refine(line.phrase, change)
    result = scene.index.search(phrase)
    holds = not (another or result.unconfirmed) and any(row.sku == line.sku for row in result.hits)
    return line if holds or phrase == line.phrase else replace(line, phrase=phrase, sku="")


def _options(state: LineState) -> tuple[str, ...]:
    rows = state.products or [near.product for near in equivalents(state)]
    return tuple(row.sku for row in rows)


def show(request: ShowQuote, scene: Scene, context: Context) -> Finding:
    if not context.lines and context.subject:
        return look_up(context.subject, scene, context)
    return view(context.lines, range(len(context.lines)), scene, context)


def clear(request: ClearQuote, scene: Scene, context: Context) -> Finding:
    return view([], [], scene, replace(context, subject=None))


def close(request: CloseQuote, scene: Scene, context: Context) -> Finding:
    handed = HandOff(Why.ORDER)
    if not context.lines:
        return hand_off(handed, scene, context)
    found = show(ShowQuote(), scene, context)
    found = replace(found, parts=found.parts[:2])
    return found.then(hand_off(handed, scene, replace(found.context, awaiting=Awaiting.NOTHING)))


def view(
    lines: Sequence[Line],
    touched: Collection[int],
    scene: Scene,
    context: Context,
    *,
    about_all: bool = True,
) -> Finding:
    """Price every line again and plan the reply, which dwells on the `touched` ones."""
    if not lines:
        context = replace(context, lines=(), cursor=None)
        return Finding(Outcome.ANSWERED, context, (Say("quote.empty"),))
    states = [replace(state, suggestions=equivalents(state)) for state in _settled(lines, scene)]
    quote = quote_of(states, scene.now, scene.settings.quote_valid_days)
    places = range(len(states))
    listed = touched if touched and len(states) > _LINES_REPEATED else places
    waiting = [place for place in places if _is_open(states[place])]
    waiting.sort(key=lambda place: states[place].status is LineStatus.UNIT)  # choices come first
    asked = [place for place in waiting if place in touched][:_LINES_WITH_OPTIONS] or waiting[:1]
    listed = sorted({*listed, *asked[:1]})
    visible = [place for place in listed if place in asked or place not in waiting]
    about = [states[place] for place in visible if about_all or place in touched]
    found = Finding(
        _outcome([states[place] for place in touched]),
        _focused(replace(context, lines=tuple(state.line for state in states)), states, touched),
        (
            Say("quote.title"),
            ListLines(quote, {p + 1: states[p] for p in listed}, frozenset(p + 1 for p in asked)),
        ),
        Evidence(searches=tuple(_searches(states)), quote=quote),
        shown=tuple(product for state in about for product in state.products),
        suggested=tuple(near.product for p in visible for near in states[p].suggestions),
        wanted=", ".join(quote.missing),
    )
    if scene.prices_stale:
        return offering_person(found, scene, Say("search.stale"), outcome=Outcome.NO_DATA)
    if asked:
        return _asking_about(asked[0], states[asked[0]], found, scene)
    if found.outcome is Outcome.NO_DATA:
        return offering_person(found, scene)
    return (
        replace(found, parts=(*found.parts, Say("quote.how_to_close"))) if quote.priced else found
    )


def _settled(lines: Sequence[Line], scene: Scene) -> list[LineState]:
    pricer = scene.pricer
    return [pricer.settle(line) for line in lines]


def _is_open(state: LineState) -> bool:
    return state.status in _ASKS or bool(state.suggestions)


def _searches(states: Sequence[LineState]) -> list[Rows]:
    return [
        Rows(
            state.line.phrase,
            state.products,
            state.total or len(state.products),
            state.suggestions,
            state.unconfirmed,
        )
        for state in states
        if state.suggestions or state.unconfirmed
    ]


def _outcome(touched: Sequence[LineState]) -> Outcome:
    statuses = {state.status for state in touched}
    if not statuses or LineStatus.PRICED in statuses:
        return Outcome.ANSWERED
    if any(map(_is_open, touched)):
        return Outcome.CLARIFY
    return Outcome.NO_DATA if LineStatus.NO_PRICE in statuses else Outcome.NOT_FOUND


def _subject_of(state: LineState) -> Subject:
    return Subject(state.line.phrase, _options(state), state.line.sku, len(state.products))


def _focused(context: Context, states: Sequence[LineState], touched: Collection[int]) -> Context:
    """Make the one line that changed, or the only line, the subject of what follows."""
    if len(touched) != 1 and len(states) != 1:
        return replace(context, cursor=None, subject=None)
    place = next(iter(touched), 0)
    return replace(context.about(_subject_of(states[place])), cursor=place)


def _asking_about(place: int, state: LineState, found: Finding, scene: Scene) -> Finding:
    awaiting = _ASKS.get(state.status, Awaiting.LINE_CHOICE)
    context = replace(found.context.about(_subject_of(state)), cursor=place, awaiting=awaiting)
    options = state.products if state.status is LineStatus.CHOICE else ()
    key = "quote.how_many" if state.status is LineStatus.UNIT else "quote.which"
    question = Say(key, {"words": state.line.phrase})
    asks_last = len(context.lines) > 1 or not state.products
    parts = (*found.parts, question) if asks_last else found.parts
    return replace(found, parts=parts, context=context, choices=numbered_choices(options, scene))
