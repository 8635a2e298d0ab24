"""A cache for the hottest loops."""

from collections.abc import Callable
from typing import TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Memo(dict[_Key, _Value]):
    """Works out each missing value. A hit is a plain look-up, where lru_cache also relinks a list.

    When full it starts afresh, so that customers' words cannot grow it without end.
    """

    __slots__ = ("_most", "_work_out")

    def __init__(self, work_out: Callable[[_Key], _Value], most: int) -> None:
        self._work_out, self._most = work_out, most

    def __missing__(self, key: _Key) -> _Value:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._work_out(key)
        return value
