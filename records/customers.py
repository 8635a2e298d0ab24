"""Who is behind a conversation. Every other table knows a customer only by an opaque key."""

import re
import secrets
import sqlite3
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from unidecode import unidecode

from records.database import moment
from records.subject import DataSubject

_PHONE = re.compile(r"\+?[\d\s().-]{8,}")
# Country, area code, then a mobile number, whose leading 9 WhatsApp may or may not include.
_BRAZILIAN_MOBILE = re.compile(r"(55\d\d)9([6-9]\d{7})")


@dataclass(frozen=True, slots=True)
class Customer:
    conversation: str
    phone: str  # as WhatsApp last gave it, which is the form to send to; may be empty
    bsuid: str
    name: str
    last_seen: datetime


def phone_key(phone: str) -> str:
    """Return one spelling of an international number, with or without the ninth digit."""
    digits = re.sub(r"\D", "", phone)
    mobile = _BRAZILIAN_MOBILE.fullmatch(digits)
    return mobile[1] + mobile[2] if mobile else digits


def other_spelling(phone: str) -> str:
    """Return a Brazilian mobile with the ninth digit added or taken out, and others unchanged."""
    digits = phone.removeprefix("+")
    if (short := phone_key(digits)) != digits and digits.isdecimal():
        return short
    long = f"{digits[:4]}9{digits[4:]}"
    return long if _BRAZILIAN_MOBILE.fullmatch(long) else phone


def spellings(typed: str) -> set[str]:
    """Return the forms in which a number may be stored. Staff leave the country code out."""
    visible = "".join(mark for mark in typed if unicodedata.category(mark) != "Cf")
    number = unidecode(visible).strip().removeprefix("tel:")
    if not _PHONE.fullmatch(number):
        return {typed}
    digits = re.sub(r"\D", "", number).lstrip("0")
    keys = {phone_key(digits)}
    if len(digits) in (10, 11) and not number.startswith("+"):
        keys.add(phone_key("55" + digits))
    import phonenumbers  # slow to load, and only staff look a number up

    with suppress(phonenumbers.NumberParseException):  # it knows operators' prefixes: 0 15 11 …
        parsed = phonenumbers.parse(number, "BR")
        keys.add(phone_key(f"{parsed.country_code}{parsed.national_number}"))
    ninth = {f"{key[:4]}9{key[4:]}" for key in keys}
    forms = keys | {form for form in ninth if phone_key(form) in keys}
    return {typed} | forms | {f"+{form}" for form in forms}


class Customers(DataSubject):
    SCHEMA = """
    CREATE TABLE customers (
        conversation TEXT PRIMARY KEY, phone TEXT NOT NULL, bsuid TEXT NOT NULL,
        name TEXT NOT NULL, seen REAL NOT NULL
    );
    CREATE TABLE aliases (
        alias TEXT NOT NULL, conversation TEXT NOT NULL, seen REAL NOT NULL,
        PRIMARY KEY (alias, conversation)
    ) WITHOUT ROWID;
    CREATE INDEX aliases_conversation ON aliases (conversation);
    """
    PERSONAL: ClassVar = {"customers": "seen", "aliases": "seen"}

    def identify(self, *, phone: str = "", bsuid: str = "", name: str = "") -> Customer:
        """Return the customer with this id or number, who is added if new."""
        if not phone and not bsuid:
            raise ValueError("a customer needs a phone number or a user id")
        with self.db.joined():
            known = self._by_alias(bsuid) if bsuid else None
            if known is None:
                known = self._by_alias(phone_key(phone))
                if known and bsuid and known.bsuid:
                    known = None  # the number has passed to someone else
            conversation = known.conversation if known else f"c-{secrets.token_hex(8)}"
            return self.link(conversation, phone=phone, bsuid=bsuid, name=name)

    def link(
        self, conversation: str, *, phone: str = "", bsuid: str = "", name: str = ""
    ) -> Customer:
        """Give a conversation a new number, id or name. The earlier ones still find it."""
        now = self.db.now()
        with self.db.joined():
            rows = self.db.rows(
                "INSERT INTO customers VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
                " phone = coalesce(nullif(excluded.phone, ''), phone),"
                " bsuid = coalesce(nullif(excluded.bsuid, ''), bsuid),"
                " name = coalesce(nullif(excluded.name, ''), name), seen = excluded.seen"
                " RETURNING *",
                (conversation, phone, bsuid, name, now),
            )
            customer = _customer(rows[0])
            for alias in filter(None, (phone_key(customer.phone), customer.bsuid)):
                self.db.execute(
                    "INSERT OR REPLACE INTO aliases VALUES (?, ?, ?)", (alias, conversation, now)
                )
        return customer

    def get(self, conversation: str) -> Customer | None:
        row = self.db.row("SELECT * FROM customers WHERE conversation = ?", (conversation,))
        return _customer(row) if row else None

    def conversations(self, who: str) -> list[str]:
        """Return every key under which a typed number, user id or conversation may be filed."""
        forms = sorted(spellings(who.strip()) | {who})
        marks = ", ".join("?" * len(forms))
        rows = self.db.rows(f"SELECT conversation FROM aliases WHERE alias IN ({marks})", forms)
        return list(dict.fromkeys([row[0] for row in rows] + forms))

    def _by_alias(self, alias: str) -> Customer | None:
        row = self.db.row(
            "SELECT customers.* FROM aliases JOIN customers USING (conversation)"
            " WHERE alias = ? ORDER BY aliases.seen DESC LIMIT 1",
            (alias,),
        )
        return _customer(row) if row else None


def _customer(row: sqlite3.Row) -> Customer:
    return Customer(
        row["conversation"], row["phone"], row["bsuid"], row["name"], moment(row["seen"])
    )
