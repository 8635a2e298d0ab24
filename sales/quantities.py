"""Turns a customer's quantity into the ERP's. Pieces are never multiplied by a pack's price."""

from decimal import ROUND_CEILING, Decimal
from typing import NamedTuple

from catalog.product import Kind, Product
from sales.counting import BARE, HOLDER, PACK, PIECE, Counting, measure_named, nature, word_key
from sales.customs import Custom, custom_for
from sales.lines import Conversion
from sales.picks import Holds
from units.registry import unit_named

_PACK_COUNT = Kind.PACK_COUNT
_PIECE_WORDS = (BARE, "unidade", "peca")
_PACK_WORDS = ("pacote", "caixa", "cartela", "saco", "saquinho", "rolo")
_PIECES_IN = {"milheiro": 1000, "cento": 100, "duzia": 12}
_CONTENTS = {"kg": Kind.MASS, "L": Kind.VOLUME}
_SHORT_LITRE = ("L", [Decimal("0.9")])  # what the trade calls a litre of thinner
# Nothing costs less than this a piece, so a lower price cannot be for the whole count.
_CHEAPEST_PIECE = Decimal("0.01")
# With no count in its name, a row is taken for a pack only when so many are wanted so dearly.
_MANY, _FAR_DEARER = 10, 4
# Things that come in a large carton are cheap, so a high price is the carton's.
_LARGE_CARTON, _SMALL_CHANGE = 25, Decimal("0.4")


class Counted(NamedTuple):
    quantity: Decimal
    conversion: Conversion | None = None


def pack_count(product: Product) -> int:
    for each in product.attributes:
        if each.kind is _PACK_COUNT and each.measure:
            return int(each.measure.value)
    return 0


def _may_be_pack(product: Product, custom: Custom, quantity: Decimal) -> bool:
    """Say whether the price may be for many pieces."""
    count = pack_count(product)
    if product.price is None or custom.dearest_piece is None:
        return count >= _LARGE_CARTON and (product.price or 0) >= count * _SMALL_CHANGE
    if count > 1 and nature(product.unit) == HOLDER:
        return product.price >= min(count * _CHEAPEST_PIECE, custom.dearest_piece)
    if count > 1:
        return product.price > custom.dearest_piece
    far = 1 if nature(product.unit) == HOLDER else _FAR_DEARER
    return quantity >= _MANY and product.price > custom.dearest_piece * far


def _contents(product: Product, symbol: str) -> list[Decimal]:
    """Return what the name says that the product weighs or holds, in kg or L."""
    unit = unit_named(symbol)
    measures = (each.reading or each.measure for each in product.stated(_CONTENTS[symbol]))
    amounts = (each.amount / unit.factor for each in measures if each and each.unit)
    return [Decimal(amount.numerator) / amount.denominator for amount in amounts]


def _converted(amount: Decimal, holds: Holds) -> Counted:
    exact = amount / holds.amount
    whole = exact.to_integral_value(ROUND_CEILING)
    return Counted(Decimal(int(whole)), Conversion(holds.amount, holds.of, whole != exact))


def _by_declaration(
    quantity: Decimal, word: str, unit: str, holds: Holds, counting: Counting
) -> Counted | None:
    if holds.of:
        is_meant = measure_named(word) == holds.of or measure_named(word) == holds.of[0] == "m"
        return _converted(quantity, holds) if is_meant else None
    if word not in _PIECE_WORDS and (word not in _PIECES_IN or counting.counts(word, unit)):
        return None
    pieces = quantity * _PIECES_IN.get(word, 1)
    if counting.counts("milheiro", unit):  # bricks come loose
        return Counted(pieces / holds.amount, Conversion(holds.amount))
    return _converted(pieces, holds)


def _as_size(quantity: Decimal, symbol: str, product: Product) -> Counted | None:
    """Five kilos are five packs of one kilo or one pack of five. Any other pack is a question."""
    contents = _contents(product, symbol) if symbol in _CONTENTS else []
    if (symbol, contents) == _SHORT_LITRE and quantity in (1, 2):
        return Counted(quantity, Conversion(contents[0], symbol))
    if len(contents) != 1 or contents[0] not in (1, quantity):
        return None
    counted = _converted(quantity, Holds(contents[0], symbol))
    return None if quantity % contents[0] else counted


def _abbreviates(unit: str, word: str) -> bool:
    letters = iter(word)
    return unit[:1].lower() == word[0] and all(letter in letters for letter in unit.lower())


def _is_one_thing(word: str, product: Product, custom: Custom, counting: Counting) -> bool:
    """Say whether the word and the unit both mean one of the product, though the table differs."""
    sold_as = nature(product.unit)
    is_packed = word in product.terms.words or 1 < pack_count(product) < _LARGE_CARTON
    if word in _PACK_WORDS and is_packed and _abbreviates(product.unit, word):
        return True  # a CT of DOBRADICA CARTELA, or of DOBRADICA C/3, is no cento
    if sold_as == PACK:  # a CX of CAIXA 4X2, a PCT of REJUNTE 1KG
        is_whole = counting.counts(product.noun, product.unit) or _is_filled(product, custom)
        return word in _PIECE_WORDS and is_whole and not pack_count(product)
    if word == "par":
        return sold_as == PIECE and (word in product.words or custom_for(product).comes_in_pairs)
    return sold_as in (PIECE, HOLDER) and word in _PACK_WORDS and _is_filled(product, custom)


def _is_packed_by_unit(word: str, product: Product, custom: Custom) -> bool:
    """Three packs of 1 kg are 3 KG, but three nails are not."""
    symbol = nature(product.unit)
    is_pack = word in _PACK_WORDS or (word in _PIECE_WORDS and not custom.dearest_piece)
    return is_pack and symbol in _CONTENTS and _contents(product, symbol) == [1]


def _is_filled(product: Product, custom: Custom) -> bool:
    return not custom.dearest_piece and any(map(product.stated, _CONTENTS.values()))


def _in_pieces_or_packs(quantity: Decimal, word: str, product: Product, custom: Custom) -> bool:
    """For small things sold by a unit that may be either: do the word and the price agree?"""
    if word in _PIECE_WORDS:
        return not _may_be_pack(product, custom, quantity)
    is_dear = custom.dearest_piece is not None and (product.price or 0) > custom.dearest_piece
    return is_dear or _may_be_pack(product, custom, quantity)


def count(
    quantity: Decimal,
    said: str,
    product: Product,
    custom: Custom,
    counting: Counting,
    holds: Holds | None,
) -> Counted | None:
    """Return the quantity in the product's own unit, or None if that takes a question."""
    word, unit, sold_as = word_key(said), product.unit, nature(product.unit)
    if said and said == unit:
        return Counted(quantity)
    if word == product.noun and custom.dearest_piece:
        word = said = BARE  # the sacos of "20 sacos de entulho" are pieces
    if holds is None and (pieces := counting.pieces_in(unit)):
        holds = Holds(pieces)
    if holds and (declared := _by_declaration(quantity, word, unit, holds, counting)):
        return declared
    counts = counting.counts(said, unit)
    if (is_own := counting.is_own(unit)) or sold_as not in (PIECE, HOLDER, PACK):
        is_only_one = not sold_as and not word and quantity == 1
        is_packed = not is_own and _is_packed_by_unit(word, product, custom)
        return Counted(quantity) if counts or is_only_one or is_packed else None
    if sold_as == PACK and counts:
        return Counted(quantity) if word in _PIECES_IN or quantity % 1 == 0 else None
    if word in _PIECES_IN:
        quantity, word = quantity * _PIECES_IN[word], BARE
        counts = counting.counts(word, unit)
    if sold_as != PACK and (symbol := measure_named(word)):
        return _as_size(quantity, symbol, product)
    is_small = custom.dearest_piece or _may_be_pack(product, custom, quantity)
    if is_small and sold_as != PACK and word in _PIECE_WORDS + _PACK_WORDS:
        is_named = counts and sold_as == HOLDER and word in _PACK_WORDS
        counts = is_named or _in_pieces_or_packs(quantity, word, product, custom)
    elif not counts:
        if symbol := measure_named(word):
            return _as_size(quantity, symbol, product)
        counts = _is_one_thing(word, product, custom, counting)
    return Counted(Decimal(int(quantity))) if counts and quantity % 1 == 0 else None
