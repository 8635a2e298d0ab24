"""Claims about a set of rows: the cheapest of them, how many there are, that there is no other."""

from fractions import Fraction

from catalog.product import Product
from guardrails.grounding.clauses import Clause, Mode, Run
from guardrails.grounding.facts import values_of
from guardrails.grounding.mentions import Mention
from guardrails.grounding.pieces import Piece, common
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import RowSet, narrow, union
from guardrails.grounding.traits import dimension_of
from guardrails.grounding.vocabulary import RANKS, TERMS, VERBS, Role
from guardrails.verdict import Fault
from units.registry import Dimension

# What "mais leve" and its like compare. "Maior" and "menor" take any measure.
_COMPARED = {
    ("potente", "frac"): (Dimension.POWER, Dimension.CV, Dimension.HP),
    ("leve", "pesad"): (Dimension.MASS,),
    ("fin", "gross", "curt", "comprid", "long", "larg", "estreit"): (
        None,
        Dimension.LENGTH,
        Dimension.INCH,
        Dimension.AREA,
    ),
}
_FIGURES = (Role.MONEY, Role.STOCK_COUNT, Role.OPTION_COUNT, Role.UNIT, Role.SOLD_BY, Role.THAT)
_TELLING = ("consta", "diz", "informa", "traz", "sei")
_UNSEEN = "only some of the matches were seen"


def _scores(product: Product, cue: Piece) -> dict[object, Fraction]:
    """Return the row's figures that the cue compares, keyed so that like meets like."""
    if cue.role in (Role.CHEAPEST, Role.DEAREST):
        return {"price": Fraction(product.listed_price)} if product.listed_price else {}
    adjective = cue.key.split()[-1]
    compared = next((d for words, d in _COMPARED.items() if adjective.startswith(words)), None)
    measures = [found.measure for found in product.attributes if found.measure]
    kinds = [dimension_of(measure) for measure in measures]
    return {
        (kind, kinds[:at].count(kind)): measure.amount
        for at, (kind, measure) in enumerate(zip(kinds, measures, strict=True))
        if not compared or kind in compared
    }


def _leaders(reading: Reading, rivals: RowSet, cue: Piece) -> RowSet:
    """Return the rows that none of the rivals beats, and that beat one of them."""
    shelf, best = reading.shelf, min if cue.role in (Role.CHEAPEST, Role.SMALLEST) else max
    scores = [_scores(rival, cue) for rival in shelf.each(rivals)]

    def leads(product: Product) -> bool:
        for key, mine in _scores(product, cue).items():
            theirs = [score[key] for score in scores if key in score]
            if any(other != mine for other in theirs):
                return best(mine, *theirs) == mine
        return len(shelf.products) == 1

    return shelf.where(leads) & ~(shelf.unpriced if cue.role in RANKS[:2] else 0)


def _asked_among(reading: Reading, rows: RowSet) -> RowSet:
    """Narrow by the question, as long as there is something left to compare."""
    for term in reading.question.terms:
        rows = rows & term.rows if (rows & term.rows).bit_count() > 1 else rows
    return rows


def check_rank(reading: Reading, mention: Mention, following: Clause | None) -> None:
    shelf = reading.shelf
    for cue in mention.all(*RANKS):
        clause = mention.clause_of(cue)
        earlier = [m for m in reading.mentions[:-1] if m.terms and not m.heads]
        superlative = any(p.role is Role.ARTICLE for p in clause.before(cue).pieces[-2:])
        if following and following.opener.endswith("que") and clause is mention.last:
            rivals = common(following.terms, shelf.everything)
        elif earlier and not superlative and not earlier[-1].rows & mention.rows:
            rivals = earlier[-1].rows  # "e a Einhell, um pouco mais cara"
        else:
            verb = clause.after(cue).find(Role.IS, Role.COSTS)
            named = clause.before(verb) if verb and not clause.before(cue).find(*VERBS) else Run()
            rivals = common(
                [*mention.kept, *named.terms],
                mention.heading.rows if mention.heading else shelf.everything,
            )
            these = earlier[-1].described if earlier and clause.find(Role.THESE) else 0
            rivals = _asked_among(reading, narrow(rivals, [these if these.bit_count() > 1 else 0]))
            rivals &= shelf.in_stock if clause.find(Role.IN_STOCK) else -1
            if not shelf.complete:
                ends = [
                    r.lowest if cue.role is Role.CHEAPEST else r.highest
                    for r in shelf.evidence.searches
                ]
                known = union(shelf.priced_at(end) for end in ends if end and cue.role in RANKS[:2])
                reading.require(mention, cue, known, Fault.COMPARISON, _UNSEEN)
                continue
        reading.require(
            mention, cue, _leaders(reading, rivals, cue), Fault.COMPARISON, "another row beats it"
        )


def check_counts(reading: Reading, mention: Mention) -> None:
    shelf = reading.shelf
    for group in mention.all(Role.ALL):
        if (
            group.amount
            and not mention.heads
            and group.amount not in (len(mention.branches), mention.rows.bit_count())
        ):
            reading.reject(Fault.COMPLETENESS, group, "not the number of rows spoken of")
        if mention.heads and not mention.find(Role.IN_STOCK) and not shelf.complete:
            reading.reject(Fault.COMPLETENESS, group, _UNSEEN)
    for count in mention.all(Role.OPTION_COUNT):
        label = mention.after(count).at(0)
        sets = [
            mention.described,
            reading.question.prefer(mention.described),
            _asked_among(reading, mention.described),
        ]
        if mention.find(Role.IN_STOCK, Role.HAVE):
            sets = [rows & shelf.in_stock for rows in sets] + (
                [] if mention.find(Role.IN_STOCK) else sets
            )
        counts = {rows.bit_count() for rows in sets}
        if label.role is Role.LABEL and any(values_of(row, label) for row in shelf.products):
            counts = {len({values_of(row, label) for row in shelf.each(rows)}) for rows in sets}
        if not shelf.complete:
            whole = mention.described == shelf.everything and label.role is not Role.LABEL
            counts = {rows.total for rows in shelf.evidence.searches if whole}
        if count.amount not in counts:
            reading.reject(Fault.COMPLETENESS, count, "not the number of rows that match")


def _is_harmless(clause: Clause, only: Piece) -> bool:
    """Whether "só" limits a figure ("só 3 em estoque") or what is known ("só tenho a potência")."""
    after = [
        p
        for p in clause.after(only).pieces
        if p.role not in (*VERBS, Role.OF, Role.STOCK, Role.ARTICLE)
    ]
    limited = after[0].role if after else clause.before(only).at(-1).role
    if limited in _FIGURES or (not after and clause.before(only).at(-1).key in _TELLING):
        return True
    knows = clause.aside(Role.RECORD) or (limited in (Role.LABEL, Role.PRICE) and after)
    return bool(knows) and not clause.terms and not only.key.startswith("unic")


def _check_only(reading: Reading, mention: Mention, only: Piece) -> None:
    """Every row of the product that fits what is taken as given has to be among those named."""
    shelf, clause = reading.shelf, mention.clause_of(only)
    sentence = reading.sentence(clause.sentence)
    given, stated = mention.before(only).terms, sentence.after(only).terms
    if only.key.startswith("unic") and (verb := clause.after(only).find(Role.IS)):
        given, stated = mention.before(verb).terms, sentence.after(verb).terms
    elif only.key.startswith("unic") and clause.before(only).find(Role.IS):
        fronted = clause.at(0).role is Role.OF  # "em cinza é a única"
        given, stated = (given + stated, []) if fronted else (stated, given)
    elif only.key.startswith("unic") and clause.after(only).terms and clause.closer == ",":
        given, stated = clause.terms, [term for term in stated if term not in clause.terms]
    elif not stated:
        given, stated = given[:-1], given[-1:]  # "tem em 3,6 L somente"
    spoken = [
        m
        for m in reading.mentions
        if not m.heads and (m.heading is mention or set(m.terms) & set(stated))
    ]
    named = union(m.rows for m in spoken) or mention.rows
    asked = [
        t.rows
        for t in reading.question.terms
        if t.kind == "noun" or not any(t.kind == s.kind or t.rows == s.rows for s in stated)
    ]
    scope = mention.heading.rows if mention.heading else shelf.everything
    rows = common(given, mention.rows if mention.before(only).find(Role.IT) else scope)
    of_a_kind = given or all(term.kind != "noun" for term in stated)
    rows = narrow(rows, [shelf.family(named) if of_a_kind else 0, *asked])
    catalogued = clause.find(Role.FOUND, Role.IS) or any(p.key == "existe" for p in clause.pieces)
    if sentence.find(Role.IN_STOCK, Role.STOCK) or not catalogued:
        rows &= ~shelf.sold_out
    if rows & ~named or not shelf.complete:
        reading.reject(Fault.COMPLETENESS, only, "other rows match too")


def check_extents(reading: Reading) -> None:
    shelf, question, mentions = reading.shelf, reading.question, reading.mentions
    for mention in mentions:
        for only in mention.all(Role.ONLY):
            if not _is_harmless(mention.clause_of(only), only):
                _check_only(reading, mention, only)
        other = mention.find(Role.OTHER)
        if other and not mention.asks and mention.clause_of(other).find(Role.HAVE, Role.IS):
            unnamed = not mention.heads and not mention.after(other).find(*TERMS, Role.MONEY)
            branded = any(term.kind == "brand" for term in mention.terms)
            if unnamed or (
                branded and mention.described.bit_count() < 2 and other.key.endswith("s")
            ):
                reading.reject(Fault.COMPLETENESS, other, "name the other rows")
    named = [m for m in mentions if m.terms and not m.first.in_question and not m.heads]
    named[1:] = [m for m in named[1:] if not m.same]
    if not named or any(clause.mode is Mode.SILENT for clause in reading.clauses):
        return
    # To "qual o mais barato?" or "qual eu levo?", naming a product is the answer.
    cue = question.find(*RANKS)
    if cue and len(named) == 1 and not any(piece.role in RANKS for piece in reading.pieces):
        leaders = _leaders(reading, _asked_among(reading, shelf.everything), cue)
        reading.require(
            named[0], named[0].terms[0], leaders, Fault.COMPARISON, "another row beats it"
        )
    elif question.seeks_advice and not cue and union(m.rows for m in named) != shelf.everything:
        reading.reject(Fault.ATTRIBUTE, named[0].terms[0], "no rule of this turn advises it")
