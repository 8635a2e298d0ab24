"""The kinds of field: how each shows a stored value, and reads what a Brazilian types."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from agent.rules.hours import read_closure, read_day, spoken_day
from catalog.handwritten import read_figure, unpasted
from channels.counter.guards import is_loopback
from sales.picks import PicksError, read_holds
from sales.terms import method_named

LONGEST_LINE = 300
LONGEST_TEXT = 3000
_LARGEST_FIGURE = 10**9
_SEPARATOR = re.compile(r"[;\n]|,(?!\d)|(?<!\d),")  # a decimal comma does not separate


class TypedError(ValueError):
    """What was typed cannot be read. The message is for the owner."""


@dataclass(frozen=True, slots=True)
class FieldKind:
    control: str  # which control the page draws
    read: Callable[[Any], object]  # None leaves the setting out
    show: Callable[[Any], str | bool] = str
    longest: int = LONGEST_LINE
    before: str = ""
    after: str = ""
    options: tuple[tuple[str, str], ...] = ()

    @property
    def is_switch(self) -> bool:
        return self.control == "switch"


def cleaned(typed: str) -> str:
    text = unicodedata.normalize("NFC", unpasted(typed)).replace("\t", " ")
    return "".join(char for char in text if char == "\n" or char.isprintable()).strip()


def _line(typed: str) -> str:
    return " ".join(typed.split())


def _figure(typed: str, example: str, places: int) -> Decimal:
    value = read_figure(typed)
    if value is None:
        raise TypedError(f"Não entendi “{typed}”. Escreva um número, como {example}.")
    if value > _LARGEST_FIGURE:
        raise TypedError("Este número é grande demais.")
    if value != round(value, places):
        limit = f"no máximo {places} casas depois da vírgula" if places else "um número inteiro"
        raise TypedError(f"Use {limit}.")
    return value


def _money(typed: str) -> Decimal:
    if "%" in typed:
        raise TypedError("Aqui vai um valor em reais, e não uma porcentagem.")
    if re.search(r",\d{3}$", typed):
        raise TypedError(f"“{typed}” deixa dúvida. Escreva como em 1.000,00 ou 1,00.")
    return _figure(typed, "25,00 ou 1.000", 2)


def _percent(typed: str) -> Decimal:
    if "$" in typed:
        raise TypedError("Aqui vai uma porcentagem, e não um valor em reais.")
    return _figure(typed, "5 ou 7,5", 2)


def _brazilian(value: object, form: str = ",f") -> str:
    if not isinstance(value, int | Decimal):
        return str(value)
    return format(Decimal(value).normalize(), form).translate(str.maketrans(",.", ".,"))


def _items(typed: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_line, _SEPARATOR.split(typed)))))


def _listed(value: object, show: Callable[[Any], str] = str) -> str:
    return ", ".join(map(show, value if isinstance(value, list) else [value]))


def _hours(typed: str) -> str | None:
    try:
        return ", ".join(map(str, read_day(typed))) or None
    except ValueError:
        raise TypedError(
            f"Não entendi “{typed}”. Escreva como em “7h30 às 18h” ou “8h às 12h e 13h às 18h”."
        ) from None


def _shown_hours(value: object) -> str:
    try:
        return spoken_day(read_day(value))
    except ValueError:
        return _listed(value)


def _holidays(typed: str) -> list[date | str]:
    days: list[date | str] = []
    for word in re.split(r"(?:[\s,;]|\be\b)+", typed.strip(",; \n")):
        try:
            closure = read_closure(word)
        except ValueError:
            raise TypedError(
                f"“{word}” não é uma data. Escreva 25/12, ou 09/02/2027 para um ano só."
            ) from None
        days.append(closure if isinstance(closure, date) else str(closure))
    return list(dict.fromkeys(days))


def _shown_day(day: object) -> str:
    return f"{day:%d/%m/%Y}" if isinstance(day, date) else str(day)


def _phone(typed: str) -> str:
    digits = re.sub(r"\D", "", typed, flags=re.ASCII).lstrip("0")
    if not typed.startswith("+") and len(digits) in (10, 11):
        digits = f"55{digits}"
    if not 11 <= len(digits) <= 15:
        raise TypedError(f"“{typed}” não parece um telefone com DDD, como (31) 91234-5678.")
    return f"+{digits}"


def _shown_phone(number: object) -> str:
    return re.sub(r"^\+?55(\d\d)(\d{4,5})(\d{4})$", r"(\1) \2-\3", str(number))


def _pix_key(typed: str) -> str:
    """Eleven bare digits may be a CPF, but the way a phone is written says that it is one."""
    return (
        _phone(typed)
        if re.fullmatch(r"(\(\d\d\) ?|\d\d )9 ?\d{4}[ -]?\d{4}", typed)
        else _line(typed)
    )


def _digits(typed: str) -> str:
    if not (typed.isascii() and typed.isdigit()):
        raise TypedError("Copie a identificação como está na Meta: são só algarismos.")
    return typed


def _secret(typed: str) -> str:
    if not typed.isascii() or "\n" in typed:
        raise TypedError("Há um acento ou uma quebra de linha aqui. Copie e cole de novo.")
    return typed


def _contents(typed: str) -> str:
    try:
        return read_holds(typed).text
    except PicksError:
        raise TypedError("Escreva as peças (1000) ou a medida (100 m, 2,32 m², 20 kg).") from None


def _shown_method(method: object) -> str:
    """A file may say "credit" for what the owner calls "Cartão de crédito"."""
    known = method_named(str(method))
    return known.name.capitalize() if known and known.kind == method else str(method)


def _prose(typed: str) -> str:
    if "<!--" in typed or re.search(r"^ {0,3}#+ ", typed, re.MULTILINE):
        raise TypedError("Tire o “#” do começo da linha e o “<!--”: eles esconderiam o resto.")
    return typed


def choice(*options: tuple[str, str]) -> FieldKind:
    def read(typed: str) -> str:
        if typed not in dict(options):
            raise TypedError("Escolha uma das opções.")
        return typed

    return FieldKind("choice", read, options=options)


def whole(unit: str = "") -> FieldKind:
    return FieldKind("figure", lambda typed: int(_figure(typed, "3", 0)), _brazilian, after=unit)


def number(unit: str = "") -> FieldKind:
    return FieldKind(
        "figure", lambda typed: _figure(typed, "200 ou 1,5", 6), _brazilian, after=unit
    )


def pairs(left: FieldKind, right: FieldKind, example: str) -> FieldKind:
    """A small table on one line: "casal = 2; sozinho = 1"."""

    def read(typed: str) -> dict[str, object]:
        halves = [[half.strip() for half in item.split("=")] for item in _items(typed)]
        if not all(len(pair) == 2 and all(pair) for pair in halves):
            raise TypedError(f"Escreva pares como “{example}”, separados por ponto e vírgula.")
        return {str(left.read(key)): right.read(value) for key, value in halves}

    def show(table: object) -> str:
        if not isinstance(table, dict):
            return str(table)
        return "; ".join(f"{key} = {right.show(value)}" for key, value in table.items())

    return FieldKind("text", read, show, LONGEST_TEXT)


TEXT = FieldKind("text", _line)
PHRASE = FieldKind("list", _line)  # one line, in a box that grows
PROSE = FieldKind("long", _prose, longest=LONGEST_TEXT)
# A wording file reads braces as placeholders.
SENTENCE = FieldKind(
    "long",
    lambda typed: re.sub(r"([{}])", r"\1\1", typed),
    lambda text: re.sub(r"([{}])\1", r"\1", str(text)),
    1000,
)
WORDS = FieldKind("list", _items, _listed, LONGEST_TEXT)
SIZES = FieldKind(
    "text",
    lambda typed: [_figure(item, "3,6; 18", 6) for item in _items(typed)],
    lambda sizes: _listed(sizes, _brazilian).replace(", ", "; "),
)
MONEY = FieldKind("figure", _money, lambda value: _brazilian(value, ",.2f"), before="R$")
PERCENT = FieldKind("figure", _percent, _brazilian, after="%")
HOURS = FieldKind("text", _hours, _shown_hours)
HOLIDAYS = FieldKind("long", _holidays, lambda days: _listed(days, _shown_day), LONGEST_TEXT)
PHONES = FieldKind(
    "text",
    lambda typed: [_phone(item) for item in re.split(r" *[,;\n] *", typed) if item],
    lambda phones: _listed(phones, _shown_phone),
)
METHOD = FieldKind("text", _line, _shown_method)
PIX_KEY = FieldKind("text", _pix_key)
META_ID = FieldKind("text", _digits)
SECRET = FieldKind("secret", _secret, longest=1024)
PRODUCT = FieldKind("product", str)
CONTENTS = FieldKind("text", _contents)
SWITCH = FieldKind("switch", bool, bool)
ON_THE_NETWORK = FieldKind(
    "switch", lambda on: "0.0.0.0" if on else None, lambda host: not is_loopback(str(host))
)
# Stored as the day on which the owner vouched for a rule.
VOUCHED = FieldKind("switch", lambda on: date.today() if on else None, bool)
