"""The forms that look at products."""

import re

from pydantic import Field

from agent import requests
from agent.model.forms.base import Form, Number, Passage, StrictForm, Wishing, Words
from agent.model.grounding.grounds import Grounds, names_of_row
from agent.model.grounding.message import Extract, UngroundedError
from agent.requests import Request
from agent.resolving.targets import code_of
from agent.tools.details import PRICE, STOCK, topic_of
from agent.turns.turn import Act

_WHICH = re.compile(r"\bqua(?:l|is) (?:(?:e|eh|que|[ao]s?) )*(\w+)")


class PeekForm(StrictForm):
    """See what the catalogue has for some words before you decide. The customer sees nothing."""

    query: Words = Field(min_length=1)


class _Lookup(Wishing, Form):
    said: Passage = Field("", description="Needed when the message asks for several things.")
    asks: Words = Field("", description="The customer's words for a detail asked: voltagem.")
    believed_price: Words = Field("", description="A price that they ask to confirm, as written.")

    def detail(self, passage: Extract, grounds: Grounds) -> str:
        """A price is no answer to "qual a voltagem?", so that question is kept in any case."""
        if self.asks and not (topic_of(self.asks) or grounds.message.find(self.asks)):
            raise UngroundedError(f'asks: the customer did not ask about "{self.asks}"')
        grounds.answered += grounds.message.find(self.asks)
        named = _WHICH.findall(grounds.message.folded, *passage)
        details = (word for word in named if set(topic_of(word)) - {PRICE, STOCK})
        return self.asks or next(details, "")

    def believes(self, grounds: Grounds) -> bool:
        return bool(self.believed_price and grounds.money(self.believed_price))


class SearchForm(_Lookup):
    """Show one product's rows, with price and stock. Call it once for each product."""

    acts = Act.LOOKUP
    query: Words = Field("", description="The product with its sizes, kind and brand.")
    line: Number = Field(0, description="Instead of a query: the quote's line that is asked about.")

    def request(self, grounds: Grounds) -> Request:
        passage, wishes = grounds.passage(self.said), self.wishes(grounds)
        asks, believes, sku = self.detail(passage, grounds), self.believes(grounds), ""
        if self.query:
            phrase = grounds.claim(passage, self.query, beside=self.without)
        elif self.line:
            place = grounds.place(self.line)
            grounds.claim(passage, "", beside=self.without, points_to=grounds.names_of_line(place))
            line = grounds.context.lines[place]
            phrase, sku = line.phrase, "" if wishes else code_of(line)
        else:
            raise UngroundedError("query: name the product")
        return requests.Search(phrase, wishes, asks, believes, sku=sku)


class FollowUpForm(_Lookup):
    """Go on with the product under discussion, when no quantity of it is ordered."""

    acts = Act.FOLLOW_UP
    change: Words = Field("", description="Another size, colour or brand: de 32.")
    option: Number = Field(0, description="The number of the option that is meant.")
    more: bool = Field(False, description="Show the next matches.")

    def request(self, grounds: Grounds) -> Request:
        subject, passage = grounds.context.subject, grounds.passage(self.said)
        if subject is None:
            raise UngroundedError("no product is under discussion: call search or ask")
        row = grounds.scene.index.product(subject.focus)
        if self.option:
            row = grounds.option(self.option)
        names = [subject.phrase, str(self.option), *(names_of_row(row) if row else ())]
        change = "" if self.option or self.more else self.change
        return requests.FollowUp(
            grounds.claim(passage, change, beside=self.without, points_to=names),
            self.option or None,
            self.wishes(grounds),
            self.more,
            self.detail(passage, grounds),
            self.believes(grounds),
        )


class AlertForm(Form):
    """Tell the customer when a sold-out product is back, or cancel that."""

    acts = Act.FOLLOW_UP
    product: Words = Field("", description="Empty for the product under discussion.")
    cancel: bool = False

    def request(self, grounds: Grounds) -> Request:
        product = self.product and grounds.claim(grounds.message.whole, self.product)
        return requests.CancelAlert(product) if self.cancel else requests.AlertMe(product)
