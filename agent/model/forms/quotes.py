"""The forms that are about the quote as a whole."""

from pydantic import Field

from agent import requests
from agent.conversation.context import Awaiting
from agent.model.forms.base import Form, Number, Quoted, Words
from agent.model.grounding.grounds import Grounds
from agent.model.grounding.message import UngroundedError
from agent.requests import Request
from agent.turns.turn import Act


class ShowQuoteForm(Form):
    """Show the quote and its total."""

    acts = Act.TOTAL
    unchanged: bool = Field(False, description="The customer says not to change it.")

    def request(self, grounds: Grounds) -> Request:
        return requests.ShowQuote(self.unchanged)


class UndoForm(Form):
    """Take back the last change to the quote."""

    acts = Act.EDIT

    def request(self, grounds: Grounds) -> Request:
        return requests.Undo()


class ClearQuoteForm(Form):
    """Discard the whole quote."""

    acts = Act.EDIT
    said: Quoted

    def request(self, grounds: Grounds) -> Request:
        grounds.consent(self.said, Awaiting.CLEAR)
        return requests.ClearQuote()


class CloseQuoteForm(Form):
    """The customer says that they will buy the quote, or says yes to its summary."""

    acts = Act.CLOSE
    said: Quoted

    def request(self, grounds: Grounds) -> Request:
        at_summary = grounds.context.awaiting is Awaiting.ORDER
        grounds.consent(self.said, Awaiting.ORDER if at_summary else Awaiting.CLOSE)
        return requests.CloseQuote()


class DiscountForm(Form):
    """The customer asks for a lower price."""

    acts = Act.DISCOUNT
    offer: Words = Field("", description="Their sum or percentage, as written. Empty if none is.")
    taken_off: bool = Field(False, description="The sum is to be taken off, and is not the price.")
    line: Number = Field(0, description="The line, if the offer is for only one.")

    def request(self, grounds: Grounds) -> Request:
        place = grounds.place(self.line) if self.line else None
        if not self.offer:
            if "%" in grounds.message.text and not self.aside:
                raise UngroundedError("offer: give the customer's percentage")
            return requests.Discount(place=place)
        money = grounds.money(self.offer)
        if money.is_percent:
            return requests.Discount(percent=money.value, place=place)
        if self.taken_off:
            return requests.Discount(off=money.value, place=place)
        return requests.Discount(price=money.value, place=place)


class DeliveryForm(Form):
    """The customer asks for free delivery. For a place or an address, call details."""

    acts = Act.POLICY
    free: bool = Field(False, description="They ask not to pay for it.")

    @property
    def act(self) -> Act:
        return Act.DISCOUNT if self.free else self.acts

    def request(self, grounds: Grounds) -> Request:
        return requests.Delivery(self.free)
