"""Bare figures that only the catalogue and the quote can tell from a size."""

from fractions import Fraction

from agent.context import Context, Subject
from agent.scene import Scene
from agent.targets import lines_named
from agent.tools.details import MAINS_VOLTAGES
from agent.understanding.message import Message
from agent.understanding.phrases import PhraseReader
from agent.understanding.pieces import NAMING, Role
from catalog.product import Product

_FEW_ROWS = 3  # nobody remembers the price of a whole range
_MOST_FIGURES = 2  # each costs searches


def mark_claimed_prices(
    message: Message, scene: Scene, context: Context, subject: Subject | None
) -> None:
    """The 22 of "o cal é 22" is a remembered price, if the product is found only without it."""
    outright = message.ends("priced_at")
    for place in sorted(outright | message.ends("equals"))[:_MOST_FIGURES]:
        figure = message.at(place).measure
        if figure is None or not _stands_alone(place, message, scene):
            continue
        name, counts = _said_before(place, message, scene)
        base = name or (subject.phrase if subject else "")
        rows = scene.index.search(base).hits if base else ()
        if not rows or scene.index.search(f"{base} {figure.text}").total:
            continue
        if place not in outright:
            # With no count beside it, it may be a quantity, a voltage or a correction.
            doubtful = not name or bool(context.lines) or figure.value in MAINS_VOLTAGES
            resized = scene.index.search(scene.index.refine(base, figure.text)).total
            doubtful = doubtful or len(rows) > _FEW_ROWS
            if resized or (not counts and (doubtful or message.at(place - 1).word == "entao")):
                continue
            each = [figure.value, *(figure.value / count for count in counts)]
            if not any(is_near(price, row) for row in rows for price in each):
                continue
        message.mute(range(place, place + 1))
        message.mark("claimed_price", range(place, place + 1))


def restore_sizes(message: Message, scene: Scene, subject: Subject | None) -> None:
    """With no accent, "3 da 42" is three of that size, unless 42 can only be their total."""
    row = scene.index.product(subject.focus) if subject else None
    if subject is None or row is None:
        return
    for span in message.find("count_of_size")[:1]:
        count, figure = message.at(span.start).measure, message.at(span[-1]).measure
        if not (count and count.value and figure) or message.said(span[-2:-1]).lower() != "da":
            continue
        is_a_size = scene.index.search(scene.index.refine(subject.phrase, figure.text)).total
        if is_a_size or not is_near(figure.value / count.value, row):
            message.at(span[-1]).role = Role.MEASURE


def is_near(figure: Fraction, row: Product) -> bool:
    """Whether the figure could be what someone remembers of the row's price."""
    return row.price is not None and row.price / 4 <= figure <= row.price * 3


def _stands_alone(place: int, message: Message, scene: Scene) -> bool:
    """It counts nothing, is not the 5 of "4 por 5", and is not what "quanto" asks about."""
    piece, following = message.at(place), message.at(place + 1)
    counts = following.role in (Role.NOUN, Role.LINK) or scene.counting.is_counter(following.word)
    by = message.at(place - 1).word == "por" and message.at(place - 2).word == "#"
    asked = any(message.at(at).word == "quanto" for at in range(place - 3, place))
    bare = piece.word == "#" and piece.role is Role.MEASURE
    return bare and not (counts or by or asked or message.has("correct"))


def _said_before(place: int, message: Message, scene: Scene) -> tuple[str, list[Fraction]]:
    """Return the last product that is named before the place, and the counts that are stated."""
    phrases = [p for p in PhraseReader(message, scene).read() if p.start < place]
    named = [p for p in phrases if p.span and message.at(p.span.start).role is Role.NOUN]
    counts = [Fraction(p.amount.value) for p in phrases if p.amount and p.counted]
    if (first := message.at(0).measure) and not first.unit and first.value and not named:
        counts.append(first.value)
    return (message.said(named[-1].span) if named else ""), counts


def mark_new_quantity(message: Message, scene: Scene, context: Context) -> None:
    """A line of the quote, any verb and "para 30" recount that line."""
    if not context.lines or "?" in message.original or message.has("correct", "advice", "want"):
        return
    for span in message.find("to_number")[-1:]:
        verb = range(span.start, span.start + 1)
        named = [piece.word for piece in message.pieces[: span.start] if piece.role in NAMING]
        acts = message.at(span.start).role not in (Role.NOUN, Role.MEASURE, Role.QUALIFIER)
        after = message.at(span.stop + 1)
        counts = after.role is Role.BREAK or scene.counting.is_counter(after.word)
        if acts and counts and any(lines_named(word, scene.index, context) for word in named[:3]):
            message.mute(verb)
            message.mark("correct", verb)
            message.mark("before_quantity", span)
