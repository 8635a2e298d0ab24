"""The checks behind `balcao doctor`. One that fails does not stop the others."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from enum import StrEnum
from time import monotonic
from typing import NamedTuple

from agent.replies.wording import Wording
from balcao.errors import explain
from balcao.shop import WORDING_FILE, Shop
from catalog.reading.faults import NoteKind
from catalog.tables import SHIPPED_SYNONYMS
from index.synonym_file import read_synonyms

_OLD_EXPORT_HOURS = 72
_MOST_LISTED = 10
_NOTHING_TO_MEND = {NoteKind.INACTIVE, NoteKind.BLOCKED, NoteKind.NOT_A_PRODUCT, NoteKind.PARENT}


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"  # the shop runs, but less well than it could
    FAULT = "fault"


class Diagnosis(NamedTuple):
    level: Level
    text: str
    remedy: str = ""


Findings = Iterator[Diagnosis]


def _catalogue(shop: Shop) -> Findings:
    catalog, notes, review = shop.loaded.catalog, shop.loaded.notes, shop.review
    if review.error:
        yield Diagnosis(
            Level.FAULT, str(review.error), "Until then the last good catalogue is used."
        )
    remedy = "`balcao sync` shows what changed, and how to accept it."
    if review.held:
        yield Diagnosis(Level.FAULT, f"the export is held: {review.hold}", remedy)
    if review.unconfirmed:
        yield Diagnosis(Level.WARNING, f"prices to confirm: {len(review.unconfirmed):,}", remedy)
    priced = sum(product.price is not None for product in catalog.products)
    yield Diagnosis(Level.OK, f"{len(catalog.products):,} products, {priced:,} with a price")
    if not priced:
        remedy = "Export the sale price, and set catalog.columns.price to its heading."
        yield Diagnosis(Level.WARNING, "no price will be quoted", remedy)
    kinds = Counter(
        note.kind.replace("_", " ") for note in notes if note.kind not in _NOTHING_TO_MEND
    )
    if kinds:
        text = "rows that look wrong: " + ", ".join(f"{kind} {n:,}" for kind, n in kinds.items())
        yield Diagnosis(Level.WARNING, text, "`balcao catalog` lists them; mend them in the ERP.")
    hours = (datetime.now(UTC) - catalog.exported_at).total_seconds() / 3600
    limit = shop.settings.assistant.max_price_age_hours
    age, remedy = f"the export is {hours:,.0f} hours old", "Have the ERP export it again"
    if limit and hours > limit:
        remedy += ", or raise assistant.max_price_age_hours."
        yield Diagnosis(Level.FAULT, f"{age}, so prices are withheld", remedy)
    elif not limit and hours > _OLD_EXPORT_HOURS and not shop.is_demo:
        remedy += ", and set assistant.max_price_age_hours."
        yield Diagnosis(Level.WARNING, f"{age}, and its prices are still quoted", remedy)


def _synonyms(shop: Shop) -> Findings:
    own = len(shop.load_synonyms()) - len(read_synonyms(SHIPPED_SYNONYMS))
    yield Diagnosis(Level.OK, f"the shipped ones, and {own:,} of the shop's own")
    if "loaded" not in vars(shop):
        return  # the catalogue's fault is reported already
    dead = [pair for pair in shop.index.dead_synonyms if pair.source != str(SHIPPED_SYNONYMS)]
    for pair in dead[:_MOST_LISTED]:
        yield Diagnosis(
            Level.WARNING,
            f"{pair.source}, line {pair.line}: no product says {pair.means!r}",
            "Put the catalogue's own words on the right. `balcao synonyms` lists all such lines.",
        )


def _rules(shop: Shop) -> Findings:
    rules = shop.rules
    limits = sum(limit is not None for _, limit in rules.limits)
    in_force = sum(rule.validated is not None for rule in rules.sizing.rules)
    text = f"{len(rules.policy.sections)} policy sections, {limits} limits, {in_force} sizing rules"
    jobs = rules.estimates.rules
    in_force = sum(job.validated is not None for job in jobs)
    yield Diagnosis(Level.OK, f"{text}, {in_force} of {len(jobs)} estimate rules")
    if not rules.policy.sections:
        text = "questions on hours, delivery and payment get no answer"
        yield Diagnosis(
            Level.WARNING, text, "Write the sections of policies.md in the shop's folder."
        )
    if off := [rule.subject for rule in rules.sizing.rules if rule.validated is None]:
        remedy = "Check their figures in sizing.toml, then give each a `validated` date."
        yield Diagnosis(Level.WARNING, f"sizing rules that are off: {', '.join(off)}", remedy)
    if not any(periods for name, periods in rules.hours if name.endswith("day")):
        text = "customers who wait for a person are not told when the shop opens"
        yield Diagnosis(Level.WARNING, text, "Fill in [hours] in balcao.toml.")


def _wording(shop: Shop) -> Findings:
    own = shop.file(WORDING_FILE)
    Wording.load(own)
    yield Diagnosis(Level.OK, "the shop's own" if own else "the shipped one")


def _records(shop: Shop) -> Findings:
    with shop.records.transaction():
        pass  # takes the write lock, as each reply will
    verification = shop.records.verify()
    for fault in verification.faults[:_MOST_LISTED]:
        remedy = "Keep a copy of the file, run `balcao records verify`, and restore a backup."
        yield Diagnosis(Level.FAULT, f"entry {fault.seq}: {fault.problem}", remedy)
    if verification.ok:
        yield Diagnosis(Level.OK, f"{verification.offers:,} offers, intact, in {shop.records.path}")


def _model(shop: Shop) -> Findings:
    name = shop.settings.model.name
    yield Diagnosis(Level.OK, f"{name} is set" if name else "none: the built-in rules answer")


def _model_server(shop: Shop) -> Findings:
    settings = shop.settings.model
    if not settings.name:
        return
    from agent.model.client import ModelClient

    started = monotonic()
    request = {"messages": [{"role": "user", "content": "Responda apenas: ok"}]}
    ModelClient(settings).complete(request, started + settings.turn_seconds)
    yield Diagnosis(Level.OK, f"the server answered in {monotonic() - started:.1f} s")


def _whatsapp(shop: Shop) -> Findings:
    settings = shop.settings.whatsapp
    if not settings.configured:
        level = Level.FAULT if settings.half_configured else Level.WARNING
        yield Diagnosis(level, "customers cannot write yet", f"Set {', '.join(settings.missing)}.")
        return
    yield Diagnosis(Level.OK, "the credentials are set")
    if not settings.staff_phones:
        remedy = "Set whatsapp.staff_phones and whatsapp.staff_template."
        yield Diagnosis(Level.WARNING, "staff are alerted only while the page is open", remedy)
    if not settings.stock_template:
        remedy = "Set whatsapp.stock_template to a template that Meta has approved."
        yield Diagnosis(Level.WARNING, "stock alerts can go out only within 24 hours", remedy)


def _meta(shop: Shop) -> Findings:
    if shop.settings.whatsapp.configured:
        from channels.whatsapp.graph import describe_number

        yield Diagnosis(
            Level.OK, f"Meta knows the number: {describe_number(shop.settings.whatsapp)}"
        )


def _subscription(shop: Shop) -> Findings:
    settings = shop.settings.whatsapp
    if not settings.configured:
        return
    if not settings.account_id:
        remedy = "Set whatsapp.account_id. Without a subscription, no webhook comes."
        yield Diagnosis(Level.WARNING, "the app's subscription was not checked", remedy)
        return
    from channels.whatsapp.graph import subscription

    found = subscription(settings)
    if not found.apps or (found.own_app and found.own_app not in found.apps):
        remedy = f"POST {settings.api_url}/{settings.account_id}/subscribed_apps, with the token."
        yield Diagnosis(Level.FAULT, "the app is not subscribed, so no webhook comes", remedy)
    else:
        yield Diagnosis(Level.OK, f"webhooks go to: {', '.join(found.apps.values())}")


def _voice(shop: Shop) -> Findings:
    from channels.voice.speakers import speaker_for
    from channels.voice.transcribers import transcriber_for

    unset = transcriber_for(shop.settings.voice, shop.settings.model) is None
    yield Diagnosis(
        Level.OK, "off: customers are asked to type" if unset else "a transcriber is set"
    )
    if speaker_for(shop.settings.voice, shop.settings.model, shop.folder):
        yield Diagnosis(Level.OK, f"replies are spoken by {shop.settings.voice.replies}")


def _login(shop: Shop) -> Findings:
    from channels.counter.guards import is_loopback
    from channels.counter.passwords import StaffPasswords

    if StaffPasswords(shop.state_dir).configured:
        yield Diagnosis(Level.OK, "set")
    elif is_loopback(shop.settings.serve.host) and not shop.settings.whatsapp.configured:
        yield Diagnosis(Level.OK, "not needed while the page is on loopback and WhatsApp is off")
    else:
        yield Diagnosis(Level.FAULT, "`balcao serve` will not start", "Run `balcao password`.")


class Check(NamedTuple):
    area: str
    run: Callable[[Shop], Findings]
    remedy: str  # for an error that the check raises
    online: bool = False


CHECKS = (
    Check("catalogue", _catalogue, "Mend the export, or [catalog] in balcao.toml."),
    Check("synonyms", _synonyms, "Mend or remove that line."),
    Check("rules", _rules, "Mend that file."),
    Check("wording", _wording, "Mend that entry, or remove it to get the shipped sentence."),
    Check("records", _records, "Make the state folder writable, or restore a backup."),
    Check("model", _model, ""),
    Check(
        "model",
        _model_server,
        "Check BALCAO_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY.",
        online=True,
    ),
    Check("whatsapp", _whatsapp, ""),
    Check(
        "whatsapp",
        _meta,
        "Check WHATSAPP_TOKEN, WHATSAPP_PHONE_ID and WHATSAPP_API_URL.",
        online=True,
    ),
    Check("whatsapp", _subscription, "Check whatsapp.account_id.", online=True),
    Check("voice", _voice, "Mend [voice] in balcao.toml."),
    Check("login", _login, "Run `balcao password`."),
)


def examine(shop: Shop, *, online: bool) -> Iterator[tuple[str, Diagnosis]]:
    """Yield each finding with its area."""
    for check in CHECKS:
        if check.online and not online:
            continue
        try:
            for finding in check.run(shop):
                yield check.area, finding
        except Exception as error:
            yield check.area, Diagnosis(Level.FAULT, explain(error), check.remedy)
