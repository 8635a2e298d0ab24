"""A builders' merchant's assistant that can only say what the catalogue holds."""

from balcao.api import Answer, Balcao, Item, Matches
from balcao.errors import BalcaoError

__all__ = ["Answer", "Balcao", "BalcaoError", "Item", "Matches"]
