"""Names a variation after its parent: "Medida:3/4" under LUVA ROSCAVEL is LUVA ROSCAVEL 3/4."""

import re

from catalog.reading.flags import flag_meaning
from catalog.reading.text import plain_words

_OPTION = re.compile(r"\s*([^\W\d][^:;]{0,39}):\s*([^;]*?)\s*")


def is_only_options(description: str) -> bool:
    """Whether the text names no product by itself."""
    return not description or all(map(_OPTION.fullmatch, description.rstrip("; ").split(";")))


def variation_name(parent: str, own: str) -> str:
    if own.casefold().startswith(parent.casefold()):
        if not is_only_options(rest := own[len(parent) :].lstrip(" -")):
            return own
        own = rest
    elif own and plain_words(own)[:1] == plain_words(parent)[:1] and ":" not in own:
        return own  # a whole name of its own
    if own and is_only_options(own):
        options = [part.partition(":")[::2] for part in own.rstrip("; ").split(";")]
        bare = sum(value.strip().isdigit() for _, value in options)
        own = " ".join(_spelled(label.strip(), value.strip(), bare > 1) for label, value in options)
    return f"{parent} {own}".strip()


def _spelled(label: str, value: str, labels_figures: bool) -> str:
    """The label goes, or "Cor" would be searched as a word. It stays where the value needs it."""
    if value.isalpha() and len(value) > 2 and (answer := flag_meaning(value)) in ("yes", "no"):
        feature = re.sub(r"(?i)^com\s+", "", label)
        return f"{'COM' if answer == 'yes' else 'SEM'} {feature}"
    return f"{label} {value}" if labels_figures and value.isdigit() else value
