"""Estimates inside the owner's validated ranges.

Inputs are read from the customer's messages and from nowhere else, so no model can supply one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, Decimal
from enum import StrEnum
from math import prod

from guardrails.cues import cue, occurrences, says, starts_with
from guardrails.estimate_inputs import Asking, Shelf, Told, read_job
from guardrails.estimate_rules import EstimateRules, Job, Material
from guardrails.sizing_rules import figure

# Large packs cost less by the litre, so one is taken unless it leaves this much more over.
_SURPLUS_ALLOWED = Decimal("1.25")


class EstimateStatus(StrEnum):
    ESTIMATED = "estimated"
    MISSING_INPUT = "missing_input"
    OUT_OF_RANGE = "out_of_range"
    OTHER_PRODUCT = "other_product"  # the customer named one for which the rule has no rate
    OTHER_TERMS = "other_terms"  # they gave a thickness or a waste that the rule does not assume
    NO_RULE = "no_rule"


@dataclass(frozen=True, slots=True)
class Portion:
    """How much of one material the job takes, and the line that buys it."""

    name: str
    rate: str  # "5 kg/m²"; empty when only the waste is added
    waste: Decimal
    need: str  # "100 kg"
    phrase: str  # names the pack's size when `quantity` counts packs; empty if the shop has none
    quantity: Decimal
    counted_in: str = ""
    sku: str = ""


@dataclass(frozen=True, slots=True)
class Estimate:
    """A validated rule's answer. The texts are phrases that a reply may repeat whole."""

    status: EstimateStatus
    subject: str = ""
    given: tuple[str, ...] = ()  # the inputs as understood: "20 m²", "2 demãos"
    portions: tuple[Portion, ...] = ()
    ask: str = ""
    valid_range: str = ""
    assumes: str = ""
    note: str = ""
    instead_of: str = ""  # the customer's words for the product that the rule lacks


def job_for(rules: EstimateRules, asking: Asking) -> Job | None:
    """Return the validated rule that covers every product asked for. Jobs may share a word."""
    text = "\n".join(asking.messages)
    if says(text, cue("engineering")):
        return None
    jobs = [
        job
        for job in rules.rules
        if says(text, job.words)
        and not says(text, job.unless)
        and all(_covers(job, product) for product in asking.products)
    ]

    def fit(job: Job) -> tuple[bool, int]:
        main = next(iter(job.names.values()))
        return says(text, main), max(len(found[0]) for found in occurrences(text, job.words))

    best = max(jobs, key=fit, default=None)
    return best if best and best.validated else None


def estimate(rules: EstimateRules, asking: Asking, shelf: Shelf) -> Estimate:
    job = job_for(rules, asking)
    if job is None:
        return Estimate(EstimateStatus.NO_RULE)
    told = read_job(job, asking, shelf)
    answer = Estimate(EstimateStatus.ESTIMATED, job.subject, assumes=job.assumes, note=job.note)
    if told.departs:
        return replace(answer, status=EstimateStatus.OTHER_TERMS)
    size = prod((value for value in told.values if value is not None), start=Decimal(1))
    portions: list[Portion] = []
    for name in _asked_for(job, asking):
        portion = _portion(job, name, size, told, asking, portions, shelf)
        if portion is None:
            lacking = told.named.get(name, name)
            return replace(answer, status=EstimateStatus.OTHER_PRODUCT, instead_of=lacking)
        portions.append(portion)
    given: list[str] = []
    for wanted, value in zip(job.inputs, told.values, strict=True):
        if value is None:
            return replace(answer, status=EstimateStatus.MISSING_INPUT, ask=wanted.question)
        if not wanted.holds(value):
            status = EstimateStatus.OUT_OF_RANGE
            return replace(answer, status=status, valid_range=wanted.valid_range)
        given.append(wanted.stated(value))
    return replace(answer, given=tuple(given), portions=tuple(portions))


def _bare(product: str) -> str:
    """ "lata de tinta" asks for paint."""
    words = product.split()
    while words[1:] and says(words[0], cue("holders")):
        del words[0]
    return " ".join(words)


def _covers(job: Job, product: str) -> bool:
    """ "parafuso de telha" is no roof tile, so only the first word counts."""
    known = (word for words in job.names.values() for word in words)
    return starts_with(_bare(product), (*known, *job.words, *cue("material"), *cue("holders")))


def _asked_for(job: Job, asking: Asking) -> list[str]:
    """The main material brings the others with it. "Quanto de rejunte?" asks for grout alone."""
    products = [_bare(product) for product in asking.products]
    names = job.names
    asked = [name for name in names if any(starts_with(said, names[name]) for said in products)]
    return asked if asked and asked[0] != job.materials[0].name else list(names)


def _portion(
    job: Job,
    name: str,
    size: Decimal,
    told: Told,
    asking: Asking,
    earlier: Sequence[Portion],
    shelf: Shelf,
) -> Portion | None:
    """Take the first alternative that the shop has, among the rows that the customer named."""
    text = "\n".join((*told.named.values(), *asking.messages, *(p.phrase for p in earlier)))
    kinds = [m for m in job.materials if m.name == name and (not m.when or says(text, m.when))]
    said = told.named.get(name, "")
    is_pinned = asking.sku and starts_with(asking.messages[0], job.names[name])
    sku = asking.sku if is_pinned and starts_with(asking.messages[0], [said]) else ""
    is_plain = not sku and _is_only(said, _plain_words(job, name))
    # Porcelain tile needs its own mortar: one that the shop lacks is not replaced by the usual.
    kinds = [kind for kind in kinds if kind.when] or kinds
    for material in kinds:
        need = size * material.each * (1 + material.waste / 100)
        for search, quantity, counted_in in _ways_to_buy(material, need):
            phrase = _phrase(search, "" if is_plain else said, sku, shelf)
            if phrase:
                shown = _worked(job, material, need)
                return replace(
                    shown, phrase=phrase, quantity=quantity, counted_in=counted_in, sku=sku
                )
    if not (is_plain and kinds):
        return None
    return _worked(job, kinds[0], size * kinds[0].each * (1 + kinds[0].waste / 100))


def _plain_words(job: Job, name: str) -> list[str]:
    """Words that name no kind. "porcelanato" does, since one alternative searches for it."""
    searches = " ".join(m.search for m in job.materials if m.name == name)
    return [name, *(word for word in job.names[name] if not says(searches, [word]))]


def _is_only(said: str, words: Sequence[str]) -> bool:
    return not said or any(found.span() == (0, len(said)) for found in occurrences(said, words))


def _phrase(search: str, said: str, sku: str, shelf: Shelf) -> str:
    """Return words that find only rows which both the rule and the customer mean."""
    rows = shelf.rows(search)
    if sku or not said:
        return search if (sku in rows if sku else rows) else ""
    meant = rows & shelf.rows(said)
    extra = " ".join(word for word in said.split()[1:] if not says(search, [word]))
    for phrase in (f"{search} {extra}".strip(), f"{said} {search.split()[-1]}") if meant else ():
        if (found := shelf.rows(phrase)) and found <= meant:
            return phrase
    return search if meant and meant == rows else ""


def _ways_to_buy(material: Material, need: Decimal) -> Iterator[tuple[str, Decimal, str]]:
    """Yield a search, a quantity and its counting word, the best pack size first."""
    if not material.packs:
        counted_in = "" if material.unit == "un" else material.unit
        yield material.search, _whole(need / material.step) * material.step, counted_in
        return
    bought = {pack: _whole(need / pack) * pack for pack in material.packs}
    least = min(bought.values())
    for pack in sorted(bought, key=lambda pack: (bought[pack] > least * _SURPLUS_ALLOWED, -pack)):
        yield f"{material.search} {figure(pack)}{material.unit}", _whole(need / pack), ""


def _whole(value: Decimal) -> Decimal:
    return Decimal(int(value.to_integral_value(ROUND_CEILING)))


def _worked(job: Job, material: Material, need: Decimal) -> Portion:
    """The working alone, with nothing to buy yet."""
    need = _whole(need) if material.unit == "un" else need
    per = next(wanted.one for wanted in job.inputs if wanted.default is None)
    each = format(material.each.normalize(), "f").replace(".", ",")
    rate, total = f"{each} {material.unit}/{per}", f"{figure(need)} {material.unit}"
    rate = "" if material.waste and material.each == 1 and material.unit == per else rate
    return Portion(material.name, rate, material.waste, total, "", Decimal(0))
