"""The quote tool: one reply holds the priced lines, the total and the few real questions."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from agent.conversation.context import Awaiting, Context, Subject
from agent.replies.blocks import Block, Echo, LineQuestions, QuoteLines, QuoteTotal, Say
from agent.replies.chat import option_label
from agent.requests import Add, ChangeQuote, ClearQuote, ShowQuote, Undo
from agent.resolving.targets import terms
from agent.tools.editing import Edited, apply
from agent.tools.findings import Finding
from agent.tools.lookup import look_up
from agent.tools.person import offering_person
from agent.turns.evidence import TurnEvidence
from agent.turns.scene import Scene
from agent.turns.turn import Choice, Outcome
from sales.lines import FilledLine, Line, LineStatus
from sales.quote import Quote

# A longer quote repeats only the lines that changed, and shows options for only some at a time.
_LINES_REPEATED = 12
_LINES_WITH_OPTIONS = 6
_QUESTIONS = {
    LineStatus.CHOICE: Awaiting.LINE_CHOICE,
    LineStatus.DOUBT: Awaiting.LINE_CHOICE,
    LineStatus.UNIT: Awaiting.LINE_QUANTITY,
    LineStatus.QUANTITY: Awaiting.LINE_QUANTITY,
}


def awaits_answer(line: FilledLine) -> bool:
    return line.status in _QUESTIONS


def change(request: ChangeQuote, scene: Scene, context: Context) -> Finding:
    most = scene.settings.max_list_lines
    too_long = Finding(Outcome.NOT_UNDERSTOOD, context, (Say("quote.too_long"),))
    if sum(isinstance(each, Add) for each in request.changes) > most:
        return too_long
    if lone := _lone_miss(request, scene):
        subject = Subject(lone.phrase, without=lone.without, budget=lone.budget)
        return look_up(subject, scene, replace(context, wanted=lone, cursor=None))
    edited = apply(request.changes, () if request.fresh else context.lines, scene)
    if len(edited.lines) > most:
        return too_long
    asked = [edited.lines[at] for at in edited.touched if request.is_tentative]
    if len(asked) == 1 and scene.fill(asked)[0].status is LineStatus.NOT_FOUND:
        # Asking about a kind that the shop lacks costs no priced line.
        return look_up(Subject(asked[0].phrase), scene, replace(context, cursor=None))
    remarks = tuple(_remarks(request, edited))
    context = replace(context, open_edit=request.open_edit) if request.open_edit else context
    if not (edited.touched or edited.removed):
        return Finding(Outcome.CLARIFY, context, remarks or (Say("quote.which_line"),))
    context = _without_picks(edited.lines, context)
    context = replace(context, undo=context.lines, closing=context.closing or request.closes)
    found = view(edited.lines, edited.touched, scene, context, remarks=remarks)
    if request.is_tentative and not edited.removed:
        return replace(found, blocks=(Say("quote.tentative"), *found.blocks))
    if not edited.removed:
        return found
    words = Echo(", ".join(line.phrase for line in edited.removed))
    return replace(found, blocks=(Say("quote.removed", {"words": words}), *found.blocks))


def _without_picks(lines: Sequence[Line], context: Context) -> Context:
    """Goods that have a line are no longer owed one, even if it is taken out later."""
    nouns = {terms(line.phrase)[:1] for line in lines}
    subject, *earlier = (
        replace(it, picked=False) if it and it.picked and terms(it.phrase)[:1] in nouns else it
        for it in (context.subject, *context.earlier)
    )
    return replace(context, subject=subject, earlier=tuple(filter(None, earlier)))


def _lone_miss(request: ChangeQuote, scene: Scene) -> Line | None:
    """A lone item that is not found stays out of the quote, until a suggestion is accepted."""
    match request.changes:
        case [Add(line)] if not request.fresh:
            return line if scene.fill([line])[0].status is LineStatus.NOT_FOUND else None
    return None


def _remarks(request: ChangeQuote, edited: Edited) -> Iterator[Say]:
    for item in request.uncounted:
        yield Say(f"quantity.{item.doubt}", {"words": Echo(item.phrase), "said": Echo(item.said)})
    for line in edited.too_many:
        yield Say("quantity.huge", {"words": Echo(line.phrase)})
    for words in request.unplaced:
        yield Say("quote.unplaced", {"words": Echo(words)})
    for words in request.leftovers:
        yield Say("quote.leftovers", {"words": Echo(words)})


def show(request: ShowQuote, scene: Scene, context: Context) -> Finding:
    if not context.lines and context.subject:
        return look_up(context.subject, scene, context)
    found = view(context.lines, range(len(context.lines)), scene, context)
    return replace(found, blocks=(Say("quote.kept"), *found.blocks)) if request.kept else found


def clear(request: ClearQuote, scene: Scene, context: Context) -> Finding:
    if not context.lines:
        return view((), (), scene, context)
    emptied = replace(context, lines=(), undo=context.lines, cursor=None, subject=None)
    return Finding(Outcome.ANSWERED, emptied, (Say("quote.cleared"),))


def undo(request: Undo, scene: Scene, context: Context) -> Finding:
    if context.undo is None:
        return Finding(Outcome.ANSWERED, context, (Say("quote.nothing_to_undo"),))
    lines = context.undo
    found = view(lines, range(len(lines)), scene, replace(context, undo=context.lines))
    return replace(found, blocks=(Say("quote.undone"), *found.blocks))


def summary(quote: Quote, context: Context) -> Finding:
    """The whole quote with no question: what still waits is named as left out."""
    lines = QuoteLines(quote, tuple(range(len(quote.lines))))
    return Finding(
        Outcome.ANSWERED,
        context,
        (Say("quote.title"), lines, *([QuoteTotal(quote)] if quote.priced else [])),
        TurnEvidence(quote=quote),
        shown=tuple(line.product for line in quote.lines if line.product),
    )


def view(
    lines: Sequence[Line],
    touched: Collection[int],
    scene: Scene,
    context: Context,
    *,
    remarks: Sequence[Block] = (),
) -> Finding:
    """Price every line again and plan the reply, which dwells on the `touched` ones."""
    if not lines:
        context = replace(context, lines=(), cursor=None, subject=None)
        return Finding(Outcome.ANSWERED, context, (Say("quote.empty"),))
    quote = scene.quote(lines)
    filled, places = quote.lines, range(len(lines))
    is_long = len(lines) > _LINES_REPEATED and len(touched) < len(lines)
    waiting = tuple(at for at in places if filled[at].status in _QUESTIONS)
    listed = tuple(at for at in places if at not in waiting and (at in touched or not is_long))
    offering = sorted(
        (at for at in waiting if filled[at].options), key=lambda at: at not in touched
    )
    offering += (at for at in listed if at in touched and filled[at].options)
    detailed = tuple(offering[:_LINES_WITH_OPTIONS])
    blocks: list[Block] = []
    if listed:
        title = Say("quote.changed" if is_long else "quote.title")
        blocks += (title, QuoteLines(quote, listed, detailed))
    blocks += [QuoteTotal(quote)] if quote.priced else []
    blocks += remarks
    if waiting:
        blocks += [Say("quote.questions")] if blocks else []
        blocks.append(LineQuestions(quote, waiting, detailed))
    about = [at for at in places if at in touched or at in waiting]
    chosen = [at for at in detailed if filled[at].status is LineStatus.CHOICE]
    found = Finding(
        _outcome([filled[at] for at in touched]),
        _focused(replace(context, lines=tuple(map(_kept, filled))), filled, touched),
        tuple(blocks),
        TurnEvidence(quote=quote),
        shown=(
            *(row for at in about if (row := filled[at].product)),
            *(row for at in chosen for row in filled[at].options),
        ),
        suggested=tuple(row for at in detailed if at not in chosen for row in filled[at].options),
    )
    return _closing(found, quote, waiting, detailed, scene)


def _closing(
    found: Finding, quote: Quote, waiting: Sequence[int], detailed: Sequence[int], scene: Scene
) -> Finding:
    if scene.prices_stale:
        return offering_person(found, scene, Say("search.stale"), outcome=Outcome.NO_DATA)
    if waiting:
        place = next((at for at in detailed if at in waiting), waiting[0])
        found = _asking_about(place, quote.lines[place], found)
        if len(waiting) > 1:
            return found.saying(Say("quote.answer_all"))
        key = "quote.how_many" if quote.lines[place].product else "quote.which"
        words = {"words": Echo(quote.lines[place].line.phrase)}
        return found.saying(Say(key, words)) if len(quote.lines) > _LINES_REPEATED else found
    if found.outcome is Outcome.NO_DATA:
        return offering_person(found, scene)
    return found.saying(Say("quote.how_to_close")) if quote.priced else found


def _kept(filled: FilledLine) -> Line:
    """The line as it is stored: a row that the customer was shown does not change by itself."""
    product = filled.product
    return replace(filled.line, assumed_sku=product.sku) if product else filled.line


def _outcome(touched: Sequence[FilledLine]) -> Outcome:
    statuses = {line.status for line in touched}
    if not statuses or LineStatus.PRICED in statuses:
        return Outcome.ANSWERED
    if not statuses.isdisjoint(_QUESTIONS):
        return Outcome.CLARIFY
    return Outcome.NO_DATA if LineStatus.NO_PRICE in statuses else Outcome.NOT_FOUND


def _subject_of(filled: FilledLine) -> Subject:
    rows = (filled.product,) if filled.product else filled.options
    focus = filled.product.sku if filled.product else ""
    return Subject(filled.line.phrase, tuple(row.sku for row in rows), focus)


def _focused(context: Context, filled: Sequence[FilledLine], touched: Collection[int]) -> Context:
    """Make the one line that changed, or the only line, the subject of what follows."""
    if len(touched) != 1 and len(filled) != 1:
        return replace(context, cursor=None, subject=None)
    place = next(iter(touched), 0)
    subject, last = _subject_of(filled[place]), context.subject
    if last and subject.focus in (among := last.chosen_from or last.listed):
        subject = replace(subject, chosen_from=among)
    return replace(context.about(subject), cursor=place)


def _asking_about(place: int, filled: FilledLine, found: Finding) -> Finding:
    context = found.context.about(_subject_of(filled))
    choices = tuple(
        Choice(row.name, option_label(place, option)) for option, row in enumerate(filled.options)
    )
    awaiting = _QUESTIONS[filled.status]
    return replace(
        found, context=replace(context, cursor=place, awaiting=awaiting), choices=choices
    )
