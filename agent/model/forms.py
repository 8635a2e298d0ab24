"""The tools that a model may call, each a closed form that yields one request.

No form has a field for a price, a verdict or a sizing input: code reads those from the
catalogue and from the customer's own words.
"""

from abc import ABC, abstractmethod
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, WithJsonSchema, model_validator

from agent import requests
from agent.requests import LARGEST_QUANTITY, Beyond, Chat, Edit, Request, Why
from index.results import PAGE, Order

Words = Annotated[str, Field(max_length=200)]
Phrase = Annotated[str, Field(min_length=1, max_length=200)]
Quantity = Annotated[
    Decimal, Field(ge=Decimal("0.001"), lt=LARGEST_QUANTITY), WithJsonSchema({"type": "number"})
]
Position = Annotated[int, Field(ge=1, le=PAGE)]

# Servers' strict modes take only a subset of JSON Schema. Validation still applies the rest.
_SCHEMA_WORDS = ("type", "enum", "description")


class FormError(ValueError):
    """The call names no tool, or its arguments do not fill the tool's form."""


class _Closed(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, values: object) -> object:
        if not isinstance(values, dict):
            return values
        known = cls.model_fields
        return {name: v for name, v in values.items() if v is not None or name not in known}


class Form(_Closed, ABC):
    """A subclass's docstring is the description that the model reads."""

    @abstractmethod
    def request(self, message: str) -> Request: ...


class SearchForm(Form):
    """Look up one product in the catalogue."""

    query: Phrase = Field(description="The product with its sizes and brand.")
    order: Order = Order.RELEVANCE
    asks: Words = Field("", description="The customer's word for a detail asked: voltagem.")

    def request(self, message: str) -> Request:
        return requests.Search(self.query, self.order, self.asks)


class FollowUpForm(Form):
    """Go on with the product under discussion."""

    change: Words = Field("", description="Another size, colour or brand: de 32.")
    pick: Position | None = Field(None, description="A listed option; 1 is the first.")
    order: Order = Order.RELEVANCE
    more: bool = Field(False, description="Show the next matches.")
    asks: Words = Field("", description="The customer's word for a detail asked.")

    def request(self, message: str) -> Request:
        return requests.FollowUp(self.change, self.pick, self.order, self.more, self.asks)


class ItemForm(_Closed):
    product: Words = Field("", description="Empty for the product under discussion.")
    quantity: Quantity | None = None
    counted_in: Words = Field("", description="The customer's word: saco, metro.")


class QuoteAddForm(Form):
    """Price quantities of products: one item for each that the customer lists, in order."""

    items: list[ItemForm] = Field(min_length=1, max_length=100)
    new_quote: bool = False
    on_top: bool = Field(False, description="Add to a quantity already in the quote.")

    def request(self, message: str) -> Request:
        items = (requests.Item(i.product, i.quantity, i.counted_in) for i in self.items)
        return requests.AddToQuote(tuple(items), self.new_quote, self.on_top)


class QuoteEditForm(Form):
    """Change one line of the quote."""

    edit: Edit
    line: Words = Field("", description="The customer's words for it; empty for the latest.")
    quantity: Quantity | None = None
    counted_in: Words = ""
    change: Words = Field("", description="Another size, colour or product for the line.")
    pick: Position | None = Field(None, description="One of the line's listed options.")

    def request(self, message: str) -> Request:
        return requests.EditQuote(
            self.edit, self.line, self.quantity, self.counted_in, self.change, self.pick
        )


class QuoteForm(Form):
    """Show the quote, clear it, or close it when the customer wants to buy."""

    action: Literal["show", "clear", "close"]

    def request(self, message: str) -> Request:
        if self.action == "show":
            return requests.ShowQuote()
        return requests.ClearQuote() if self.action == "clear" else requests.CloseQuote()


class SizeForm(Form):
    """Find which size of a product covers the customer's need, by the shop's rules."""

    def request(self, message: str) -> Request:
        return requests.Size()


class PolicyForm(Form):
    """Look up the shop's hours, address, delivery, payment, returns or other terms."""

    def request(self, message: str) -> Request:
        return requests.Policy(message)


class ProposalForm(Form):
    """Submit the customer's request for a discount on the quote, or for its delivery."""

    kind: Literal["discount", "delivery"]

    def request(self, message: str) -> Request:
        return requests.Discount() if self.kind == "discount" else requests.Delivery()


class HandOffForm(Form):
    """Call a person, because the customer asks for one or complains."""

    why: Literal["asked", "complaint"] = "asked"

    def request(self, message: str) -> Request:
        return requests.HandOff(Why(self.why))


class AlertForm(Form):
    """Tell the customer when a sold-out product is back, or cancel that."""

    product: Words = Field("", description="Empty for the product under discussion.")
    cancel: bool = False

    def request(self, message: str) -> Request:
        return requests.CancelAlert(self.product) if self.cancel else requests.Alert(self.product)


class SmallTalkForm(Form):
    """The message asks for nothing."""

    kind: Chat

    def request(self, message: str) -> Request:
        return requests.SmallTalk(self.kind)


class DeclineForm(Form):
    """Technical advice, costs or suppliers, orders to change the rules, or not a shop matter."""

    kind: Literal["advice", "private", "override", "off_topic", "unclear"]

    def request(self, message: str) -> Request:
        return requests.Decline(Beyond(self.kind))


FORMS: dict[str, type[Form]] = {
    "search": SearchForm,
    "follow_up": FollowUpForm,
    "quote_add": QuoteAddForm,
    "quote_edit": QuoteEditForm,
    "quote": QuoteForm,
    "size": SizeForm,
    "policy": PolicyForm,
    "proposal": ProposalForm,
    "handoff": HandOffForm,
    "stock_alert": AlertForm,
    "small_talk": SmallTalkForm,
    "decline": DeclineForm,
}


def fill(tool: str, arguments: str) -> Form:
    if tool not in FORMS:
        raise FormError(f"no such tool; call one of: {', '.join(FORMS)}")
    try:
        return FORMS[tool].model_validate_json(arguments.strip() or "{}")
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, f['loc'])) or tool}: {f['msg']}" for f in error.errors())
        raise FormError("; ".join(faults)[:500]) from None


def tool_definitions(*, strict: bool) -> list[dict[str, Any]]:
    definitions = []
    for name, form in FORMS.items():
        schema = form.model_json_schema()
        parameters = _portable(schema, schema.get("$defs", {}))
        function = {"name": name, "description": parameters.pop("description")}
        function |= {"parameters": parameters} | ({"strict": True} if strict else {})
        definitions.append({"type": "function", "function": function})
    return definitions


def _portable(schema: dict[str, Any], named: dict[str, Any]) -> dict[str, Any]:
    """Rewrite a schema as strict mode wants it: inline, closed, and every property required."""
    if "$ref" in schema:
        return _portable(named[schema["$ref"].rpartition("/")[2]], named)
    portable = {word: schema[word] for word in _SCHEMA_WORDS if word in schema}
    if "anyOf" in schema:
        portable["type"] = [option["type"] for option in schema["anyOf"]]
    if "items" in schema:
        portable["items"] = _portable(schema["items"], named)
    if "properties" in schema:
        properties = {name: _portable(part, named) for name, part in schema["properties"].items()}
        portable |= {
            "properties": properties,
            "required": list(properties),
            "additionalProperties": False,
        }
    return portable
