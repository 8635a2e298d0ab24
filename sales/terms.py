"""terms.toml: what the shop charges for delivery, and how it may be paid."""

import re
from collections import Counter
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from typing import Annotated, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from catalog.handwritten import read_figure
from catalog.tables import read_table, split_list
from sales.pix import PixAccount
from sales.places import Place, place_ending, place_key, places_in
from units.text import fold

PIX = "pix"
BY_CARD = ("card", "credit")
MOST_INSTALMENTS = 48


def _as_typed(value: object) -> object:
    """Accept "R$ 1.250,00". Unquoted, 1.250 could be either amount, and is refused."""
    if isinstance(value, str) and (figure := read_figure(value)) is not None:
        return figure
    if isinstance(value, Decimal) and value.as_tuple().exponent == -3:
        raise ValueError(f"the dot of {value} may mark thousands or decimals; write 1250 or 12.50")
    return value


Money = Annotated[Decimal, BeforeValidator(_as_typed), Field(ge=0, le=10**9, decimal_places=2)]
Names = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class Method(NamedTuple):
    kind: str
    name: str
    words: list[str]
    covered_by: list[str]


@cache
def _methods() -> tuple[Method, ...]:
    rows = read_table("shop_rules/payment_methods.tsv", 4)
    return tuple(Method(row[0], row[1], split_list(row[2]), split_list(row[3])) for row in rows)


@lru_cache(maxsize=512)
def _spaced(text: str) -> str:
    return f" {' '.join(re.findall(r'[a-z]+', fold(text)))} "


def _holds(text: str, words: str) -> bool:
    wanted = _spaced(words)
    return not wanted.isspace() and wanted in _spaced(text)


def method_named(text: str) -> Method | None:
    return next((it for it in _methods() if any(_holds(text, word) for word in it.words)), None)


class TermsTable(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class Zone(TermsTable):
    places: Names = Field(min_length=1)
    fee: Money
    minimum_order: Money = Decimal(0)
    free_from: Money | None = None
    time: str = ""  # as it is to be said: "em até 2 dias úteis"


class Pickup(TermsTable):
    offered: bool = True
    time: str = ""


class Payment(TermsTable):
    method: str = Field(min_length=1)
    name: str = ""
    discount_percent: Annotated[Money, Field(lt=100)] = Decimal(0)
    instalments: int = Field(default=1, ge=1, le=MOST_INSTALMENTS)  # without interest
    minimum_instalment: Money = Decimal(0)

    @property
    def kind(self) -> str:
        known = method_named(self.method)
        return known.kind if known else fold(self.method)

    @property
    def label(self) -> str:
        known = method_named(self.method)
        return self.name or (known.name if known else self.method)

    def most_instalments(self, amount: Decimal) -> int:
        least = self.minimum_instalment
        return max(1, min(self.instalments, int(amount // least))) if least else self.instalments


class Seller(TermsTable):
    """What the law wants on a written offer."""

    name: str = ""
    legal_name: str = ""
    cnpj: str = ""
    address: str = ""
    phone: str = ""
    email: str = ""
    note: str = ""


class Terms(TermsTable):
    """The default is a shop that has set none, where a person settles freight and payment."""

    delivery: tuple[Zone, ...] = ()
    pickup: Pickup = Pickup()
    payment: tuple[Payment, ...] = ()
    pix: PixAccount | None = None
    shop: Seller = Seller()

    @model_validator(mode="after")
    def _says_each_thing_once(self) -> Self:
        names = {place_key(name): name for zone in self.delivery for name in zone.places}
        if () in names:
            raise ValueError(f'"{names[()]}" does not name a place')
        zones = Counter(key for z in self.delivery for key in set(map(place_key, z.places)))
        kinds = Counter(payment.kind for payment in self.payment)
        twice = [names[key] for key, count in zones.items() if count > 1]
        if twice := twice + [kind for kind, count in kinds.items() if count > 1]:
            raise ValueError(f'"{twice[0]}" is listed twice')
        return self

    @property
    def are_set(self) -> bool:
        return bool(self.delivery or self.payment or self.pix)

    @cached_property
    def _places(self) -> dict[Place, tuple[str, Zone]]:
        return {place_key(name): (name, zone) for zone in self.delivery for name in zone.places}

    def zone_of(self, place: str) -> Zone | None:
        return self._places.get(place_key(place), ("", None))[1]

    def place_in(self, words: str) -> str:
        """Return the owner's spelling of the one district that the words name, or nothing."""
        if not words:
            return ""
        whole = place_key(words)
        found = [whole] if whole in self._places else places_in(words, self._places)
        return self._places[found[0]][0] if len(found) == 1 else ""

    def is_place(self, words: str) -> bool:
        """Whether the words are one of the owner's districts, and nothing else."""
        return place_key(words) in self._places

    def place_said(self, text: str) -> str:
        """Like `place_in`, for running text."""
        key = place_ending(text, self._places)
        return self._places[key][0] if key else ""

    def payment_for(self, words: str) -> Payment | None:
        """Return the way to pay that the words name, if the shop takes it."""
        if not words:
            return None
        for payment in self.payment:
            if fold(words) in (fold(payment.label), fold(payment.method)):
                return payment
        if named := method_named(words):
            by_kind = {payment.kind: payment for payment in self.payment}
            return next((by_kind[k] for k in (named.kind, *named.covered_by) if k in by_kind), None)
        return next((it for it in self.payment if _holds(words, it.label)), None)
