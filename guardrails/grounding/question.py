"""What the customer asked. It picks the subject and may be echoed, but it proves nothing."""

import re
from decimal import Decimal
from fractions import Fraction

from catalog.lexicon import stem
from guardrails.grounding.clauses import read_clauses
from guardrails.grounding.grammar import Stretch
from guardrails.grounding.pieces import Atom, common, read_pieces
from guardrails.grounding.plain import plain
from guardrails.grounding.shelf import RowSet, ShownRows, brand_of, narrow, union
from guardrails.grounding.traits import states, traits_of
from guardrails.grounding.vocabulary import RANKS, SUBJECTS, VERBS, Part
from units.registry import unit_named

_LONGEST = 2000  # characters
_ROOT = 5  # letters that two forms of a word share: "ilumina" and "iluminação"
_DESCRIBING = (Part.WORD, Part.FIGURE, Part.NAME, Part.MONEY)
# These ask nothing of a row, or have a rule of their own. No other role can be borne out by one.
_NEUTRAL = (
    *VERBS, Part.LABEL, Part.PRICE, Part.STOCK, Part.ARTICLE, Part.OF, Part.WITH, Part.WITHOUT,
    Part.THAT, Part.IT, Part.THESE, Part.OPTIONS, Part.IN_STOCK, Part.SOLD_OUT, Part.QUANTITY,
    Part.SOLD_BY, Part.OFFER, Part.WH, Part.ABOUT, Part.YES, Part.SOFT_YES,
)  # fmt: skip
_BESIDE_HAVING = (*RANKS, Part.EACH, Part.ALL, Part.OTHER, Part.TOTAL, Part.TIMES, Part.UNIT)
_ADVICE = re.compile(
    r"\bqua(l|is)\b.*\b(lev[oa]|uso|usar|serve|indic|recomend|ideal|melhor|compro)"
)
_TAG = re.compile(
    r"(?<!\bso)(?<!\bde) (ne|neh|cert(o|inho)|correto|isso( mesmo)?|verdade|confere)\W*$"
)
_NOMINAL_VOLTS, _REAL_VOLTS = Fraction(110), Fraction(127)
_Thing = tuple[list[Atom], RowSet]  # its words, and the rows that they fit best


class CustomerWords(Stretch):
    def __init__(self, text: str, shelf: ShownRows) -> None:
        seen = plain(text[:_LONGEST])
        self._shelf, self._text, self._cut_short = shelf, seen.text, len(text) > _LONGEST
        self._clauses = read_clauses(read_pieces(seen, shelf))
        self.pieces = [piece for clause in self._clauses for piece in clause.pieces]
        self._meant = shelf.everything  # less the battery of "vem com bateria?"
        for clause in self._clauses:
            for term in clause.terms:
                self._read_loosely(term, clause)
        self.described = self.all(*_DESCRIBING)
        counts = self.all(Part.QUANTITY)
        self.wanted = max((p.amount or Decimal(0) for p in counts), default=Decimal(0))
        self.seeks_advice = bool(_ADVICE.search(self._text) or self.read("wants a fit"))
        starts = [clause.at(0).start for clause in self._clauses if clause.joined]
        starts += [count.start for count in counts]
        self._asked = self._things(self.described, starts)
        self.things = [rows for _, rows in self._asked]
        self.subject = union(self.things) or shelf.everything
        lines = self._things(self.all(*_DESCRIBING, Part.QUANTITY), starts)
        # Each line of an order, with the rows that its words fit best. "A e 2 B" has one A.
        amounts = {count: count.amount for count in counts if count.amount}
        self.order = [(amounts.get(p, Decimal(1)), rows) for (p, *_), rows in lines if counts]

    def _read_loosely(self, term: Atom, clause: Stretch) -> None:
        """Customers use slang, leave out R$ and units, and say 110 for 127 V."""
        shelf = self._shelf
        if not term.measures:
            loose = term.role is Part.WORD and not (term.negated or clause.read("by name", term))
            term.rows = shelf.meant_by(term.key) if loose else term.rows
            if term.kind == "noun" and clause.read("comes with", term):
                self._meant &= ~shelf.with_noun(term.key)
            elif term.kind == "noun" and term is self.terms[0]:  # a holder for hoses is no hose
                term.rows &= ~shelf.related(term.key)
            return
        bare = [measure.in_unit(None) for measure in term.measures]
        if not term.rows and bare[0].value == _NOMINAL_VOLTS:
            bare[0], term.kind = bare[0]._replace(value=_REAL_VOLTS), "voltage"
        if not term.rows and (term.kind == "size" or bare[0].value == _REAL_VOLTS):
            unitless = shelf.having(lambda row: all(m.unit is None for m in row.measures))
            fitting = shelf.having(lambda row: row.has_chain(bare))
            term.rows = fitting if term.kind == "voltage" else fitting & unitless
        if not term.rows and term.measures[0].unit is unit_named("mm"):  # "fio de 6 mm"
            section = bare[0].in_unit(unit_named("mm²"))
            term.rows = shelf.having(lambda row: row.has_measure(section))
        if term.amount is None:
            self._read_as_quantity(term, clause)
            return
        near = any(p / 2 < term.amount < p * 2 for p in shelf.prices(shelf.everything))
        counted, word = self.find(Part.QUANTITY), clause.after(term).at(0)
        own = shelf.putting(term.amount, word.key) if term.amount < 10 else term.rows & word.rows
        role = clause.read("asked number", term, near=near, counted=counted, apart=not own)
        term.role = Part[role] if role else term.role

    def _read_as_quantity(self, term: Atom, clause: Stretch) -> None:
        """With tubes of 6 m, "18 m de tubo" asks for three."""
        shelf, asked = self._shelf, term.measures[0]
        rows = narrow(shelf.everything, (other.rows for other in clause.after(term).terms))
        if asked.unit and not rows & term.rows and clause.read("asks by measure", term):
            sizes = {traits_of(row).size_in(asked.unit) for row in shelf.each(rows)}
            by_measure = not rows & ~shelf.counted_by(asked.unit.symbol)
            count = asked.value / (by_measure or (len(sizes) == 1 and sizes.pop()) or -1)
            if count > 0 and count.denominator == 1:
                term.role, term.kind, term.amount = Part.QUANTITY, "lot", Decimal(int(count))

    def _things(self, pieces: list[Atom], starts: list[int]) -> list[_Thing]:
        """Split at `starts` and at another product. What is said first outranks a later premise."""
        parts: list[list[Atom]] = []
        for piece in pieces:
            piece.rows |= self._shelf.priced_at(piece.amount) if piece.role is Part.MONEY else 0
            last = parts[-1] if parts else []
            fit = narrow(-1, (term.rows for term in Stretch(last).terms))
            another = piece.rows and not piece.rows & fit and self.read("another", piece)
            if (
                another
                or not last
                or any(last[-1].start < start <= piece.start for start in starts)
            ):
                parts.append([])
            parts[-1].append(piece)
        named = [piece.rows for piece in pieces if piece.kind == "noun"][:1]
        fitting = ([p.rows for p in part if p.role is not Part.QUANTITY] for part in parts)
        return [
            (part, narrow(self._shelf.everything, [self._meant, *rows, *named]))
            for part, rows in zip(parts, fitting, strict=True)
            if any(rows) or part[0].role is Part.QUANTITY or len(parts) == 1
        ]

    def prefer(self, rows: RowSet) -> RowSet:
        return narrow(rows, (term.rows for term in self.described))

    def among(self, rows: RowSet, terms: list[Atom] | None = None) -> RowSet:
        """Narrow by the question, as long as there is something left to compare."""
        for term in self.terms if terms is None else terms:
            rows = rows & term.rows if (rows & term.rows).bit_count() > 1 else rows
        return rows

    def words_for(self, rows: RowSet) -> list[Atom]:
        """Return what was said of these rows' product, where several were asked for."""
        family, alone = self._shelf.family(rows), len(self._asked) == 1
        return [word for words, fit in self._asked if alone or fit & family for word in words]

    def contradicts(self, rows: RowSet, term: Atom) -> bool:
        """Whether every one of the rows states something that excludes the term."""
        shelf = self._shelf
        if term.role is Part.MONEY:
            excluding = ~(shelf.priced_at(term.amount) | shelf.unpriced)
        elif term.kind == "brand":
            excluding = shelf.where(brand_of) & ~term.rows
        elif term.measures:
            excluding = shelf.having(lambda row: any(map(row.excludes_measure, term.measures)))
        else:
            excluding = shelf.having(lambda row: row.excludes_word(term.key))
        return rows != 0 and not term.negated and not rows & ~excluding

    def refuted(self) -> list[Atom]:
        """Return what the customer said that the subject's own record contradicts."""
        wrong = (term for term in self.described if not term.rows & self.subject)
        return [term for term in wrong if self.contradicts(self.subject, term)]

    def counts(self, amount: Decimal | None) -> bool:
        return any(piece.amount == amount for piece in self.all(Part.FIGURE, Part.QUANTITY))

    def said(self, piece: Atom) -> bool:
        if piece.role is Part.MONEY:
            return any(term.amount == piece.amount for term in self.described)
        queries = (plain(rows.query).text for rows in self._shelf.evidence.searches)
        if not piece.measures:
            words = re.findall(r"[a-z\d]+", " ".join([self._text, *queries]))
            roots = {stem(word)[:_ROOT] for word in [*words, *(term.key for term in self.terms)]}
            return stem(piece.key)[:_ROOT] in roots
        if any(term.amount == piece.measures[0].value for term in self.all(Part.MONEY)):
            return True  # their "de 1,20" was a size
        mine = [measure for asked in self.pieces for measure in asked.measures]
        return all(any(states(m, said) or states(said, m) for m in mine) for said in piece.measures)

    @property
    def seeks_confirmation(self) -> bool:
        """Whether the customer states something of a product, with "né" or with no mark at all."""
        priced = self.find(Part.MONEY) and not self.find(Part.HAVE)
        return bool(_TAG.search(self._text) or priced or self.read("states"))

    @property
    def expects_yes_or_no(self) -> bool:
        if self.seeks_confirmation or self.find(Part.WH):
            return self.seeks_confirmation
        asks = "?" in self._text or self.find(Part.PERFORMS, Part.PROMISE, Part.HAVE)
        return bool(asks) and not self.read("requests")

    @property
    def about_a_feature(self) -> bool:
        """Whether "tem" asks what a product has ("a serra tem disco?"), and not the shop."""
        have = self.find(Part.HAVE)
        if have is None or not self.after(have).find(*_DESCRIBING, *SUBJECTS):
            return False
        return any(piece.role is Part.IT or piece.rows for piece in self.before(have).pieces)

    def confirming(self, having_only: bool = False) -> list[RowSet]:
        """For each thing asked about, the rows that bear out all that was said of it."""
        clauses, start = self._clauses, 0
        if having_only and (have := self.find(Part.HAVE)):
            # "Temos" answers only the sentence that asked for it, without the story before.
            asked = {clause.sentence for clause in clauses if clause.find(Part.HAVE)}
            chosen = [clause for clause in clauses if clause.sentence in asked]
            clauses = chosen if any(clause.terms for clause in chosen) else clauses
            follows = any(clause.after(have).terms for clause in chosen)
            start = have.start if follows and not self.about_a_feature else 0
        things = [0 if self._cut_short else self._shelf.everything]
        for clause in clauses:
            doubt = clause.read("unprovable")
            idle = _NEUTRAL + _BESIDE_HAVING * having_only  # "tem 10 peças? qual o mais barato?"
            idle += (Part.ALL,) * (doubt == "of each")
            pieces = [p for p in clause.pieces if p.start >= start and p.role not in idle]
            if clause.joined and pieces and not things[-1] & pieces[0].rows and having_only:
                named = pieces[0].kind == "noun"
                things.append(self._shelf.everything if named else self._shelf.family(things[-1]))
            rows, verb = common(pieces, things[-1]), clause.find(Part.IS)
            each = verb and self._shelf.complete and common(clause.before(verb).terms, things[-1])
            things[-1] = rows if not doubt or (doubt == "of each" and rows == each) else 0
        return things

    def on_offer(self) -> RowSet:
        """The rows that "temos" is true of. With no stock tracked, it only says what is sold."""
        shelf = self._shelf
        untracked = shelf.stock_unknown == shelf.everything
        asked = self.find(Part.IN_STOCK, Part.STOCK, Part.QUANTITY)
        return shelf.everything if untracked and not asked else shelf.in_stock
