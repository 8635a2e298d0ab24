"""Named constants that are cheap to read."""

from inspect import get_annotations
from typing import Self


class Tag:
    """Like an enum, with one member for each annotated name.

    A check reads thousands of members, and Python 3.11 takes four times as long over an enum's.
    """

    def __init__(self, name: str) -> None:
        self.name = name

    def __init_subclass__(cls) -> None:
        for name in get_annotations(cls):
            setattr(cls, name, cls(name))

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    @classmethod
    def named(cls, name: str) -> Self:
        member = vars(cls).get(name.upper())
        if not isinstance(member, cls):
            raise ValueError(f"{name!r} is not a {cls.__name__.lower()}")
        return member
