"""The owner's policy file: Markdown sections, found by topic and quoted as written."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from os.path import commonprefix
from typing import NamedTuple

from catalog.tables import read_table, split_list
from guardrails.cues import says
from guardrails.evidence import Policy
from units.text import fold

MOST_SECTIONS = 3
TITLES = {"hours": "Horário de funcionamento", "address": "Endereço"}

COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
HEADING = re.compile(r"^ {0,3}(#{1,6})[ \t]+(\S.*)$", re.MULTILINE)
_SHORTEST_ROOT = 4
_LONGEST_ENDING = 2


class Topic(NamedTuple):
    name: str
    asked_by: list[str]
    marked_by: list[str]


@cache
def topics() -> tuple[Topic, ...]:
    rows = read_table("shop_rules/policy_topics.tsv", 3)
    return tuple(Topic(name, split_list(asked), split_list(marks)) for name, asked, marks in rows)


def is_about(name: str, title: str) -> bool:
    """Whether a heading is on a topic. "Horário de entrega" is not on the shop's hours."""
    marked = {topic.name for topic in topics() if says(title, topic.marked_by)}
    return name in marked and not marked & {"delivery", "pickup"} - {name}


@dataclass(frozen=True)
class PolicyBook:
    sections: tuple[Policy, ...] = ()

    @classmethod
    def parse(cls, markdown: str) -> "PolicyBook":
        """Cut the text at its headings. Comments are the owner's own, and are never quoted."""
        _, *pieces = HEADING.split(COMMENT.sub("", markdown))
        sections = []
        above: list[tuple[int, str]] = []
        for marks, heading, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            level = len(marks)
            # "### Zona rural" keeps its parent "## Entrega", but not the file's title.
            above = [(depth, title) for depth, title in above if 1 < depth < level]
            above.append((level, heading.strip(" \t#*_")))
            if body.strip():
                sections.append(Policy(" - ".join(title for _, title in above), body.strip()))
        return cls(tuple(sections))

    def about(self, topic: str) -> Policy | None:
        return next((each for each in self.sections if is_about(topic, each.title)), None)

    def knowing(self, topic: str, text: str) -> "PolicyBook":
        """Add what another file says on a topic, unless the owner has written a section on it."""
        if not text or self.about(topic):
            return self
        return PolicyBook((Policy(TITLES[topic], text), *self.sections))

    def names(self, text: str) -> bool:
        """Whether the words name one of the owner's own headings."""
        return bool(self._named(_content_words(text)))

    def mentions(self, text: str) -> bool:
        """Whether one section holds all of the words."""
        return bool(self._holding(_content_words(text)))

    def find(self, question: str, named: Collection[str] = ()) -> tuple[Policy, ...]:
        """Return the sections that answer the question; none when the file does not cover it."""
        words = _content_words(question)
        raised = [topic for topic in topics() if says(question, topic.asked_by)]
        raised += [topic for topic in topics() if topic.name in named]
        found = self._named(words)
        for topic in raised:
            found += self._on(topic, words)
        if not found and not raised:
            found = self._holding(words)
        return tuple(dict.fromkeys(found))[:MOST_SECTIONS]

    def _holding(self, words: set[str]) -> list[Policy]:
        return [s for s in self.sections if 0 < _shared(words, f"{s.title} {s.text}") == len(words)]

    def _named(self, words: set[str]) -> list[Policy]:
        """The sections of which every word of the heading is in the question."""
        return [
            section
            for section in self.sections
            if (heading := _content_words(section.title))
            and all(any(_same_root(mine, word) for word in words) for mine in heading)
            and not any(says(section.title, topic.marked_by) for topic in topics())
        ]

    def _on(self, topic: Topic, words: set[str]) -> list[Policy]:
        titled = [section for section in self.sections if says(section.title, topic.marked_by)]
        sections = titled or [s for s in self.sections if says(s.text, topic.marked_by)]
        shared = [_shared(words, section.title + " " + section.text) for section in sections]
        return [s for s, count in zip(sections, shared, strict=True) if count == max(shared)]


@cache
def _plain_words() -> frozenset[str]:
    rows = read_table("shop_rules/plain_words.tsv")
    return frozenset(fold(word) for row in rows for word in split_list(row[0]))


def _content_words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+", fold(text))) - _plain_words()


def _shared(words: set[str], text: str) -> int:
    written = _content_words(text)
    return sum(any(_same_root(word, other) for other in written) for word in words)


def _same_root(one: str, other: str) -> bool:
    """Whether two words differ only in a short ending: "corte" and "cortam"."""
    if one[0] != other[0]:
        return False
    root = len(commonprefix([one, other]))  # noqa: RUF071 - letters, not paths
    return one == other or root >= max(_SHORTEST_ROOT, max(len(one), len(other)) - _LONGEST_ENDING)
