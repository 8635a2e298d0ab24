"""Binds each mention to the rows that it is about, as a reader would."""

from itertools import chain, takewhile

from guardrails.grounding.clauses import Clause
from guardrails.grounding.mentions import Naming, rows_of
from guardrails.grounding.pieces import common
from guardrails.grounding.reading import DraftReading
from guardrails.grounding.shelf import RowSet, narrow, singly, union
from guardrails.grounding.vocabulary import FACTS, RANKS, STATING, TERMS, VERBS, Part
from guardrails.verdict import Fault

_ORDINALS = ("prime", "segun", "terce")
_PLURALS = ("eles", "elas", "sao", "estao", "custam", "saem")
_OWN_FACTS = (Part.MONEY, Part.STOCK_COUNT)
_PICKING = (Part.ORDINAL, *RANKS)


class Binder:
    """Follows the subject through a draft, under its headings and across its pronouns."""

    def __init__(self, reading: DraftReading) -> None:
        self._reading, self._shelf, self._question = reading, reading.shelf, reading.question
        self._headings: list[Naming] = []
        self._products: list[Naming] = []  # the mentions that brought in a product
        self._latest: Naming | None = None  # the last to name anything
        self._denied = False  # until a product is named again
        self.subject = reading.question.things or [reading.question.subject]

    def give_up_subject(self) -> None:
        """After "não achei", what follows is no longer about what was asked for."""
        self.subject, self._headings, self._denied = [self._shelf.everything], [], True

    def bind(self, mention: Naming, following: Clause) -> None:
        earlier = self._reading.mentions
        closes = earlier and earlier[-1].first.listed and mention.is_a_sentence_apart
        while self._headings and (closes or not mention.is_under(self._headings[-1])):
            self._headings.pop()
        mention.heading = self._headings[-1] if self._headings else None
        mention.scope = mention.heading.rows if mention.heading else self._shelf.everything
        mention.heads = bool(following.pieces) and mention.heads_what_follows(following)
        if mention.heads and not mention.find(Part.IT, *TERMS):
            mention.same = False  # "achei estas opções:" is not only of what was asked for
        mention.same = mention.same or self._adds_to_subject(mention, following)
        starts = self._each_of(mention) or self._starting_points(mention)
        mention.described = union(common(mention.terms, rows) or rows for rows in starts)
        mention.branches = [self._describe(mention, rows) for rows in starts]
        if mention.terms and not (mention.same and self._latest):
            self._latest, self._denied = mention, False
            self._products += [] if mention.heads else [mention]
        self._share(mention)
        earlier.append(mention)

    def settle(self, mention: Naming) -> None:
        """Make the mention the subject, once its price and stock have narrowed it."""
        if mention.heads:
            self._headings.append(mention)
        if mention.same or mention.find(*TERMS, Part.OTHER, *_PICKING):
            self.subject = mention.branches

    def _share(self, mention: Naming) -> None:
        """What is said after a list, as in "a verde e a preta, de 30 m", is said of all of it."""
        verb = mention.find(*VERBS)
        plural = verb and mention.before(verb).terms and mention.read("of all", verb)
        trailing = [c.terms for c in mention.clauses[1:] if c.opener == ","]
        said = mention.after(verb).terms if verb and plural else chain(*trailing)
        terms, after = [] if mention.heads else list(said), mention
        for other in reversed(self._reading.mentions):
            listed = after is not mention and after.first.opener == ","
            linked = other.terms and (after.first.joined or after.sibling or listed)
            apart = other.sentence != mention.sentence or other.heads
            told = other.find(*_OWN_FACTS) or other.at(-1).role in FACTS
            if apart or not linked or (told and not plural):
                return
            for term in () if other.after(other.terms[0]).find(*STATING) else terms:
                if plural or not any(map(term.is_replaced_by, other.terms)):
                    self._reading.require(other, term, term.rows, Fault.ATTRIBUTE)
            each_its_own = mention.find(Part.QUANTITY, *_OWN_FACTS * bool(told))
            if mention.find(*FACTS) and not (each_its_own or mention.read("of the last")):
                mention.branches = other.branches + mention.branches
            after = other

    def _adds_to_subject(self, mention: Naming, following: Clause) -> bool:
        """Whether loose qualities, as in "Bivolt." or "Tem maleta", follow a single product."""
        latest, first = self._latest, mention.first
        if not (mention.terms and latest) or mention.find(Part.MONEY):
            return False
        follows = first.sentence != latest.last.sentence or first.at(0).key == "tem"
        one = (latest.singular or latest.find(Part.MONEY)) and not (latest.heads or first.listed)
        loose = one and first.read("loose", acts=following.find(*VERBS))
        return follows and bool(loose) and not (mention.asks or mention.heads or mention.sibling)

    def _each_of(self, mention: Naming) -> list[RowSet]:
        """Return one by one the rows of "os outros são 220 V" or "as curvas são Krona"."""
        first, verb = mention.first, mention.first.find(*VERBS)
        if not (verb and first.read("of each", alone=first is mention.last)) or first.read("whole"):
            return []
        if first.before(verb).find(Part.OTHER):
            spoken = rows_of(self._products) or union(self.subject)
            return singly(narrow(mention.scope & ~spoken, [self._shelf.family(spoken)])) or [0]
        if not (terms := first.before(verb).terms):
            return []
        rows = common(terms, mention.scope)
        return singly(rows if first.find(Part.ALL) else self._asked_but(mention, rows)) or [0]

    def _asked_but(self, mention: Naming, rows: RowSet) -> RowSet:
        """The question's words may pick the rows, except for the claim that repeats them."""
        claimed = {term.rows for term in mention.terms if term.kind != "noun"}
        asked = [t for t in self._question.terms if t.kind == "noun" or t.rows not in claimed]
        return self._question.among(rows, asked)

    def _starting_points(self, mention: Naming) -> list[RowSet]:
        """Return one set of rows, or several when the claim is made of each."""
        scope, products = mention.scope, self._products
        if ordinal := mention.find(Part.ORDINAL):
            place = _ORDINALS.index(ordinal.key[:5])
            if len(products) > max(place, 1):
                return [products[place].rows]
            if not mention.terms or len(products) not in (0, place):
                self._reading.reject(Fault.WORD, ordinal)
        if mention.same:
            return self._referents(mention)
        replaced = {term.kind for term in mention.terms if mention.sibling} - {"word", "size"}
        kept = common((term for term in mention.kept if term.kind not in replaced), scope)
        return [kept & self._variants(mention)]

    def _referents(self, mention: Naming) -> list[RowSet]:
        """Return what a pronoun, an "ambos" or an unspoken subject stands for."""
        scope, products = mention.scope, self._products
        if self._denied and mention.find(*FACTS) and not (mention.terms or mention.heads):
            return [0]  # "não achei, mas tem em estoque"
        count, order = mention.find(Part.QUANTITY), self._question.order
        if count and len(order) > 1 and (mention.terms or not products):  # "2 x R$ 9"
            return [union(rows for n, rows in order if n == count.amount)]
        measured = mention.at(1).role is Part.FIGURE and mention.at(1).kind != "voltage"
        counts = count or measured or mention.find(Part.STOCK_COUNT)
        plural, every = mention.at(0).key in _PLURALS and not counts, mention.find(Part.ALL)
        if products and products[-1].first.listed and not mention.first.listed:
            plural |= bool(mention.terms) and mention.last.closer == "."  # a remark under a list
        verb = mention.first.find(*VERBS, Part.TOTAL)
        name = mention.before(verb).terms if verb else mention.first.terms
        if every and every.amount and ((verb and name) or not products):  # "os dois Bosch têm"
            for meant in (-1, self._question.subject):
                if (rows := common(name, scope & meant)).bit_count() == every.amount:
                    return singly(rows)
        here = [m for m in products if m.sentence == mention.sentence]
        if (plural or every or mention.find(Part.THESE)) and len(products) > 1:
            each = [product.branches[-1] for product in (here if len(here) > 1 else products)]
            return singly(union(each)) if every and every.key.startswith("tod") else each
        if every and mention.heads and not products:
            return [scope]
        if (every or plural) and mention.terms and not products:
            return singly(self._asked_but(mention, scope)) or [0]
        if every:
            return singly(union(self.subject)) or [0]
        return self.subject

    def _variants(self, mention: Naming) -> RowSet:
        """With no name to it, "em preto" or "o de 220 V" is of a product under discussion."""
        shelf, terms, spoken = self._shelf, mention.terms, [m for m in self._products if not m.asks]
        known = union(m.described for m in spoken)
        named = any(term.kind in ("noun", "brand") for term in terms)
        if named or not terms or mention.find(Part.OTHER, *_PICKING):
            return shelf.everything
        if spoken and mention.first.read("variant", priced=mention.find(Part.MONEY)):
            branded = all(any(term.kind == "brand" for term in m.terms) for m in spoken)
            # A choice keeps what the customer has settled, and an offer the size just named.
            chooses = "ou" in (mention.first.opener, mention.last.closer)
            asked = self._question.terms if chooses else [t for t in spoken[-1].terms if t.measures]
            settled = (t for t in asked if t.rows & known and not any(map(t.alike, terms)))
            return common(settled, shelf.family(known, same_brand=branded))
        last = spoken[-1].terms if spoken and spoken[-1].singular and not mention.heading else []
        if last and mention.first.read("elliptic"):  # it keeps what was said before the size
            name = takewhile(lambda term: not term.measures, last)
            return common((t for t in name if t.kind != "colour"), shelf.family(spoken[-1].rows))
        valued = all(term.measures or term.kind in ("colour", "voltage") for term in terms)
        if valued and not (mention.heading or mention.kept):
            offers = spoken or mention.first.read("offers a value")
            asked_for = self._question.subject
            return shelf.family(known | asked_for) if offers else asked_for
        return shelf.everything

    def _describe(self, mention: Naming, rows: RowSet) -> RowSet:
        """The subject's terms choose the rows, and the rest must then hold for them."""
        verbs = mention.first.all(Part.IS, Part.HAVE)[:1] if mention.singular else []
        verb = next((verb for verb in verbs if mention.first.read("describes", verb)), None)
        name = (mention.before(verb) if verb else mention.first).terms
        if name and name[0].kind == "noun" and not mention.same:  # a filter, not a filter's refill
            own = name if verb else mention.terms
            rows = narrow(rows, [common(own, self._shelf.with_noun(name[0].key))])
        for term in mention.terms:
            if verb and term.start > verb.start:
                rows, verb = self._prefer(mention, rows), None
            if not rows & term.rows:
                self._reading.reject(Fault.FIGURE if term.measures else Fault.ATTRIBUTE, term)
            rows = rows & term.rows or rows
        return self._prefer(mention, rows)

    def _prefer(self, mention: Naming, rows: RowSet) -> RowSet:
        """What a mention leaves unsaid is filled from the last one, then from the question."""
        latest = self._latest
        if mention.same or mention.heads:
            return rows
        if mention.sibling and latest:
            return narrow(rows, [self._shelf.family(latest.rows)])
        if latest and mention.find(Part.OTHER):
            paired = latest.at(0).key in ("um", "uma")  # "um é X e o outro é Y"
            rows &= ~latest.rows if latest.rows.bit_count() == 1 else rows
            return narrow(rows, [self._question.subject * paired, ~latest.rows])
        if not mention.terms or mention.find(Part.NAME, Part.OTHER, Part.OPTION_COUNT, *_PICKING):
            return rows
        if latest and (mention.singular or (latest.singular and not latest.find(Part.MONEY))):
            told = {term.kind for term in mention.terms} - {"size"}
            unsaid = (t for t in latest.terms if t.kind == "word" or t.kind not in told)
            rows = narrow(rows, (term.rows for term in unsaid))
        return self._question.prefer(rows)
