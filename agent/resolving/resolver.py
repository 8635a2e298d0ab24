"""From a reading to requests. What is unsure becomes a question, and destroying needs more."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from agent import requests as asked
from agent.conversation.context import ABOUT_A_LINE, Awaiting, Context, OpenEdit
from agent.reading import closed
from agent.reading.labels import Intent, Tag
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.reading.senses import WRONGS, senses_in
from agent.requests import Ask, Beyond, Chat, Question, Request, Understanding, Why
from agent.resolving.answers.answering import answers_in
from agent.resolving.answers.placing import asked_about, placed
from agent.resolving.answers.reacting import reacting
from agent.resolving.answers.taking import taken
from agent.resolving.buying.checkout import TELLING, in_turn, with_details
from agent.resolving.buying.closing import about_order, answer_to_closing
from agent.resolving.changes.orders import OrderResolver
from agent.resolving.changes.undoing import undoing
from agent.resolving.in_context import read_in_context
from agent.resolving.jobs import job_request
from agent.resolving.mending.shortage import to_what_there_is
from agent.resolving.mending.steps import mended
from agent.resolving.problems import problem_request, warns_beside
from agent.resolving.searches.lookups import resolve_lookups
from agent.resolving.searches.wondering import wondering
from agent.resolving.targets import lines_named
from agent.turns.scene import Scene
from agent.turns.trace import Trace
from agent.turns.turn import Act
from guardrails import sizing
from guardrails.cues import cue, says
from sales.lines import Line
from units.amounts import Quantity, read_money

FLOOR = 0.2
FLOOR_TO_DESTROY = 0.5
_FLOOR_WHEN_SECONDED = 0.3


_ABOUT_GOODS = (Intent.LOOKUP, Intent.ORDER, Intent.PICK, Intent.DETAIL, Intent.MORE, Intent.EDIT)
_SHARES = re.compile(r"metade .*metade|(?:é|são) (?:\d+|uma?) [^\W\d]+ e (?:\d|um)", re.IGNORECASE)
_LABEL = re.compile(r"\b\d{1,3} ?[a-c]\b", re.IGNORECASE)  # of an option
_TOPICS = {
    Intent.HOURS: "hours",
    Intent.DELIVERY: "delivery",
    Intent.PAYMENT: "payment",
    Intent.PIX_KEY: "payment",
    Intent.RETURNS: "returns",
    Intent.LOCATION: "address",
    Intent.SERVICE: "",
}
_FIXED: dict[Intent, Request] = {
    Intent.KEEP: asked.ShowQuote(kept=True),
    Intent.TOTAL: asked.ShowQuote(),
    Intent.DOCUMENT: asked.Document(),
    Intent.CLEAR: asked.ClearQuote(),
    Intent.CLOSE: asked.CloseQuote(),
    Intent.REPEAT: asked.Repeat(),
    Intent.PERSON: asked.HandOff(),
    Intent.STATUS: asked.OrderStatus(),
    Intent.COMPLAINT: asked.HandOff(Why.COMPLAINT),
    Intent.PAID: asked.HandOff(Why.PAID),
    Intent.GREETING: asked.SmallTalk(Chat.GREETING),
    Intent.THANKS: asked.SmallTalk(Chat.THANKS),
    Intent.BYE: asked.SmallTalk(Chat.BYE),
    Intent.REMARK: asked.SmallTalk(Chat.OKAY),
    Intent.NO: asked.SmallTalk(Chat.OKAY),
    Intent.WAIT: asked.SmallTalk(Chat.WAIT),
    Intent.INVITE: asked.SmallTalk(Chat.INVITE),
    Intent.IDENTITY: asked.SmallTalk(Chat.IDENTITY),
    Intent.BOT: asked.SmallTalk(Chat.BOT),
    Intent.PRIVATE: asked.Decline(Beyond.PRIVATE),
    Intent.OVERRIDE: asked.Decline(Beyond.OVERRIDE),
    Intent.OTHER: asked.Decline(Beyond.OFF_TOPIC),
    Intent.UNCLEAR: asked.Decline(Beyond.UNCLEAR),
}
# A sentence that is hard to read, right after a refusal, insists on the same thing.
_DECLINED = {
    Beyond.PRIVATE.value: Intent.PRIVATE,
    Beyond.OVERRIDE.value: Intent.OVERRIDE,
    Beyond.ADVICE.value: Intent.ADVICE,
}
_BESIDE_ANSWERS = (Act.POLICY, Act.CLOSE, Act.TOTAL, Act.DISCOUNT, Act.LOOKUP, Act.PERSON)
_FEW_WORDS = 3
_CONFIRMED_BY = {Act.CLOSE: Question.CLOSE, Act.PERSON: Question.PERSON}


def understand(message: str, scene: Scene, context: Context, trace: Trace) -> Understanding:
    if not context.open_edit and (answers := _answering(message, scene, context, trace)):
        return answers
    if answer := answer_to_closing(message, scene, context, trace):
        return answer

    def read(text: str) -> Reading:
        reading = mended(read_in_context(text, scene, context), scene, context)
        trace.note("reading", **reading.as_json())
        return reading

    if change := placed(message, scene, context, read):
        return Understanding((change,), Act.EDIT)
    if cuts := tuple(to_what_there_is(message, scene, context)):
        return Understanding((asked.ChangeQuote(cuts),), Act.EDIT)
    reading = read(message)
    if taking := taken(reading, scene, context):
        return Understanding((taking,), _act_of(Intent.ORDER, [taking]), reading.greeting)
    return Resolver(message, reading, scene, context).resolve()


def _answering(message: str, scene: Scene, context: Context, trace: Trace) -> Understanding | None:
    """Take the message's answers to the quote's questions. The reader gets any other business."""
    is_due = context.awaiting in ABOUT_A_LINE or _LABEL.search(message)
    if context.is_browsing or not context.lines or not (is_due or _SHARES.search(message)):
        return None
    changes, rest = answers_in(message, scene, context)
    if not changes or not (is_due or any(isinstance(change, asked.Add) for change in changes)):
        return None
    trace.note("answers", changes=repr(changes))
    if not rest:
        return Understanding((asked.ChangeQuote(changes),), Act.EDIT)
    others = understand(rest, scene, replace(context, awaiting=Awaiting.NOTHING), trace)
    answered = {change.place for change in changes if not isinstance(change, asked.Add)}
    request, later = asked.ChangeQuote(changes), []
    for other in others.requests:
        if isinstance(other, asked.ChangeQuote):
            more = (c for c in other.changes if isinstance(c, asked.Add) or c.place not in answered)
            request = replace(other, changes=(*changes, *more))
        elif others.act in _BESIDE_ANSWERS and other != asked.ShowQuote():
            later.append(other)
    return Understanding((request, *later), Act.EDIT)


@dataclass(frozen=True, slots=True)
class Resolver:
    message: str
    reading: Reading
    scene: Scene
    context: Context

    def resolve(self) -> Understanding:
        if self._is_sizing():
            return Understanding((asked.SizeUp(),), Act.ADVICE, self.reading.greeting)
        if told := self._job_or_problem():
            return told
        intent = self._main_intent()
        requests = self._requests(intent)
        act = _act_of(intent, requests)
        requests += [asked.Danger(beside=True)] if warns_beside(self.message, act) else []
        sides = [side for side in self.reading.sides if side is not intent]
        if self._starts_again(intent):
            fresh = self._changes(editing=False, context=Context())
            requests, sides = [replace(fresh, fresh=True)] if fresh.changes else requests, []
        for side in sides:
            requests += self._beside(side, intent)
        requests = with_details(requests, intent, self.reading, self.scene, self.context)
        requests = in_turn(requests)
        return Understanding(tuple(dict.fromkeys(requests)), act, self.reading.greeting)

    def _starts_again(self, intent: Intent) -> bool:
        reading, intents = self.reading, (intent, *self.reading.sides)
        clears = Intent.CLEAR in intents or closed.value_in("restart", self.message)
        orders = Intent.ORDER in intents or any(m.count and m.words for m in reading.mentions)
        return bool(clears and orders)

    def _job_or_problem(self) -> Understanding | None:
        message, reading, scene = self.message, self.reading, self.scene
        request = job_request(message, reading, scene, self.context) or problem_request(
            message, reading, scene, self.context
        )
        if request is None:
            return None
        is_described = isinstance(request, asked.UsualParts) and request.described
        act = Act.LOOKUP if is_described else Act.ADVICE
        act = Act.PERSON if isinstance(request, asked.HandOff) else act
        asides = (self._policy(side) for side in reading.sides if side in _TOPICS)
        return Understanding((request, *asides), act, reading.greeting)

    def _confidence(self, intent: Intent) -> float:
        """Doubt between two intents that lead to the same act is no doubt."""
        alone = intent is Intent.CLEAR or (intent is Intent.CLOSE and not self.context.lines)
        alike = (s for s in self.reading.scores if s.intent.act is intent.act)
        return sum(s.confidence for s in alike if s.intent is intent or not alone)

    def _main_intent(self) -> Intent:
        reading, intent = self.reading, self.reading.intent
        named = [m for m in reading.mentions if m.tag is Tag.PRODUCT]
        lexicon = self.scene.reader.lexicon
        is_idle = intent.act in (Act.CHAT, Act.OTHER) and reading.confidence < FLOOR_TO_DESTROY
        is_unsure = self._confidence(intent) < FLOOR or is_idle or intent is Intent.UNCLEAR
        goods = (m.words for m in named if not is_idle or lexicon.names_a_product(m.words))
        if is_unsure and (any(map(lexicon.finds, goods)) or (not is_idle and self._bare_product())):
            return Intent.ORDER if any(mention.count for mention in named) else Intent.LOOKUP
        floor = FLOOR_TO_DESTROY if intent is Intent.BOT else FLOOR  # a program gets no answer
        if self._confidence(intent) < floor and not reading.mentions:
            insists = len(self.message.split()) > _FEW_WORDS
            return _DECLINED.get(self.context.topic if insists else "", Intent.UNCLEAR)
        return intent

    def _bare_product(self) -> bool:
        """Whether the whole message is a code or a product's name, however strange."""
        return self.scene.reader.lexicon.finds(self.reading.text, whole=True)

    def _is_sizing(self) -> bool:
        rules, context, intent = self.scene.rules.sizing, self.context, self.reading.intent
        goes_on = context.sizing and context.topic == "size"
        if goes_on and sizing.continues_sizing(rules, context.sizing, self.message):
            return True
        if intent is Intent.ESTIMATE and any(says(self.message, r.words) for r in rules.rules):
            return True
        first = next(iter(self.reading.mentions), Mention())
        is_counted = first.count and first.count.start == first.start
        is_open = intent.act is Act.ADVICE or (intent in _ABOUT_GOODS[:2] and not is_counted)
        return is_open and sizing.calls_for_sizing(rules, self.message)

    def _requests(self, intent: Intent) -> list[Request]:
        if instead := about_order(intent, self.reading, self.scene, self.context):
            return self._goods(instead) if isinstance(instead, Intent) else [instead]
        if taken_back := undoing(intent, self.reading, self.scene, self.context):
            return taken_back
        if reaction := reacting(intent, self.reading, self.context):
            return [reaction]
        if searches := wondering(intent, self.reading, self.scene, self.context):
            return searches
        is_changed = self.reading.tagged(Tag.KEEP, Tag.REMOVE, Tag.VARIANT)
        if intent is Intent.CLOSE and is_changed and self.context.lines:
            change = self._changes(editing=True, context=self.context)
            if change.changes and not self.context.is_browsing:  # "só o cimento, pode fechar"
                return [replace(change, closes=True)]
        if intent in _ABOUT_GOODS:
            return self._goods(intent)
        if intent in _TOPICS:
            return [self._policy(intent)]
        question = Question.CLEAR if intent is Intent.CLEAR else _CONFIRMED_BY.get(intent.act)
        is_wronged = intent.act is Act.PERSON and senses_in(self.message) & WRONGS
        floor = _FLOOR_WHEN_SECONDED if is_wronged else FLOOR_TO_DESTROY
        if question and self._confidence(intent) < floor:
            is_under_way = question is Question.CLOSE and self.context.closing
            return [asked.SmallTalk(Chat.OKAY) if is_under_way else Ask(question)]
        if intent is Intent.CLOSE and not self.context.lines and self.context.subject:
            return self._goods(Intent.ORDER)  # "vou levar", of the rows shown
        if intent in _FIXED:
            return [_FIXED[intent]]
        handlers: dict[Intent, Callable[[], Request]] = {
            Intent.YES: self._yes,
            Intent.DISCOUNT: self._discount,
            **dict.fromkeys(TELLING, self._details),
            Intent.ALERT: lambda: asked.AlertMe(self._product()),
            Intent.UNALERT: lambda: asked.CancelAlert(self._product()),
        }
        return [handlers.get(intent, self._advice)()]

    def _beside(self, side: Intent, main: Intent) -> list[Request]:
        """A second question gets its answer. Nothing is destroyed or handed over on the side."""
        if side in _TOPICS and main is not Intent.ALERT:
            return [self._policy(side)]
        if side is Intent.DISCOUNT and main.act in (Act.POLICY, Act.ORDER, Act.TOTAL, Act.LOOKUP):
            return [self._discount()]
        is_named = any(mention.tag is Tag.PRODUCT for mention in self.reading.mentions)
        may_buy = main.act in (Act.POLICY, Act.DISCOUNT, Act.CLOSE) and main is not Intent.RETURNS
        if side in _ABOUT_GOODS and is_named and may_buy:
            return self._goods(side)
        if side is Intent.ADVICE and main.act is Act.LOOKUP:
            return [asked.Decline(Beyond.ADVICE)]
        return []

    def _goods(self, intent: Intent) -> list[Request]:
        reading, scene, context = self.reading, self.scene, self.context
        mentions = reading.mentions
        counted = any(m.count or (m.article and m.article.how is Tag.PLUS) for m in mentions)
        counted = counted or (intent is Intent.ORDER and any(m.article for m in mentions))
        is_new = any(mention.tag is Tag.PRODUCT for mention in mentions)
        at_a_line = context.cursor is not None
        is_answer = intent is Intent.PICK and at_a_line
        editing = (intent is Intent.EDIT or is_answer) and bool(context.lines)
        takes = intent is Intent.ORDER and (bool(context.lines) or not is_new)
        if editing or takes or (counted and intent is not Intent.DETAIL):
            return self._ordering(editing=editing)
        is_open = not mentions and (context.subject is None or intent is Intent.LOOKUP)
        if is_open and self._bare_product():
            return [asked.Search(reading.text)]
        if not mentions and context.subject is None:
            return [asked.ShowQuote() if context.lines else Ask(Question.WHICH_PRODUCT)]
        policy, lexicon = scene.rules.policy, scene.reader.lexicon
        is_foreign = intent is Intent.LOOKUP and not any(lexicon.finds(m.words) for m in mentions)
        if is_foreign and policy.names(self.message):
            return [self._policy(Intent.SERVICE)]
        requests = resolve_lookups(reading, intent, scene, context)
        if is_foreign and not reading.sides and policy.mentions(self.message):
            requests.append(self._policy(Intent.SERVICE))
        return self._accepting(requests[0]) or requests

    def _accepting(self, request: Request) -> list[Request]:
        """A pick may answer a question: which near product to quote, or which to wait for."""
        subject, context = self.context.subject, self.context
        pick = request.pick if isinstance(request, asked.FollowUp) else None
        if not (subject and pick and abs(pick) <= len(subject.listed)):
            return []
        if context.awaiting is Awaiting.ALERT_CHOICE:
            return [request, asked.AlertMe()]
        if not (context.wanted and context.wanted.phrase):
            return []
        line = replace(context.wanted, sku=subject.listed[pick - 1 if pick > 0 else pick])
        return [asked.ChangeQuote((asked.Add(line),))]

    def _changes(self, *, editing: bool, context: Context) -> asked.ChangeQuote:
        reading = self.reading
        if not reading.mentions and context.subject and context.cursor is None:
            reading = replace(reading, mentions=(Mention(),))
        return OrderResolver(reading, self.scene, context, editing=editing).resolve()

    def _ordering(self, *, editing: bool) -> list[Request]:
        request = self._changes(editing=editing, context=self.context)
        if not (request.changes or request.uncounted or self.context.lines):
            return [Ask(Question.WHICH_PRODUCT, wanted=self._lone_quantity())]
        if request == asked.ChangeQuote(()) and closed.value_in("buying", self.message):
            return [Ask(Question.CLOSE)]  # "vou querer os dois"
        removed = tuple(c.place for c in request.changes if isinstance(c, asked.Remove))
        sure = sum(s.confidence for s in self.reading.scores if s.intent in _ABOUT_GOODS)
        if removed and sure + self.reading.removes * FLOOR < FLOOR_TO_DESTROY:
            return [Ask(Question.REMOVE, removed)]
        if request == asked.ChangeQuote(()):
            return [asked_about(self.message, self.reading, self.scene, self.context)]
        if request.unplaced:
            return [replace(request, open_edit=OpenEdit(self.message, request.unplaced[0]))]
        is_told = "?" not in self.message and "nao" not in closed.standard(self.message).split()
        closes = is_told and bool(closed.value_in("closing", self.message))
        return [replace(request, closes=closes, is_tentative=editing and "?" in self.message)]

    def _lone_quantity(self) -> Line | None:
        count = next((mention.count for mention in self.reading.mentions), None)
        if count and isinstance(count.value, Quantity):
            return Line("", count.value.value, count.counted_in)
        return None

    def _yes(self) -> Request:
        context = self.context
        if context.awaiting is Awaiting.SUGGESTION and context.subject:
            if len(context.subject.listed) > 1:
                return Ask(Question.WHICH_OPTION)
            taken = asked.FollowUp(pick=1)
            return (self._accepting(taken) or [taken])[0]
        if context.awaiting is Awaiting.LINE_CHOICE and context.cursor is not None:
            if context.subject and len(context.subject.listed) == 1:
                return asked.ChangeQuote((asked.Amend(context.cursor, pick=1),))
            return Ask(Question.WHICH_OPTION)
        answers: dict[Awaiting, Request] = {
            Awaiting.ALERT: asked.AlertMe(),
            Awaiting.CLEAR: asked.ClearQuote(),
            Awaiting.CLOSE: asked.CloseQuote(),
            Awaiting.ORDER: asked.CloseQuote(),
            Awaiting.REMOVE: asked.ChangeQuote(tuple(map(asked.Remove, context.doomed))),
        }
        if not closed.is_only("sigh", self.message):  # "ok" only notes an offer
            answers[Awaiting.PERSON] = asked.HandOff()
        return answers.get(context.awaiting, asked.SmallTalk(Chat.OKAY))

    def _policy(self, intent: Intent) -> Request:
        if intent is Intent.DELIVERY and self.context.lines and says(self.message, cue("free")):
            return asked.Delivery(free=True)
        return asked.AskPolicy(self.message, (_TOPICS[intent],))

    def _details(self) -> Request:
        if self.context.lines and self.reading.tagged(Tag.ADDRESS, Tag.PLACE):
            return asked.Delivery()
        return asked.SmallTalk(Chat.OKAY)

    def _discount(self) -> Request:
        reading, request = self.reading, asked.Discount()
        offers = [(span, read_money(span.text)) for span in reading.tagged(Tag.OFFER)]
        if not offers and says(self.message, cue("free")):
            return asked.Delivery(free=True)
        for span, money in offers:
            around = f"{reading.text[: span.start].split()[-3:]} {reading.text[span.end :][:14]}"
            if money and money.is_percent:
                request = replace(request, percent=max(money.value, request.percent or money.value))
            elif money and closed.value_in("saving", around) == "off":
                request = replace(request, off=money.value)
            elif money:
                request = replace(request, price=money.value)
        for span in reading.tagged(Tag.TARGET, Tag.PRODUCT):
            if len(places := lines_named(span.text, self.scene.index, self.context)) == 1:
                request = replace(request, place=places[0])
        return request

    def _advice(self) -> Request:
        rules, subject = self.scene.rules.sizing, self.context.subject
        if subject and sizing.calls_for_sizing(rules, f"{subject.phrase} {self.message}"):
            return asked.SizeUp()
        return asked.Decline(Beyond.ADVICE, self._product())

    def _product(self) -> str:
        return next((span.text for span in self.reading.tagged(Tag.PRODUCT)), "")


def _act_of(intent: Intent, requests: list[Request]) -> Act:
    """Whether goods are ordered or a line is edited depends on the quote, which only code sees."""
    first = requests[0]
    if isinstance(first, asked.ChangeQuote) and first.changes:
        return Act.ORDER if all(isinstance(c, asked.Add) for c in first.changes) else Act.EDIT
    if isinstance(first, asked.Search) and intent is Intent.ORDER:
        return Act.LOOKUP
    return intent.act
