"""Which of the options on show a message chooses."""

from agent.understanding.message import Message
from agent.understanding.situation import Situation
from agent.understanding.vocabulary import words
from catalog.product import to_centavos


def pick_in(now: Situation) -> int | None:
    """Return the place of the option that is chosen by its order, its number or its price."""
    message, subject = now.message, now.subject
    listed = subject.listed if subject else ()
    places = (_place_at(at, message, len(listed)) for at in range(len(message.pieces)))
    if listed and (chosen := next(filter(None, places), None)):
        return chosen
    for span in message.find("pick"):
        measure = next(m for place in span if (m := message.at(place).measure))
        labelled = any(message.at(place).word == "opcao" for place in span)
        if measure.value.denominator == 1 and (labelled or 1 < len(listed) >= measure.value):
            return int(measure.value)
    return _pick_by_price(listed, now) if len(listed) > 1 else None


def _place_at(at: int, message: Message, options: int) -> int | None:
    table = words()
    word, before, article = (message.at(at - back).word for back in range(3))
    if before in ("de", "do") and article in ("o", "a") and word not in table.ordinals:
        return (options + 1) // 2 if word == "meio" and options % 2 else table.places.get(word)
    introduced = table.is_determiner(before) or before in ("do", "da", "|")
    is_a_room = word == "quarto" and (before != "o" or article == "para")
    if not introduced or is_a_room or message.at(at + 1).word in ("de", "feira"):
        return None
    return table.ordinals.get(word)


def _pick_by_price(listed: tuple[str, ...], now: Situation) -> int | None:
    said = {
        piece.measure.value
        for piece in now.message.pieces
        if piece.measure
        and (piece.word == "#r" or now.message.text[piece.end - 3 : piece.end - 2] == ",")
    }
    rows = map(now.scene.index.product, listed)
    places = [
        n for n, row in enumerate(rows, 1) if row and row.price and to_centavos(row.price) in said
    ]
    return places[0] if len(places) == 1 else None
