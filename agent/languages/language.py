"""The languages that a conversation can be held in."""

from enum import StrEnum


class Language(StrEnum):
    PORTUGUESE = "pt"
    SPANISH = "es"
    ENGLISH = "en"
