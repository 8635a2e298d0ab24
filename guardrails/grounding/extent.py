"""Claims about a set of rows: the cheapest of them, how many there are, that there is no other."""

from fractions import Fraction
from typing import NamedTuple

from catalog.product import Product
from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.mentions import Naming, rows_of
from guardrails.grounding.pieces import SIZES, Atom, common
from guardrails.grounding.reading import DraftReading
from guardrails.grounding.shelf import RowSet, narrow, singly, union, values_of
from guardrails.grounding.traits import dimension_of, traits_of
from guardrails.grounding.vocabulary import FACTS, RANKS, TERMS, VERBS, Part
from guardrails.verdict import Fault
from units.registry import Dimension

_MEASURES = ("medida", "dimensoes")
_BY_PRICE = (Part.CHEAPEST, Part.DEAREST)
# What "mais leve" and its like compare. "Maior" and "menor" take any measure.
_POWERS = (Dimension.POWER, Dimension.CV, Dimension.HP)
_COMPARED = {"pot": _POWERS, "fra": _POWERS, "lev": (Dimension.MASS,), "pes": (Dimension.MASS,)}
# From a row's shortest side to its longest: "mais fino", "mais largo", "mais comprido".
_SIDES = {"fin": 0, "gro": 0, "esp": 0, "lar": -2, "est": -2, "cur": -1, "com": -1, "lon": -1}


class _Score(NamedTuple):
    amount: Fraction
    written: Fraction  # compared where one row gives no unit: "engate 60" is above "40 cm"
    dimension: Dimension | None = None

    def beside(self, other: "_Score") -> tuple[Fraction, Fraction]:
        is_bare = (self.dimension is None) != (other.dimension is None)
        return (self.written, other.written) if is_bare else (self.amount, other.amount)


def _scores(product: Product, cue: Atom) -> dict[object, _Score]:
    """Return the row's figures that the cue compares, keyed so that like meets like."""
    if cue.role in _BY_PRICE:
        price = Fraction(product.listed_price or 0)
        return {"price": _Score(price, price)} if price else {}
    adjective = cue.key.split()[-1][:3]
    measures = [found.measure for found in product.attributes if found.measure]
    measures = measures or list(dict.fromkeys(traits_of(product).measures))  # a boot's N42
    if adjective in _SIDES:
        stated = [m for m in traits_of(product).measures if dimension_of(m) in SIZES[1:]]
        sides = {m.amount: m for m in stated or measures if dimension_of(m) in SIZES}
        measures = [sides[size] for size in sorted(sides)[_SIDES[adjective] :][:1]]
    kinds = [dimension_of(measure) or Dimension.LENGTH for measure in measures]
    wanted = _COMPARED.get(adjective) or {*kinds} - {Dimension.VOLTAGE}
    return {
        (kind, kinds[:at].count(kind)): _Score(measure.amount, measure.value, dimension_of(measure))
        for at, (kind, measure) in enumerate(zip(kinds, measures, strict=True))
        if kind in wanted
    }


def _leaders(reading: DraftReading, rivals: RowSet, cue: Atom) -> RowSet:
    """Return the rows that none of the rivals beats, and that beat one of them."""
    shelf, best = reading.shelf, min if cue.role in (Part.CHEAPEST, Part.SMALLEST) else max
    scores = [_scores(rival, cue) for rival in shelf.each(rivals)]

    def leads(product: Product) -> bool:
        own = _scores(product, cue)
        akin = (_scores(row, cue) for row in shelf.each(rivals) if row.noun == product.noun)
        pairs = [own[key].beside(theirs[key]) for theirs in scores for key in own if key in theirs]
        wins = [best(pair) == pair[0] for pair in pairs if pair[0] != pair[1]]
        if cue.role not in _BY_PRICE and any(own.keys().isdisjoint(theirs) for theirs in akin):
            return False
        return bool(wins) and all(wins)

    return shelf.where(leads) & ~(shelf.unpriced if cue.role in _BY_PRICE else 0)


def _best_of(reading: DraftReading, rows: RowSet, cue: Atom) -> RowSet:
    """Return the best of all that match, which the rows at hand may be only some of."""
    shelf = reading.shelf
    if shelf.complete:
        rivals = reading.question.among(rows)
        return _leaders(reading, rivals, cue) & shelf.family(rivals)
    ends = (r.lowest if cue.role is Part.CHEAPEST else r.highest for r in shelf.evidence.searches)
    return union(shelf.priced_at(end) for end in ends if end and cue.role in _BY_PRICE)


def check_ranks(reading: DraftReading, mention: Naming, following: Clause) -> None:
    earlier = [m.described for m in reading.mentions[:-1] if m.terms][-1:]
    for cue in mention.all(*RANKS):
        clause = mention.clause_of(cue)
        if following.opener.endswith("que") and clause is mention.last:
            leaders = _leaders(reading, common(following.terms, reading.shelf.everything), cue)
        else:
            these = (rows for rows in earlier if clause.find(Part.THESE) and rows.bit_count() > 1)
            rows = narrow(common(mention.kept, mention.scope), these)
            stocked = clause.find(Part.IN_STOCK) or mention.before(cue).find(Part.IN_STOCK)
            rows &= reading.shelf.in_stock if stocked else rows
            leaders = _best_of(reading, rows, cue)
        counted = reading.sentence(clause.sentence).find(Part.QUANTITY)  # lots are not compared
        reading.require(mention, cue, 0 if counted else leaders, Fault.COMPARISON)


def check_counts(reading: DraftReading, mention: Naming) -> None:
    shelf, question = reading.shelf, reading.question
    for group in mention.all(Part.ALL):
        sizes = (None, len(mention.branches), mention.rows.bit_count())
        if not (shelf.complete if mention.heads else group.amount in sizes):
            reading.reject(Fault.COMPLETENESS, group)
    for count in mention.all(Part.OPTION_COUNT):
        label = mention.after(count).at(0)
        clause = mention.clause_of(count)
        rows = mention.rows if clause.find(Part.MONEY) else mention.described  # "R$ 9 nas 2 cores"
        if clause.closer == "," and mention.last.closer == "e":  # "dois tamanhos, 1 L e 3,6 L"
            rows = common(clause.terms, mention.scope)
        sets = [rows, question.prefer(rows), question.among(rows)]
        stocked = [each & shelf.in_stock for each in sets if mention.find(Part.IN_STOCK, Part.HAVE)]
        sets = stocked if mention.find(Part.IN_STOCK) else sets + stocked
        counts = {each.bit_count() for each in sets}
        if label.role is Part.LABEL and any(values_of(row, label.key) for row in shelf.products):
            counts = {len(shelf.values(each, label.key)) for each in sets}
        if not shelf.complete:
            whole = rows == shelf.everything and label.role is not Part.LABEL
            counts = {search.total for search in shelf.evidence.searches if whole}
        if count.amount not in counts:
            reading.reject(Fault.COMPLETENESS, count)


def _sides(reading: DraftReading, mention: Naming, only: Atom) -> tuple[list[Atom], list[Atom]]:
    """Return what "só" takes as given, and what it limits that to."""
    clause = mention.clause_of(only)
    sentence = reading.sentence(clause.sentence)
    given, stated = mention.before(only).terms, sentence.after(only).terms
    if only.key.startswith("unic") and (verb := clause.find(Part.IS)):
        if verb.start < only.start:  # "cinza é a única cor"
            return stated, given
        return clause.before(verb).terms, sentence.after(verb).terms  # "a única de 50 é a Krona"
    return (given, stated) if stated else (given[:-1], given[-1:])  # "tem em 3,6 L somente"


def _check_only(reading: DraftReading, mention: Naming, only: Atom) -> None:
    """Every row of the product that fits what is taken as given has to be among those named."""
    shelf, question, clause = reading.shelf, reading.question, mention.clause_of(only)
    given, stated = _sides(reading, mention, only)
    spoken = (m for m in reading.mentions if m.heading is mention or set(m.terms) & set(stated))
    named = rows_of(m for m in spoken if not m.heads) or mention.rows
    kinds = {term.kind for term in stated} - {"noun"}
    twins = {(term.rows, bool(term.measures)) for term in stated}
    free = (t for t in question.terms if t.negated or (t.rows, bool(t.measures)) not in twins)
    asked = (term.rows for term in free if term.kind not in kinds and term.rows & named)
    narrowed = only.role in VERBS or any(term.kind != "brand" for term in given)
    of_a_kind = narrowed or all(term.kind != "noun" for term in stated)
    rows = narrow(common(given, mention.scope), [shelf.family(named) * of_a_kind, *asked])
    catalogued = clause.find(Part.FOUND, Part.IS) or any(p.key == "existe" for p in clause.pieces)
    stocked = reading.sentence(clause.sentence).find(Part.IN_STOCK, Part.STOCK) or not catalogued
    if clause.find(Part.SOLD_OUT) or question.read("which") == "sold out":  # "só a preta acabou"
        rows &= ~shelf.in_stock
    elif stocked:
        rows &= ~shelf.sold_out
    if rows & ~named or not shelf.complete:
        reading.reject(Fault.COMPLETENESS, only)


def _check_likeness(reading: DraftReading, mention: Naming, cue: Atom) -> None:
    """Hold "o mesmo preço" and "diferem na cor" to all the rows that the draft names."""
    shelf, differ = reading.shelf, cue.role is Part.DIFFERS
    labels = (mention if differ else mention.clause_of(cue)).all(Part.LABEL)
    rows = rows_of(m for m in reading.items if differ or m.sentence <= mention.sentence)
    rows |= reading.question.subject * (rows.bit_count() < 2)
    keys = ("tamanho" if label.key.startswith(_MEASURES) else label.key for label in labels)
    aspects = [shelf.values(rows, key) for key in keys]
    if mention.find(Part.PRICE) or not aspects:
        aspects.append({tuple(map(str, shelf.prices(row))) for row in singly(rows)})
    holds = all((len(values) > 1) is differ and all(values) for values in aspects)
    if not (holds and rows.bit_count() > 1 and shelf.complete):
        reading.reject(Fault.COMPARISON, cue)


def _check_list(reading: DraftReading, title: Clause) -> None:
    """A list under "as opções são:" may leave out only what is sold out."""
    shelf, verb = reading.shelf, title.find(Part.IS)
    named = rows_of(reading.items)
    given = (verb and title.before(verb).terms) or title.terms * (title.closer == ":")
    rows = reading.question.among(common(given, shelf.family(named)))
    if rows & ~shelf.sold_out & ~named or not shelf.complete:
        reading.reject(Fault.COMPLETENESS, title.at(0))


def check_extents(reading: DraftReading) -> None:
    for clause in reading.clauses:
        if clause.find(Part.IS, Part.ALL, Part.THAT) and clause.read("whole"):
            _check_list(reading, clause)
    for mention in reading.mentions:
        for cue in mention.all(Part.SAME, Part.DIFFERS):
            _check_likeness(reading, mention, cue)
        for only in mention.all(Part.ONLY, Part.HAVE, Part.FOUND):
            if mention.clause_of(only).read("excludes", only):
                _check_only(reading, mention, only)
        other = None if mention.asks else mention.find(Part.OTHER)
        if other and mention.clause_of(other).find(*VERBS):  # "temos outras cores"
            named = mention.heads or mention.after(other).find(*TERMS, *FACTS)
            if not named or (other.key.endswith("s") and mention.described.bit_count() < 2):
                reading.reject(Fault.COMPLETENESS, other)


def check_pick(reading: DraftReading) -> None:
    """To "qual o mais barato?" or "qual eu levo?", naming a product is the answer."""
    question, everything = reading.question, reading.shelf.everything
    named = [m for m in reading.items if "asking" not in m.first.context]
    if not named or any(clause.mode is Mode.SILENT for clause in reading.clauses):
        return
    first, cue = named[0], question.find(*RANKS)
    alone = all(mention.same for mention in named[1:])
    if cue and alone and not any(piece.role in (*RANKS, Part.SAME) for piece in reading.pieces):
        reading.require(first, first.terms[0], _best_of(reading, everything, cue), Fault.COMPARISON)
    elif sought := question.read("which"):
        rows = reading.shelf.in_stock if sought == "in stock" else reading.shelf.sold_out
        for mention in (m for m in named if not m.find(Part.IN_STOCK, Part.STOCK_COUNT)):
            reading.require(mention, mention.terms[0], rows | reading.disclosed, Fault.STOCK)
            reading.disclosed |= mention.rows & rows & reading.shelf.sold_out
    elif question.seeks_advice and not cue and rows_of(named) != everything:
        reading.reject(Fault.ATTRIBUTE, first.terms[0])
