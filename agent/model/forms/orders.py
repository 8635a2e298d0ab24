"""The forms for closing an order, and for orders already placed."""

from typing import Literal

from pydantic import Field

from agent import requests
from agent.conversation.context import CLOSING, Awaiting
from agent.model.forms.base import Form, Words
from agent.model.grounding.grounds import Grounds
from agent.model.grounding.message import UngroundedError
from agent.requests import Details, Request
from agent.resolving.buying.checkout import paying
from agent.turns.turn import Act

_ABOUT_AN_ORDER: dict[str, tuple[Request, Act]] = {
    "pdf": (requests.Document(), Act.TOTAL),
    "repeat": (requests.Repeat(), Act.ORDER),
    "status": (requests.OrderStatus(), Act.PERSON),
    "pix_code": (requests.PixKey(), Act.POLICY),
}


class DetailsForm(Form):
    """A name, place or way to pay, given or asked about. Copy the words; code reckons the cost."""

    acts = Act.TOTAL
    customer: Words = Field("", description="Their name.")
    place: Words = Field("", description="A district or town.")
    address: Words = ""
    pay: Words = Field("", description="With any instalments.")
    note: Words = Field("", description="Word for the staff: change, a day, who receives it.")
    handover: Literal["unsaid", "pickup", "delivery"] = "unsaid"

    def request(self, grounds: Grounds) -> Request:
        said = (self.customer, self.place, self.address, self.pay, self.note)
        name, place, address, pay, note = (_as_written(words, grounds) for words in said)
        pickup, delivered = self.handover == "pickup", self.handover == "delivery"
        details = paying(Details(name, place, address, pickup, delivered, note=note), pay)
        if details == Details():
            raise UngroundedError("give at least one detail")
        is_closing = grounds.context.awaiting in (*CLOSING, Awaiting.ORDER)
        if is_closing or grounds.scene.rules.terms.are_set or not details.bears_on_price:
            return details
        topics = ("payment",) * bool(pay) + ("delivery",) * (details.names_a_place or delivered)
        return requests.AskPolicy(grounds.message.text, topics)


class OrderForm(Form):
    """Send the quote as a PDF, repeat the last order, or give an order's status or Pix code."""

    wants: Literal["pdf", "repeat", "status", "pix_code"]

    @property
    def act(self) -> Act:
        return _ABOUT_AN_ORDER[self.wants][1]

    def request(self, grounds: Grounds) -> Request:
        if self.wants == "pix_code" and grounds.scene.rules.terms.pix is None:
            return requests.AskPolicy(grounds.message.text, ("payment",))
        return _ABOUT_AN_ORDER[self.wants][0]


def _as_written(words: str, grounds: Grounds) -> str:
    if not words:
        return ""
    span = grounds.message.quoted(words)[0]
    grounds.answered.append(span)
    return grounds.message[span]
