"""The tools that a model may call. A new kind of request takes a form, and a line in FORMS.

No form has a field for a price, a total or a verdict. Figures come as the customer's words.
"""

from pydantic import ValidationError

from agent.model.forms import changes, jobs, lookups, orders, quotes, talk
from agent.model.forms.base import Form
from agent.model.forms.lookups import PeekForm
from agent.model.grounding.message import UngroundedError

FORMS: dict[str, type[Form | PeekForm]] = {
    "search": lookups.SearchForm,
    "follow_up": lookups.FollowUpForm,
    "peek": PeekForm,
    "stock_alert": lookups.AlertForm,
    "change_quote": changes.ChangeQuoteForm,
    "show_quote": quotes.ShowQuoteForm,
    "undo": quotes.UndoForm,
    "clear_quote": quotes.ClearQuoteForm,
    "close_quote": quotes.CloseQuoteForm,
    "details": orders.DetailsForm,
    "order": orders.OrderForm,
    "discount": quotes.DiscountForm,
    "delivery": quotes.DeliveryForm,
    "size": talk.SizeForm,
    "estimate": jobs.EstimateForm,
    "problem": jobs.ProblemForm,
    "policy": talk.PolicyForm,
    "handoff": talk.HandOffForm,
    "ask": talk.AskForm,
    "small_talk": talk.SmallTalkForm,
    "decline": talk.DeclineForm,
}


def fill(tool: str, arguments: str) -> Form | PeekForm:
    if tool not in FORMS:
        raise UngroundedError(f"no such tool; call one of: {', '.join(FORMS)}")
    try:
        return FORMS[tool].model_validate_json(arguments.strip() or "{}")
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, f['loc'])) or tool}: {f['msg']}" for f in error.errors())
        raise UngroundedError("; ".join(faults)) from None
