"""Short reactions, whose meaning depends on what the last reply showed."""

from agent.conversation.context import Awaiting, Context
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.reading import Reading
from agent.requests import Amend, Ask, ChangeQuote, Question, Request, Search, ShowQuote
from agent.resolving.targets import line_nouns, terms


def reacting(intent: Intent, reading: Reading, context: Context) -> Request | None:
    text, line, is_asked = reading.text, context.line, context.awaiting is not Awaiting.NOTHING
    if not context.lines:
        return None
    follows_the_quote = context.topic == ChangeQuote.tool
    if follows_the_quote and closed.value_of("not_that", text):
        if line and context.awaiting is Awaiting.LINE_CHOICE:
            return Ask(Question.WHAT_OF_LINE, (context.lines.index(line),))
        return Search(line.phrase) if line else ChangeQuote(())
    # After a lookup or a question, "deixa pra lá" gives up only that.
    is_of_a_part = context.is_browsing or context.awaiting is Awaiting.LINE_CHOICE
    if intent is Intent.CLEAR and is_of_a_part and not closed.value_in("whole", text):
        return ShowQuote(kept=True)
    agrees = closed.value_of("answer", text) == "yes"
    if agrees and follows_the_quote and not (is_asked or context.closing):
        return Ask(Question.CLOSE)
    if intent is Intent.CLOSE and context.is_browsing and closed.is_only("taking", text):
        return Ask(Question.CLOSE)  # "pode ser esse", of a row that the quote has
    is_offered_one = context.subject and len(context.subject.listed) == 1
    if agrees and context.awaiting is Awaiting.LINE_CHOICE and is_offered_one:
        return ChangeQuote((Amend(context.cursor or 0, pick=1),))
    if agrees and context.awaiting is Awaiting.LINE_QUANTITY:
        return ShowQuote()  # which asks again
    names = [terms(span.text)[:1] for span in reading.tagged(Tag.PRODUCT, Tag.TARGET)]
    asks_a_sum = closed.value_in("price", text) and closed.value_in("amount", text)
    is_of_lines = names and line_nouns(context).issuperset(names)
    return ShowQuote() if intent is Intent.DETAIL and asks_a_sum and is_of_lines else None
