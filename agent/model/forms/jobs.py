"""The forms for a job and for a fault. Code reads the figures, and a table names the parts."""

from pydantic import Field

from agent import requests
from agent.model.forms.base import Form, Words
from agent.model.grounding.grounds import Grounds
from agent.requests import Beyond, Request
from agent.resolving.jobs import asking_for
from agent.turns.turn import Act
from guardrails import problems


class EstimateForm(Form):
    """Work out how much material a job takes, or take an answer or a correction about that."""

    acts = Act.ADVICE
    products: list[Words] = Field(
        [], max_length=8, description="Those whose quantity is asked for, as written."
    )

    def request(self, grounds: Grounds) -> Request:
        message = grounds.message
        products = [message[grounds.passage(said)] for said in self.products if said]
        asking = asking_for(message.text, products, grounds.scene, grounds.context)
        return requests.EstimateJob(asking)


class ProblemForm(Form):
    """The customer describes a fault or a danger at home, and asks for no product."""

    acts = Act.ADVICE

    def request(self, grounds: Grounds) -> Request:
        text = grounds.message.text
        if problems.is_dangerous(text):
            return requests.Danger()
        parts = problems.parts_for_symptom(text)
        return requests.UsualParts(parts) if parts else requests.Decline(Beyond.ADVICE)
