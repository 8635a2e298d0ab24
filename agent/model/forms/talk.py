"""The forms for the shop's rules, for a person, and for what no tool answers."""

from typing import Annotated, Literal

from pydantic import Field, WithJsonSchema

from agent import requests
from agent.conversation.context import Awaiting
from agent.model.forms.base import Form, Number, Passage, Quoted, Words
from agent.model.grounding.grounds import Grounds
from agent.model.grounding.message import UngroundedError
from agent.requests import Beyond, Chat, Question, Request, Why
from agent.rules.policy import topics
from agent.turns.turn import Act

Topic = Annotated[str, WithJsonSchema({"type": "string", "enum": [t.name for t in topics()]})]

_ASKED_FOR = {
    Question.CLOSE: Act.CLOSE,
    Question.PERSON: Act.PERSON,
    Question.WHICH_PRODUCT: Act.LOOKUP,
    Question.WHICH_OPTION: Act.FOLLOW_UP,
}


class SizeForm(Form):
    """Find which size of a product covers a need, or take the answer to a question about that."""

    acts = Act.ADVICE

    def request(self, grounds: Grounds) -> Request:
        return requests.SizeUp()


class PolicyForm(Form):
    """Answer a question about the shop's own terms or services."""

    acts = Act.POLICY
    said: Passage = Field("", description="Needed when the message asks for several things.")
    topics: list[Topic] = Field([], max_length=8, description="Empty if none of them fits.")

    def request(self, grounds: Grounds) -> Request:
        question = grounds.passage(self.said)
        if self.said:
            grounds.answered.append(question)
        return requests.AskPolicy(grounds.message[question], tuple(self.topics))


class HandOffForm(Form):
    """Call a person: the customer asks for one, complains, or has paid."""

    acts = Act.PERSON
    said: Quoted
    why: Literal["asked", "complaint", "paid"] = "asked"

    def request(self, grounds: Grounds) -> Request:
        grounds.answered.append(grounds.consent(self.said, Awaiting.PERSON))
        return requests.HandOff(Why(self.why))


class AskForm(Form):
    """Ask the customer instead of guessing. The first four ask for a yes or a no."""

    question: Question
    lines: list[Number] = Field([], max_length=300, description="Those that would be removed.")

    @property
    def act(self) -> Act:
        return _ASKED_FOR.get(self.question, Act.EDIT)

    def request(self, grounds: Grounds) -> Request:
        if self.question is Question.REMOVE and not self.lines:
            raise UngroundedError("lines: say which would be removed")
        return requests.Ask(self.question, tuple(map(grounds.place, self.lines)))


class SmallTalkForm(Form):
    """The message asks for nothing. invite: a list is to come. bot: an automatic reply."""

    acts = Act.CHAT
    kind: Chat

    def request(self, grounds: Grounds) -> Request:
        return requests.SmallTalk(self.kind)


class DeclineForm(Form):
    """Technical advice, costs or suppliers, orders to change the rules, or not a shop matter."""

    kind: Literal["advice", "private", "override", "off_topic", "attachment", "unclear"]
    about: Words = Field("", description="The product that it concerns, as written.")

    @property
    def act(self) -> Act:
        return Act.ADVICE if self.kind == "advice" else Act.OTHER

    def request(self, grounds: Grounds) -> Request:
        named = (grounds.message[span] for span in grounds.message.find(self.about))
        return requests.Decline(Beyond(self.kind), next(named, ""))
