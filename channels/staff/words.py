"""The Portuguese that staff read from the service, kept in data/channel/staff.tsv."""

from catalog.tables import read_table

_WORDS = {row[0]: row[1] for row in read_table("channel/staff.tsv", 2)}


def for_staff(key: str, **fields: object) -> str:
    """Return the text of `section.name`, or of `section.other` for a name without its own."""
    text = _WORDS.get(key) or _WORDS[key.partition(".")[0] + ".other"]
    return text.format(**fields).strip()
