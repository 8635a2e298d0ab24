"""The structural check: every fact in a block is a field of this turn's evidence.

It walks both by their types, so a new kind of fact or block needs nothing here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass
from functools import cache

from agent.replies.blocks import Block, Echo, ListRows, Prose, Reference, Say, Value, Worded
from agent.turns.evidence import TurnEvidence
from catalog.product import Product
from index.engine import Index
from sales.lines import Line

_NO_FACTS = (Echo, Worded, Prose, Reference)
_CUSTOMERS_WORDS = ("query", "unconfirmed", "instead_of")


class UnfoundedReplyError(Exception):
    """A block states something that this turn's tools did not return."""


def check_structure(blocks: Sequence[Block], evidence: TurnEvidence, index: Index) -> None:
    parts = _parts(evidence)
    for row in parts:
        if isinstance(row, Product) and not _is_current(row, index):
            raise UnfoundedReplyError(f"row {row.sku} is not as the catalogue has it")
    held = set(map(id, parts))
    for block in blocks:
        for fact in _claims(block):
            if id(fact) not in held and not _is_among(fact, parts):
                raise UnfoundedReplyError(f"{fact!r:.80} is not in this turn's evidence")


def _is_current(row: Product, index: Index) -> bool:
    """A price may be withheld, and never changed."""
    own = index.product(row.sku)
    return own is row or (own is not None and row in (own, own._replace(price=None)))


def _is_among(fact: object, parts: Sequence[object]) -> bool:
    if isinstance(fact, str):
        rows = (part for part in parts if isinstance(part, Product))
        if any(fact == attribute.text for row in rows for attribute in row.attributes):
            return True
    return any(type(part) is type(fact) and part == fact for part in parts)


def _parts(evidence: TurnEvidence) -> list[object]:
    """Return the evidence and everything inside it, down to rows and plain values."""
    parts: list[object] = [evidence]
    for fact in parts:  # which grows meanwhile
        if isinstance(fact, Product):
            continue
        if isinstance(fact, tuple):
            if fact and isinstance(fact[0], Product):
                parts.append(len(fact))
            parts += fact
        else:
            kind: type = type(fact)
            parts += [part for name in _fields_of(kind) if (part := getattr(fact, name))]
    return parts


@cache
def _fields_of(kind: type) -> tuple[str, ...]:
    if not is_dataclass(kind) or issubclass(kind, Line):
        return ()
    return tuple(field.name for field in fields(kind) if field.name not in _CUSTOMERS_WORDS)


def _claims(block: Block | Value) -> Iterator[object]:
    if isinstance(block, Say):
        for value in block.values.values():
            if not isinstance(value, Value):
                raise UnfoundedReplyError(f"{block.key} is given a bare {type(value).__name__}")
            yield from _claims(value)
    elif isinstance(block, ListRows):
        yield from block.products
    elif not isinstance(block, _NO_FACTS):
        # A block's first field is its fact. The others only say which part of it is shown.
        fact = getattr(block, fields(block)[0].name)
        yield from fact if type(fact) is tuple else (fact,)
