"""Finds conversations by who wrote, what was written, or a reference."""

from records.store import Records
from units.text import fold

# A counter quote is filed under "counter" or a typed number, and is no conversation.
_LATEST = """
SELECT conversation FROM offer_words
WHERE conversation NOT IN ('', 'counter') AND conversation GLOB '*[^0-9]*' AND ({where})
GROUP BY conversation ORDER BY max(seq) DESC LIMIT ?
"""
_MOST_NAMESAKES = 500


def find_conversations(records: Records, typed: str, limit: int) -> list[str]:
    """Return the most recently active first; all of them when nothing is typed."""
    if not typed:
        return [key for (key,) in records.db.search(_LATEST.format(where="1"), (limit,))]
    keys = [*records.customers.conversations(typed), *_named(records, typed)]
    if about := records.offers.get(typed) or records.orders.get(typed):
        keys.append(about.conversation)
    where = f"conversation IN ({', '.join('?' * len(keys))}) OR instr(lower(question), ?)"
    rows = records.db.search(_LATEST.format(where=where), (*keys, typed.lower(), limit))
    return [key for (key,) in rows]


def _named(records: Records, typed: str) -> list[str]:
    wanted = fold(typed)
    rows = records.db.search(
        "SELECT conversation, name, phone FROM customers ORDER BY seen DESC", ()
    )
    return [key for key, name, phone in rows if wanted in f"{fold(name)} {phone}"][:_MOST_NAMESAKES]
