"""What all forms share. No field is ever null: "", 0 and an empty list mean that it is not set."""

from abc import ABC, abstractmethod
from typing import Annotated, ClassVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

from agent.model.grounding.grounds import Grounds
from agent.model.grounding.message import UngroundedError
from agent.requests import Request, Wishes
from agent.turns.turn import Act
from index.results import Order

Words = Annotated[str, Field(max_length=200)]
Passage = Annotated[str, Field(max_length=1000)]
Quoted = Annotated[str, Field(min_length=1, max_length=1000)]
Number = Annotated[int, Field(ge=0)]


class StrictForm(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, values: object) -> object:
        if not isinstance(values, dict):
            return values
        known = cls.model_fields
        return {name: v for name, v in values.items() if v is not None or name not in known}


class Form(StrictForm, ABC):
    """A tool that yields one request. Its docstring is the description that the model reads."""

    acts: ClassVar[Act]
    aside: list[Passage] = Field([], max_length=100)

    @property
    def act(self) -> Act:
        return self.acts

    @abstractmethod
    def request(self, grounds: Grounds) -> Request:
        """Raises RefusedError for whatever the message and the state do not bear out."""


class Wishing(StrictForm):
    order: Order = Order.RELEVANCE
    without: list[Words] = Field([], max_length=8, description="Kinds, colours, brands ruled out.")
    budget: Words = Field("", description="The most that one may cost, as written.")

    def wishes(self, grounds: Grounds) -> Wishes:
        money = grounds.money(self.budget) if self.budget else None
        if money and money.is_percent:
            raise UngroundedError("a budget is a sum of money")
        return Wishes(self.order, tuple(filter(None, self.without)), money.value if money else None)
