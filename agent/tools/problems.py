"""Showing the parts that go with a symptom or a description, and passing on what is dangerous."""

from dataclasses import replace

from agent.conversation.context import Context, Subject
from agent.replies.blocks import ListRows, Say
from agent.requests import Danger, HandOff, UsualParts, Why
from agent.tools.findings import Finding
from agent.tools.lookup import collapse, numbered_choices
from agent.tools.person import hand_off, no_data, offering_person
from agent.tools.shelf import ShopShelf
from agent.turns.evidence import TurnEvidence
from agent.turns.scene import Scene
from agent.turns.turn import Outcome
from catalog.product import Product
from guardrails.evidence import Rows
from index.results import PAGE
from sales.lines import MOST_OPTIONS, Line

_ROWS_A_REPLY = 6


def usual_parts(request: UsualParts, scene: Scene, context: Context) -> Finding:
    stocked = {part: rows for part in request.parts[:PAGE] if (rows := _rows_of(part, scene))}
    if not stocked:
        return no_data("search.nothing" if request.described else "decline.advice", scene, context)
    each = min(max(_ROWS_A_REPLY // len(stocked), 1), MOST_OPTIONS)
    searches = tuple(Rows(part, rows[:each], len(rows)) for part, rows in stocked.items())
    shown = tuple({row.sku: row for search in searches for row in search.hits}.values())
    codes, first = tuple(row.sku for row in shown), searches[0]
    subject = Subject(first.query, codes, "" if codes[1:] else codes[0], len(first.hits))
    kind = "described" if request.described else "usual"
    found = Finding(
        Outcome.ANSWERED,
        replace(context.about(subject), cursor=None),
        (Say(f"problem.{kind}"), ListRows(shown), Say(f"problem.{kind}_caveat")),
        TurnEvidence(searches=searches),
        shown=shown,
        choices=numbered_choices(shown, scene) if shown[1:] else (),
    )
    if scene.prices_stale:
        return offering_person(found, scene, Say("search.stale"), outcome=Outcome.NO_DATA)
    return found


def _rows_of(part: str, scene: Scene) -> tuple[Product, ...]:
    """The usual rows first, of those that confirm every word and have a price to trust."""
    confirmed = ShopShelf(scene).rows(part)
    ranked = scene.chooser.ranked(Line(part)) if confirmed else ()
    rows = [row for row in ranked if row.sku in confirmed and not scene.chooser.absurd(row)]
    return collapse(sorted(rows, key=lambda row: row.stock == 0))


def danger(request: Danger, scene: Scene, context: Context) -> Finding:
    if request.beside:
        return no_data("problem.danger", scene, context)
    return hand_off(HandOff(Why.DANGER), scene, context)
