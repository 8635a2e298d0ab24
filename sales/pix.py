"""The static Pix "copia e cola" code, as the central bank's BR Code manual lays it out."""

import re
from binascii import crc_hqx
from decimal import Decimal

from pydantic import BaseModel, ConfigDict, Field, field_validator
from unidecode import unidecode

_LONGEST_KEY, _LONGEST_NAME, _LONGEST_CITY = 77, 25, 15
_EMAIL = re.compile(r"[a-z0-9.!#$&'*+/=?^_`{|}~-]+@[a-z0-9-]+(\.[a-z0-9-]+)+")
_RANDOM = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_PHONE = re.compile(r"\+[1-9]\d{9,14}", re.ASCII)
_CPF = re.compile(r"\d{11}", re.ASCII)
_CNPJ = re.compile(r"[0-9A-Z]{12}\d\d", re.ASCII)


class PixAccount(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    key: str = Field(max_length=_LONGEST_KEY)
    name: str
    city: str

    @field_validator("key")
    @classmethod
    def _as_banks_hold_it(cls, typed: str) -> str:
        key = typed.strip().lower()
        if _EMAIL.fullmatch(key) or _RANDOM.fullmatch(key):
            return key
        key = re.sub(r"[\s()./-]", "", key).upper()
        is_cpf = _CPF.fullmatch(key) and "(" not in typed and _checks_out(key, 10)
        if _PHONE.fullmatch(key) or is_cpf or (_CNPJ.fullmatch(key) and _checks_out(key, 8)):
            return key
        raise ValueError(
            f'"{typed}" is no valid CPF or CNPJ, e-mail or random key; a phone starts with +55'
        )

    @field_validator("name", "city")
    @classmethod
    def _has_letters(cls, text: str) -> str:
        if not _plain(text, _LONGEST_NAME):
            raise ValueError("must hold letters")
        return text


def pix_code(account: PixAccount, amount: Decimal | None = None, txid: str = "***") -> str:
    if amount is not None and amount <= 0:
        raise ValueError("a Pix amount must be above zero")
    fields = (
        _field(0, "01"),
        _field(26, _field(0, "br.gov.bcb.pix") + _field(1, account.key)),
        _field(52, "0000"),
        _field(53, "986"),
        _field(54, f"{amount:.2f}") if amount else "",
        _field(58, "BR"),
        _field(59, _plain(account.name, _LONGEST_NAME)),
        _field(60, _plain(account.city, _LONGEST_CITY)),
        _field(62, _field(5, txid)),
    )
    signed = "".join(fields) + "6304"
    return f"{signed}{crc_hqx(signed.encode(), 0xFFFF):04X}"


def _field(number: int, value: str) -> str:
    return f"{number:02}{len(value):02}{value}"


def _plain(text: str, longest: int) -> str:
    """Accents and signs break some banks' apps."""
    return " ".join(re.findall(r"[A-Za-z0-9]+", unidecode(text)))[:longest].rstrip()


def _checks_out(number: str, cycle: int) -> bool:
    """Check the two last digits of a CPF or a CNPJ, whose weights repeat after `cycle`."""
    values = [ord(char) - ord("0") for char in number]
    for end in (-2, -1):
        weighted = sum(v * (2 + at % cycle) for at, v in enumerate(reversed(values[:end])))
        if weighted * 10 % 11 % 10 != values[end]:
            return False
    return True
