"""The terms tool: notes where the goods go and how they are paid, and says what that costs."""

from dataclasses import replace

from agent.conversation.context import Awaiting, Context
from agent.replies.blocks import Echo, Payable, PaymentTerms, Say, ZoneTerms
from agent.requests import Details
from agent.tools.findings import Finding
from agent.tools.person import offering_person
from agent.turns.evidence import TurnEvidence
from agent.turns.scene import Scene
from agent.turns.turn import Outcome
from sales.amounts import LONGEST_DETAIL, LONGEST_NOTE, Checkout, Handover
from sales.places import district_named, has_district, place_key, street_of
from sales.terms import Terms, method_named


def noted(request: Details, checkout: Checkout, terms: Terms) -> Checkout:
    """Return the checkout with what the customer said. What the shop does not offer is left out."""
    name, address, place = (
        " ".join(words.split())[:LONGEST_DETAIL]
        for words in (request.name, request.address, request.place)
    )
    new = replace(
        checkout, name=name or checkout.name, note=_with_note(checkout.note, request.note)
    )
    if request.pickup:
        new = replace(new, handover=Handover.PICKUP) if terms.pickup.offered else new
    elif address or place or request.delivered:
        new = _bound_for(address, place, replace(new, handover=Handover.DELIVERY), terms)
    if request.other_pay:
        new = replace(new, payment="", instalments=1)
    if method := _method(request.pay, terms):
        kept = checkout.instalments if method == checkout.payment else 1
        new = replace(new, payment=method, instalments=request.instalments or kept)
    is_moved = (new.place, new.address) != (checkout.place, checkout.address)
    return replace(new, freight=None) if is_moved else new


def _with_note(earlier: str, words: str) -> str:
    """Past the limit the oldest words give way, since later ones correct them."""
    note = " ".join(words.split())
    return earlier if note in earlier else f"{earlier}; {note}".removeprefix("; ")[-LONGEST_NOTE:]


def _bound_for(address: str, place: str, checkout: Checkout, terms: Terms) -> Checkout:
    known = terms.place_in(place) if place else terms.place_in(address)
    if address:
        # The district said earlier holds for a first address or street that names no other.
        is_near = not checkout.address or street_of(address) == street_of(checkout.address)
        earlier = checkout.place if is_near and not has_district(address) else ""
        return replace(
            checkout, address=address, place=known or place or district_named(address) or earlier
        )
    if not place:
        return checkout
    is_other = checkout.place and place_key(checkout.place) != place_key(known or place)
    return replace(checkout, place=known or place, address="" if is_other else checkout.address)


def _method(words: str, terms: Terms) -> str:
    if not words:
        return ""
    if payment := terms.payment_for(words):
        return payment.label
    named = method_named(words)
    return "" if terms.payment else named.name if named else words[:LONGEST_DETAIL]


def details(request: Details, scene: Scene, context: Context) -> Finding:
    terms = scene.rules.terms
    sale = context.sale.edited(terms, checkout=noted(request, context.sale.checkout, terms))
    # Small talk leaves the outcome to the message's other request.
    outcome = Outcome.SMALLTALK if request.quiet else Outcome.ANSWERED
    # Whoever answers a quote with their name is buying.
    buys = bool(request.name and context.lines and terms.are_set) and not request.quiet
    found = Finding(outcome, replace(context, sale=sale, closing=context.closing or buys))
    if request.pickup and not terms.pickup.offered:
        found = found.saying(Say("terms.no_pickup"))
    found = _on_payment(request, found, terms)
    if request.quiet or not request.bears_on_price:
        return found if found.blocks or request.quiet else found.saying(Say("order.noted"))
    quote = scene.quote(context.lines)
    if quote.priced and not scene.prices_stale:
        found = replace(found.saying(Payable(sale)), evidence=replace(found.evidence, quote=quote))
    else:
        found = _without_quote(request, found, terms)
    found = _on_place(request, found, scene)
    is_ready = found.evidence.quote and found.context.awaiting is Awaiting.NOTHING
    return found.saying(Say("quote.how_to_close")) if is_ready else found


def ways_to_pay(found: Finding, terms: Terms, lead: str = "terms.payments") -> Finding:
    evidence = found.evidence.joined(TurnEvidence(terms=terms.payment))
    return replace(found.saying(Say(lead), PaymentTerms(terms.payment)), evidence=evidence)


def on_delivery(found: Finding, scene: Scene) -> Finding:
    """Answer a question about delivery that names no place."""
    zones, context = scene.rules.terms.delivery, found.context
    if context.lines and context.sale.checkout.place:
        return found.then(details(Details(delivered=True), scene, context))
    if not found.blocks:
        found = replace(found.saying(ZoneTerms(zones)), evidence=TurnEvidence(terms=zones))
    if context.awaiting is not Awaiting.NOTHING or not context.lines:
        return found
    asking = replace(context, awaiting=Awaiting.DISTRICT)
    return replace(found.saying(Say("terms.which_place")), context=asking)


def _on_payment(request: Details, found: Finding, terms: Terms) -> Finding:
    payment = terms.payment_for(request.pay)
    if request.pay and terms.payment and payment is None:
        if method_named(request.pay):  # "à vista" names none, and is not refused
            found = found.saying(Say("terms.not_taken", {"words": Echo(request.pay)}))
        return ways_to_pay(found, terms)
    amounts = found.context.sale.amounts
    if payment is None or not amounts.goods:
        return found
    is_too_many = request.instalments > amounts.instalments
    if not is_too_many and (request.quiet or payment.discount_percent):
        return found  # the amounts say it
    lead = Say("terms.fewer_parts" if is_too_many else "terms.taken")
    evidence = found.evidence.joined(TurnEvidence(terms=(payment,)))
    return replace(found.saying(lead, PaymentTerms((payment,))), evidence=evidence)


def _without_quote(request: Details, found: Finding, terms: Terms) -> Finding:
    checkout = found.context.sale.checkout
    zone = terms.zone_of(checkout.place) if request.names_a_place else None
    if zone:
        zone = zone.model_copy(update={"places": (checkout.place,)})
        evidence = found.evidence.joined(TurnEvidence(terms=(zone,)))
        found = replace(found.saying(ZoneTerms((zone,))), evidence=evidence)
    if request.pay and terms.payment_for(request.pay):
        found = ways_to_pay(found, terms)
    is_said = found.blocks or request.names_a_place
    return found if is_said else found.saying(Say("order.noted"))


def _on_place(request: Details, found: Finding, scene: Scene) -> Finding:
    """An unknown place gets no figure. A question about a line stays the open one."""
    sale, terms = found.context.sale, scene.rules.terms
    checkout, is_free = sale.checkout, found.context.awaiting is Awaiting.NOTHING
    is_known = terms.zone_of(checkout.place) or sale.amounts.freight is not None
    if is_known or request.pickup or not (request.names_a_place or request.delivered):
        return found
    if terms.delivery and not checkout.place:
        awaiting = Awaiting.DISTRICT if is_free else found.context.awaiting
        asking = replace(found, context=replace(found.context, awaiting=awaiting))
        return replace(asking.saying(Say("terms.which_place")), outcome=Outcome.CLARIFY)
    words = Echo(checkout.place or checkout.address)
    found = found.saying(Say("terms.unknown_place", {"words": words}))
    return offering_person(found, scene, outcome=Outcome.NO_DATA) if is_free else found
