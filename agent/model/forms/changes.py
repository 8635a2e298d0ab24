"""The form that changes the quote. It names words and operations; code does the arithmetic."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from pydantic import Field

from agent.conversation.context import Awaiting, Subject
from agent.model.forms.base import Form, Number, Passage, Quoted, StrictForm, Wishing, Words
from agent.model.grounding.amounts import GroundedCount
from agent.model.grounding.claims import figures_in, stems_in, words_in
from agent.model.grounding.grounds import Grounds, names_of_row
from agent.model.grounding.message import Extract, UngroundedError, shows
from agent.reading import closed
from agent.replies.chat import option_label
from agent.requests import Add, Amend, Change, ChangeQuote, Remove, Request, Uncounted
from agent.turns.turn import Act
from catalog.lexicon import stem
from sales.lines import Line
from units.amounts import Doubt, Quantity, read_money

_MOST = 300  # above any shop's `max_list_lines`, which gives the customer its own answer

Parts = list[Change | Uncounted]


class _Counting(Wishing):
    said: Quoted
    quantity: Words = Field("", description="As written: 10, meia dúzia. Empty if none is.")
    counted_in: Words = Field("", description="The customer's word: sacos, m.")


class ItemForm(_Counting):
    product: Words = Field("", description="Empty for the product under discussion.")
    option: Number = Field(0, description="Instead of a product: one of the options shown.")
    on_top: bool = Field(False, description="More of what the quote already has.")

    def parts(self, grounds: Grounds) -> Parts:
        passage, wishes = grounds.passage(self.said), self.wishes(grounds)
        base, names = (Line(self.product), []) if self._is_new else self._shown(grounds)
        count = grounds.count(self.quantity, passage, self.counted_in, base.phrase)
        named = self.product if self._is_new else ""
        phrase = grounds.claim(passage, named, beside=self.without, points_to=names, count=count)
        line = replace(
            base,
            phrase=phrase or base.phrase,
            sku="" if wishes and not self.option else base.sku,
            without=(*base.without, *wishes.without),
            budget=wishes.budget or base.budget,
            order=wishes.order,
            said=" ".join(grounds.message[passage].split()),
        )
        if count is None:
            return [Add(line, self.on_top)]
        if isinstance(count.value, Doubt):
            doubt = Uncounted(line.phrase, grounds.message[count.span], count.value)
            uncounted = Add(replace(line, quantity=None))
            return [doubt] if count.value is Doubt.ZERO else [doubt, uncounted]
        line = replace(line, quantity=count.value.value, counted_in=count.counted_in)
        return [Add(line, self.on_top, count.value)]

    @property
    def _is_new(self) -> bool:
        return bool(self.product) and not self.option

    def _shown(self, grounds: Grounds) -> tuple[Line, list[str]]:
        """An accepted suggestion takes the quantity that was asked for at first."""
        subject: Subject | None = grounds.context.subject
        if subject is None:
            raise UngroundedError("no product is under discussion: name the product")
        only = subject.listed[0] if len(subject.listed) == 1 else subject.focus
        row = grounds.option(self.option) if self.option else grounds.scene.index.product(only)
        line = replace(grounds.context.wanted or subject.as_line, sku=row.sku if row else "")
        return line, [subject.phrase, str(self.option), *(names_of_row(row) if row else ())]


class EditForm(_Counting):
    lines: list[Number] = Field(min_length=1, max_length=_MOST)
    operation: Literal["set", "add", "subtract", "multiply"] = Field(
        "set", description="What to do with the quantity, which may be dobra, metade or 10%."
    )
    change: Words = Field("", description="Another size, colour or kind of the same product.")
    product: Words = Field("", description="Another product in its place.")
    brand: Words = Field("", description="A brand to prefer where there is one.")
    option: Number = Field(0, description="One of the line's own options: a is 1, b is 2.")

    def parts(self, grounds: Grounds) -> Parts:
        passage, wishes = grounds.passage(self.said), self.wishes(grounds)
        places = _places(self.lines, passage, f"{self.product} {self.change}", grounds)
        names = _names(places, grounds) + self._option_names(places, grounds)
        phrases = " ".join([self.product, *(grounds.context.lines[at].phrase for at in places)])
        count = grounds.count(self.quantity, passage, self.counted_in, phrases)
        asked = "" if self.option else self.product or self.change
        beside = [*self.without, self.brand]
        words = grounds.claim(passage, asked, beside=beside, points_to=names, count=count)
        amend = Amend(0, pick=self.option or None, wishes=wishes, brand=self.brand)
        amend = replace(amend, product=words) if self.product else replace(amend, change=words)
        if amend == Amend(0) and count is None:
            raise UngroundedError(f'the edit for "{self.said}" changes nothing')
        amends = [replace(amend, place=place) for place in places]
        return [self._recounted(each, count, grounds) if count else each for each in amends]

    def _option_names(self, places: Sequence[int], grounds: Grounds) -> list[str]:
        names = []
        for place in places if self.option else ():
            options = grounds.lines[place].options
            if self.option > len(options):
                raise UngroundedError(f"line {place + 1} has {len(options)} options")
            label = option_label(place, self.option - 1)
            names += [label, str(self.option), *names_of_row(options[self.option - 1])]
        return names

    def _recounted(
        self, amend: Amend, count: GroundedCount, grounds: Grounds
    ) -> Change | Uncounted:
        said, filled = grounds.message[count.span], grounds.lines[amend.place]
        if factor := self._factor(said):
            return replace(amend, factor=factor)
        if count.value is Doubt.ZERO and self.operation == "set":
            return Remove(amend.place)
        if not isinstance(count.value, Quantity):
            return Uncounted(filled.line.phrase, said, count.value)
        value, counter, group = count.value.value, count.counted_in, count.value.group
        if group and filled.product and grounds.scene.counting.counts(group, filled.product.unit):
            value, counter = count.value.groups, group
        if self.operation == "set":
            return replace(amend, quantity=value, counted_in=counter)
        return replace(amend, by=value if self.operation == "add" else -value, counted_in=counter)

    def _factor(self, said: str) -> Decimal | None:
        money = read_money(said)
        if money and money.is_percent:
            share = money.value / 100
            return {"add": 1 + share, "subtract": 1 - share}.get(self.operation, share)
        if self.operation == "multiply" or closed.value_in("factor", said):
            return closed.factor_in(said)
        return None


class RemovalForm(StrictForm):
    said: Quoted
    lines: list[Number] = Field(min_length=1, max_length=_MOST)

    def parts(self, grounds: Grounds) -> Parts:
        passage = grounds.message.with_its_size(grounds.consent(self.said, Awaiting.REMOVE))
        places = _places(self.lines, passage, "", grounds)
        spares = shows(grounds.message[passage], "others")
        named = range(len(grounds.lines)) if spares else places
        grounds.claim(passage, "", points_to=_names(named, grounds))
        return [Remove(place) for place in places]


def _names(places: Sequence[int], grounds: Grounds) -> list[str]:
    return [str(len(places)), *(name for at in places for name in grounds.names_of_line(at))]


def _places(lines: Sequence[int], passage: Extract, new: str, grounds: Grounds) -> list[int]:
    """Words that name some lines do not change another."""
    places, said = list(dict.fromkeys(map(grounds.place, lines))), grounds.message[passage]
    nouns, figures = stems_in(said) - stems_in(new), {figure.text for figure in figures_in(said)}
    named = [
        at
        for at, filled in enumerate(grounds.lines)
        if nouns.intersection(map(stem, words_in(filled.line.phrase)[:1]))
        or (filled.product and filled.product.noun in nouns)
    ]
    if named and not (shows(said, "others") or closed.value_in("place", said)):
        for place in places:
            if place not in named and str(place + 1) not in figures:
                raise UngroundedError(f'"{said}" names line {named[0] + 1}, and not {place + 1}')
    return places


class ChangeQuoteForm(Form):
    """Add products to the quote, and edit or remove its lines: all of a message's in one call."""

    add: list[ItemForm] = Field([], max_length=_MOST)
    edit: list[EditForm] = Field([], max_length=_MOST)
    remove: list[RemovalForm] = Field([], max_length=_MOST)
    start_over: Passage = Field("", description="The words that discard the open quote, if any.")

    @property
    def act(self) -> Act:
        return Act.EDIT if self.edit or self.remove else Act.ORDER

    def request(self, grounds: Grounds) -> Request:
        entries: list[ItemForm | EditForm | RemovalForm] = [*self.add, *self.edit, *self.remove]
        if not entries:
            raise UngroundedError("add, edit or remove something")
        if self.start_over:
            grounds.answered.append(grounds.consent(self.start_over, Awaiting.CLEAR))
        parts: Parts = []
        faults = []
        for entry in entries:  # all of them, since there is only one correction
            try:
                parts += entry.parts(grounds)
            except UngroundedError as error:
                faults.append(str(error))
        if faults:
            raise UngroundedError("; ".join(faults))
        return ChangeQuote(
            tuple(part for part in parts if not isinstance(part, Uncounted)),
            fresh=bool(self.start_over),
            uncounted=tuple(part for part in parts if isinstance(part, Uncounted)),
        )
