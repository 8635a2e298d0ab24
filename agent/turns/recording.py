"""Writing a checked reply, and everything that it changes, in one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from agent.conversation import memory
from agent.conversation.context import Context
from agent.languages.language import Language
from agent.replies.blocks import PixCode
from agent.replies.speech import SpeechRenderer
from agent.tools.findings import Finding
from agent.turns.evidence import TurnEvidence
from agent.turns.machine import Checked
from agent.turns.turn import Act, Choice, Outcome, Quoted, Turn
from guardrails.evidence import ProposalStatus
from index.results import Reason
from records.gaps import GAP_OF_OUTCOME, GapKind
from records.offers import Offer
from records.shown import QuotedLine, QuoteRecord, ShownAs, ShownProduct
from records.store import Records
from records.subject import decode, encode
from records.traces import SavedTrace
from sales.amounts import Amounts
from sales.lines import LineStatus
from sales.quote import Quote
from sales.sale import COUNTER


@dataclass(frozen=True, slots=True)
class Envelope:
    """Where a message came from, and the ids by which a repeat of it is known."""

    conversation: str
    channel: str
    message_ids: Sequence[str] = ()
    speak: bool = False  # the reply also goes as a voice note


def record(checked: Checked, envelope: Envelope, records: Records) -> Turn:
    """Raises RecordsError if it cannot be written, and then there is no reply to send."""
    heard, found, conversation = checked.heard, checked.finding, envelope.conversation
    trace = heard.trace
    saved = SavedTrace(
        ref=heard.ref,
        conversation=conversation,
        question=heard.message,
        steps=trace.steps,
        tokens=trace.tokens,
        blocked_drafts=trace.blocked_drafts,
        wrong_tool=trace.wrong_tool,
        took_ms=trace.seconds * 1000,
    )
    with records.transaction():
        if answered := replay(envelope, records):
            return answered
        offer = records.offers.append(_offer(checked, envelope), envelope.message_ids)
        records.traces.add(saved)
        if trace.tokens:
            records.tokens.add(heard.scene.now.date(), trace.tokens)
        if found.context != heard.context or heard.message:
            lifetime = timedelta(minutes=heard.scene.settings.context_minutes)
            memory.remember(records, conversation, heard.context, found.context, lifetime)
        is_own = heard.message or found.context.sale != heard.context.sale  # not a person's news
        if checked.text and is_own and _may_be_withheld(envelope, records):
            memory.mark(records, conversation, heard.ref, heard.context, found.context)
        for kind, subject in _gaps(found, heard.context):
            records.gaps.add(kind, conversation, heard.message, subject, heard.ref)
        _apply_effects(checked, envelope, records)
    return _turn(offer, checked)


def record_silence(message: str, envelope: Envelope, records: Records) -> Turn:
    """Keep what the customer wrote while a person has the conversation."""
    language = memory.last_language(records, envelope.conversation)
    offer = Offer(
        conversation=envelope.conversation,
        question=message,
        text="",
        outcome=Outcome.HANDOFF.value,
        channel=envelope.channel,
        extra={"language": language.value} if language else {},
    )
    with records.transaction():
        answered = replay(envelope, records)
        return answered or _turn(records.offers.append(offer, envelope.message_ids), None)


def replay(envelope: Envelope, records: Records) -> Turn | None:
    offer = records.offers.answering(envelope.message_ids) if envelope.message_ids else None
    return _turn(offer, None, replayed=True) if offer else None


def _may_be_withheld(envelope: Envelope, records: Records) -> bool:
    """A reply to someone who writes through the inbox waits where a person may discard it."""
    return envelope.channel != COUNTER and records.inbox.window(envelope.conversation) is not None


def _gaps(found: Finding, before: Context) -> list[tuple[GapKind, str]]:
    """Count each thing newly missed or sold out, also beside a hit; failing that, the outcome."""
    quote, known = found.evidence.quote, {line.phrase for line in before.lines}
    gaps: list[tuple[GapKind, str]] = []
    for line in quote.lines if quote else ():
        if line.status is LineStatus.NOT_FOUND:
            gaps.append((GapKind.NOT_CARRIED, line.line.phrase))
        elif line.product and line.product.stock == 0:
            gaps.append((GapKind.SOLD_OUT, line.line.phrase))
    is_in_list = any(kind is GapKind.NOT_CARRIED for kind, _ in gaps)
    in_view = before.subject.phrase if before.subject else None
    gaps = [(kind, phrase) for kind, phrase in gaps if phrase not in known]
    for rows in found.evidence.searches:
        has_equivalent = any(near.reason is Reason.EQUIVALENT for near in rows.suggestions)
        if rows.query and not rows.total and not has_equivalent:
            gaps.append((GapKind.NOT_CARRIED, rows.query))
        elif rows.hits and not rows.offset and all(hit.stock == 0 for hit in rows.hits):
            gaps.append((GapKind.SOLD_OUT, rows.query))
    gaps = [gap for gap in gaps if gap != (GapKind.SOLD_OUT, in_view)]
    kind = GAP_OF_OUTCOME.get(found.outcome)
    if kind and not is_in_list and all(kind is not counted for counted, _ in gaps):
        gaps.append((kind, found.wanted))
    return list(dict.fromkeys(gaps))


def _apply_effects(checked: Checked, envelope: Envelope, records: Records) -> None:
    heard, evidence, conversation = checked.heard, checked.finding.evidence, envelope.conversation
    if why := checked.finding.handoff:
        timeout = timedelta(minutes=heard.scene.settings.handoff_minutes)
        records.handoffs.start(conversation, why.value, timeout)
    if evidence.called and records.customers.get(conversation):
        records.inbox.flag(conversation, evidence.called.value)
    if evidence.proposal and evidence.proposal.status is ProposalStatus.PENDING:
        records.proposals.add(heard.ref, conversation, heard.message, _proposal_details(evidence))
    if (alert := evidence.alert) and not alert.arrived:
        for product in alert.products:
            if alert.cancelled:
                records.alerts.remove(conversation, product.sku)
            else:
                records.alerts.add(conversation, product.sku, product.name, envelope.channel)


def _proposal_details(evidence: TurnEvidence) -> dict[str, object]:
    proposal, quote = evidence.proposal, evidence.quote
    assert proposal and quote
    figures = {"percent": proposal.percent, "amount": proposal.amount, "total": quote.total}
    stated = {name: format(value, "f") for name, value in figures.items() if value is not None}
    free = {"free": True} if evidence.free_freight else {}
    return {"kind": proposal.kind.value, **stated, **free}


def _offer(checked: Checked, envelope: Envelope) -> Offer:
    found, sale = checked.finding, checked.finding.evidence.sale
    quote = found.evidence.quote or (sale.quote if sale else None)
    lines = quote.priced if quote else ()
    quoted = [line.product for line in lines if line.product]
    roles = (
        (ShownAs.SHOWN, found.shown),
        (ShownAs.SUGGESTED, found.suggested),
        (ShownAs.QUOTED, quoted),
    )
    products: dict[str, ShownProduct] = {}
    for role, rows in roles:
        for row in rows:
            if row.sku not in products:
                products[row.sku] = ShownProduct.of(row, role)
    return Offer(
        ref=checked.heard.ref,
        conversation=envelope.conversation,
        question=checked.heard.message,
        text=checked.text,
        outcome=found.outcome.value,
        channel=envelope.channel,
        catalog_version=checked.heard.scene.index.catalog.version,
        products=tuple(products.values()),
        quote=_quote_record(quote) if quote else None,
        tools=checked.tools,
        extra={
            "choices": [[choice.label, choice.says] for choice in found.choices],
            "language": checked.heard.language.value,
            "act": checked.act and checked.act.value,
            "assumed": [place for place, line in enumerate(lines) if line.assumed],
            **_about_sale(found),
            **(_speech(checked) if envelope.speak and checked.text else {}),
        },
    )


def _speech(checked: Checked) -> dict[str, object]:
    heard = checked.heard
    return {"spoken": SpeechRenderer(heard.scene.phrasing, heard.language).render(checked.blocks)}


def _about_sale(found: Finding) -> dict[str, object]:
    sale = found.evidence.sale
    if sale is None:
        return {}
    pix = next((block.code for block in found.blocks if isinstance(block, PixCode)), "")
    amounts = encode(sale.amounts)
    return {"order": sale.ref, "amounts": amounts, "pix": pix, "pdf": found.evidence.as_pdf}


def _quote_record(quote: Quote) -> QuoteRecord:
    lines = tuple(
        QuotedLine(row.sku, row.name, line.quantity, row.unit, row.price, line.total)
        for line in quote.priced
        if (row := line.product) and row.price and line.quantity and line.total is not None
    )
    until = quote.valid_until.date().isoformat()
    return QuoteRecord(lines, quote.total, quote.partial, until)


def _turn(offer: Offer, checked: Checked | None, *, replayed: bool = False) -> Turn:
    lines = offer.quote.lines if offer.quote else ()
    assumed, act = offer.extra.get("assumed", ()), offer.extra.get("act")
    return Turn(
        offer.text,
        Outcome(offer.outcome),
        tuple(product.sku for product in offer.products if product.role is ShownAs.SHOWN),
        tuple(product.sku for product in offer.products if product.role is ShownAs.SUGGESTED),
        tuple(Quoted(line.sku, line.quantity, at in assumed) for at, line in enumerate(lines)),
        tuple(offer.tools),
        offer.ref,
        tuple(Choice(*choice) for choice in offer.extra.get("choices", ())),
        Act(act) if act else None,
        checked.blocks if checked else (),
        replayed,
        offer.extra.get("order", ""),
        decode(Amounts, offer.extra["amounts"]) if "amounts" in offer.extra else None,
        offer.extra.get("pix", ""),
        offer.extra.get("pdf", False),
        spoken=offer.extra.get("spoken", ""),
        language=Language(offer.extra.get("language", Language.PORTUGUESE)),
    )
