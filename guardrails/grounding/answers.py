"""Yes, no and "não consta": what a draft asserts of the question, in words or by letting it stand."""

from catalog.product import Kind
from guardrails.grounding.clauses import DENIALS, LINE_ENDS, Clause, Mode
from guardrails.grounding.facts import values_of
from guardrails.grounding.pieces import Piece, common
from guardrails.grounding.plain import NOD
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import RowSet, narrow, union
from guardrails.grounding.traits import Traits
from guardrails.grounding.vocabulary import FACTS, RANKS, TERMS, TOPICS, Role, vocabulary
from guardrails.verdict import Fault

_COMPLEMENTS = (
    *FACTS, *RANKS, Role.OPTIONS, Role.OPTION_COUNT, Role.THESE, Role.STOCK, Role.SOLD_BY,
    Role.PRICE, Role.ONLY, Role.OTHER, Role.QUANTITY, Role.EQUIVALENT,
)  # fmt: skip
_NEGATABLE = (Role.WORD, Role.FIGURE, Role.MONEY)
_PLAIN_NEGATION = (
    *_NEGATABLE, Role.NOT, Role.IS, Role.COSTS, Role.OF, Role.WITH, Role.ARTICLE, Role.IT,
    Role.LABEL, Role.PRICE,
)  # fmt: skip
_RATINGS, _MAINS = ("voltage", "power", "current"), (110, 127, 220)
_OFFERING = (Role.MONEY, Role.IN_STOCK, Role.STOCK_COUNT, Role.HAVE)


def resolve_pointing(reading: Reading) -> None:
    """Read "nessa cor" and "esse preço" as the customer's own value."""
    for clause in reading.clauses:
        for label in clause.all(Role.LABEL, Role.PRICE):
            pointer = clause.before(label).at(-1)
            if (
                pointer.role is not Role.IT
                or ("ss" not in pointer.key
                and "st" not in pointer.key)
                or clause.mode not in (Mode.STATE, Mode.DENY)
            ):
                continue
            kinds = vocabulary().labels.get(label.key)
            for asked in reading.question.described:
                sized = (
                    asked.role is Role.FIGURE
                    and kinds is not None
                    and (not kinds or Kind.SIZE in kinds)
                )
                if (
                    sized
                    or asked.kind in (kinds or ())
                    or (kinds is None and asked.role is Role.MONEY)
                ):
                    pointer.role, label.role = Role.OF, Role.WORD
                    label.rows, label.kind = asked.rows, "asked"
                    break


def _contradicts(reading: Reading, rows: RowSet, term: Piece) -> bool:
    """Whether every one of the rows states something that excludes the term."""

    def excludes(traits: Traits) -> bool:
        if term.measures:
            return any(map(traits.excludes_measure, term.measures))
        return traits.excludes_word(term.key)

    shelf = reading.shelf
    if term.role is Role.MONEY:
        return not rows & (shelf.priced_at(term.amount) | shelf.unpriced)
    if term.kind == "brand":
        return not rows & term.rows and not rows & ~shelf.where(lambda row: row.stated(Kind.BRAND))
    return rows != 0 and not term.negated and not rows & ~shelf.having(excludes)


def _refuted(reading: Reading) -> list[Piece]:
    """Return what the customer said that the subject's own record contradicts."""
    subject = reading.question.subject
    wrong = (term for term in reading.question.described if not term.rows & subject)
    return [term for term in wrong if _contradicts(reading, subject, term)]


def _yes(reading: Reading, clause: Clause) -> Piece | None:
    """Return the "sim", the "perfeito" or the bare "tem" that answers the question."""
    question, soft = reading.question, clause.find(Role.SOFT_YES)
    opens = soft is clause.at(0) and soft is not None and soft.key != "isso"
    if clause.find(Role.YES) or not (opens or clause.mode is Mode.STATE):
        return clause.find(Role.YES)
    if soft and question.expects_yes_or_no and clause.closer != "?":
        greets_back = soft.key.startswith("tudo") and any(
            p.key.startswith("tudo") for p in question.pieces
        )
        stresses = soft is not clause.at(0) and (
            _refuted(reading) or not question.seeks_confirmation
        )
        if not (greets_back or stresses):
            return soft
    verb = clause.find(Role.HAVE, Role.IS, Role.TOTAL)
    if (
        verb is None
        or clause.mode is not Mode.STATE
        or clause.closer == ":"
        or clause.find(*_COMPLEMENTS)
    ):
        return None
    after, subject = clause.after(verb), clause.before(verb)
    if after.terms or (verb.role is Role.TOTAL and verb.key != "dá"):
        return None
    interrupted = (
        clause.closer in (",", "(", "-", *LINE_ENDS) and subject.terms and not after.pieces
    )
    if verb.role is Role.IS and not interrupted and not question.expects_yes_or_no:
        reading.reject(Fault.ATTRIBUTE, verb, "no row states what follows")
    return None if interrupted and verb.role is Role.IS else verb


def _is_borne_out(reading: Reading, having: bool) -> bool:
    question, shelf = reading.question, reading.shelf
    if not (
        having
        or question.described
        or question.find(
            *TOPICS, *RANKS, Role.NEVER, Role.ONLY, Role.HAVE, Role.IN_STOCK, Role.SOLD_OUT
        )
    ):
        return True
    true_of = shelf.everything
    if question.find(Role.SOLD_OUT) and not having:
        true_of = shelf.sold_out
    elif having or question.find(Role.HAVE, Role.IN_STOCK):
        true_of = shelf.covering(question.wanted) if question.wanted else question.on_offer()
    return all(
        rows & true_of
        for rows in question.confirming(
            having_only=having
            or (
                bool(question.find(Role.HAVE))
                and len(question.all(Role.HAVE, Role.IS, *TOPICS)) == 1
            )
        )
    )


def check_yes(reading: Reading) -> None:
    """A bare "sim" asserts whatever was asked, so the question is checked in its place."""
    question, reason = reading.question, "it asserts the question, which no row bears out"
    for clause in reading.clauses:
        if (yes := _yes(reading, clause)) and not _is_borne_out(
            reading, bool(clause.find(Role.HAVE))
        ):
            reading.reject(Fault.AFFIRMATION, yes, reason)
    if not reading.pieces or not question.expects_yes_or_no or _is_borne_out(reading, False):
        return
    telling = [piece for clause in reading.clauses for piece in clause.pieces]
    for nod in (piece for piece in reading.pieces if piece.key == NOD):
        answers = (
            question.seeks_confirmation
            and not _refuted(reading)
            and all(c.mode is Mode.STATE for c in reading.clauses)
        )
        if answers or not telling or nod.start < telling[0].start:
            reading.reject(Fault.AFFIRMATION, nod, reason)
    if not telling and question.find(Role.PROMISE):
        reading.reject(Fault.PROMISE, reading.pieces[0], "it reads as a yes to the request")


def _denied_rows(reading: Reading, clause: Clause, subject: RowSet) -> RowSet:
    shelf, question = reading.shelf, reading.question
    if said := clause.find(Role.SAID):
        return said.rows
    rows = shelf.everything
    for term in clause.terms:
        loose = term.role is Role.WORD and not term.negated and term.kind != "asked"
        rows &= shelf.meant_by(term.key) if loose else term.rows
    if clause.terms and not any(term.kind == "noun" for term in clause.terms):
        # "De 16 mm não achei" denies that size of what was asked for, and not of every row.
        nouns = [term for term in question.terms if term.kind == "noun"]
        rows = question.prefer(common(nouns[:1], rows))
    if clause.find(Role.OTHER):
        return (rows if clause.terms else shelf.family(subject)) & ~subject
    if clause.terms:
        return rows
    spoken = clause.find(Role.IN_STOCK, Role.STOCK) or any(m.terms for m in reading.mentions)
    return subject if spoken else question.confirming(having_only=True)[0]


def _denies_the_unstated(reading: Reading, clause: Clause) -> bool:
    """Whether this is "não temos em 220 V" of a product whose rows give no voltage."""
    shelf, terms = reading.shelf, clause.terms or reading.question.terms
    rated = [term for term in terms if term.kind in _RATINGS or term.amount in _MAINS]
    named = [term for term in terms if term not in rated] or reading.question.terms
    rows = common(
        (term for term in named if term.kind not in (*_RATINGS, "size")), shelf.everything
    )
    kinds = (Kind(term.kind) if term.kind in _RATINGS else Kind.VOLTAGE for term in rated)
    stating = [
        shelf.where(lambda row: row.stated(kind))
        | shelf.having(lambda row: any(m.value in _MAINS for m in row.measures))
        for kind in kinds
    ]
    return rows != 0 and any(not rows & each for each in stating)


def check_denial(reading: Reading, clause: Clause, subject: RowSet, cue: Piece) -> bool:
    """Check "não achei" and "não temos". Return whether it denies a product."""
    shelf, question = reading.shelf, reading.question
    label = question.find(Role.LABEL)
    if label and cue.role is Role.NOT_FOUND and not clause.find(*TERMS, Role.SAID, Role.OPTIONS):
        if not all(values_of(row, label) for row in shelf.each(subject)):
            return False  # "não consta" answers "qual a voltagem?"
    rows = _denied_rows(reading, clause, subject)
    of_stock = cue.role is Role.LACK or clause.find(Role.IN_STOCK, Role.STOCK)
    if rows and of_stock and not rows & ~shelf.sold_out:
        reading.disclosed |= rows
        return False
    if rows:
        reading.reject(Fault.DENIAL, cue, "a row of this turn matches what is denied")
    elif (
        _denies_the_unstated(reading, clause)
        or (cue.key == "nao tem"
        and question.about_a_feature)
        or (question.find(Role.PROMISE) and not clause.terms and cue.role is Role.LACK)
    ):
        reading.reject(Fault.ATTRIBUTE, cue, "no row states this absence")
    elif not shelf.evidence.searches or not (shelf.complete or clause.find(Role.SAID)):
        reading.reject(Fault.DENIAL, cue, "not every match was seen")
    return True


def check_silence(reading: Reading, clause: Clause, subject: RowSet) -> RowSet:
    """The record must really be silent. Return the rows spoken of."""
    shelf = reading.shelf
    wondered = clause.find(Role.IS, Role.HAVE, *TOPICS)
    terms = [
        term
        for term in (
            clause.before(wondered) if wondered and clause.find(Role.ABOUT) else clause
        ).terms
        if term.rows
    ]
    for one, other in zip(terms, terms[1:], strict=False):
        if (
            one.end + 1 == other.start
            and not one.rows & other.rows
            and not reading.question.said(other)
        ):
            reading.reject(Fault.ATTRIBUTE, other, "it belongs to another row")
    rows = narrow(common(terms, shelf.everything), [subject]) or subject
    for aspect in (
        ()
        if clause.find(*TOPICS, Role.SAID)
        else clause.all(Role.STOCK, Role.IN_STOCK, Role.PRICE, Role.LABEL)
    ):
        if aspect.role is Role.LABEL:
            silent = shelf.where(lambda row: not values_of(row, aspect))  # noqa: B023
        elif aspect.role is Role.PRICE:
            silent = shelf.everything if clause.find(Role.ABOUT) else shelf.unpriced
        else:
            silent = shelf.everything if shelf.evidence.hide_stock_counts else shelf.stock_unknown
            reading.disclosed |= rows & shelf.stock_unknown
        if rows and not rows & silent:
            reading.reject(Fault.DENIAL, aspect, "the record does state this")
    return rows


def _answers_no(reading: Reading) -> bool:
    question, shelf = reading.question, reading.shelf
    rows = question.confirming()[0]
    if question.find(*TOPICS, Role.NEVER):
        return False
    if question.find(Role.SOLD_OUT):
        return bool(rows & shelf.in_stock)
    asks_for_one = question.find(Role.HAVE, Role.IN_STOCK) and not question.about_a_feature
    if asks_for_one and shelf.complete and not rows & ~shelf.sold_out:
        return True
    return bool(_refuted(reading))


def check_contrast(reading: Reading, clause: Clause, subject: RowSet) -> None:
    """Saying "não é 127 V" is a claim too: the row has to state something that excludes it."""
    shelf, cue = reading.shelf, clause.find(Role.NOT, *DENIALS) or clause.at(0)
    before, after = clause.before(cue), clause.after(cue)
    rows = narrow(common(before.terms, shelf.everything), [subject])
    negated = after.all(*_NEGATABLE)
    # In "de mesa, não de parede", the word belongs to another row of the product.
    elliptical = clause.opener and not clause.find(Role.IS, Role.LACK, Role.WITH)
    others = shelf.family(rows) if elliptical else 0
    excluded = (
        _contradicts(reading, rows, term)
        or (term.kind not in ("voltage", "size") and term.rows & others and not term.rows & rows)
        for term in negated
    )
    unplain = (
        before.find(*FACTS)
        or clause.aside(Role.TALK)
        or any(p.role not in _PLAIN_NEGATION for p in after.pieces)
    )
    if unplain or (before.terms and not rows):
        reading.reject(Fault.DENIAL, cue, "no row bears out this negation")
    elif not negated and not _answers_no(reading):
        reading.reject(Fault.DENIAL, cue, "it denies the question, which no row contradicts")
    elif negated and not any(excluded):
        reading.reject(Fault.DENIAL, negated[0], "the row does not state the opposite")


def check_premises(reading: Reading) -> None:
    """A draft that offers another size, colour or brand, or meets a mistaken value, must show it."""
    question, stating = reading.question, [m for m in reading.mentions if not m.asks]
    stated = [term for mention in reading.mentions for term in mention.terms]
    offer = next((found for m in stating if (found := m.find(*_OFFERING))), None)
    if any(term.role is Role.NAME for term in stated) or any(
        c.mode not in (Mode.STATE, Mode.ASK) for c in reading.clauses
    ):
        return
    spoken = (
        union(m.rows for m in reading.mentions if m.terms or not stated or m.find(Role.SOLD_OUT))
        or question.subject
    )
    describes = any(
        m.after(verb).at(0).role is Role.WORD for m in stating for verb in m.all(Role.IS)
    )
    only_asks = (
        not stating
        and any(c.mode is Mode.ASK for c in reading.clauses)
        and not any(p.key.startswith("quant") for p in reading.pieces)
    )
    refuted = _refuted(reading) if question.seeks_confirmation and not only_asks else []
    family = reading.shelf.family(spoken)
    things = [
        words for words, rows in question.things if rows & family or len(question.things) == 1
    ]
    # "E o de 5 kg" is taken for the same product in another size.
    resized = [m.rows for m in stating if m.terms and all(term.measures for term in m.terms)]
    for asked in (word for words in things for word in words if reading.pieces):
        if asked.role is Role.MONEY:
            hidden = asked in refuted and not any(m.find(Role.MONEY) for m in stating)
        else:
            before = question.before(asked).at(-1)
            sized = asked.measures and (
                asked.amount is None or asked.rows or before.role is Role.OF or "/" in asked.key
            )
            specified = (
                sized
                or asked.kind in ("brand", "colour", "voltage")
                or (_contradicts(reading, spoken, asked)
                and not asked.measures)
            )
            specified = specified or (not stated and asked.amount is None)
            shown = any(
                term.alike(asked)
                or (term.negated and term.key == asked.key)
                or (term.kind == "code" and asked.measures)
                for term in stated
            )
            shown = shown or (describes and not asked.measures)
            met = asked.rows & spoken and (
                asked.measures or all(rows & asked.rows for rows in resized)
            )
            hidden = not (met or shown) and (asked in refuted or (offer and specified))
        if hidden:
            reason = f"the row is not {asked.key!r}, as the customer said, and the draft hides it"
            reading.reject(Fault.AFFIRMATION, offer or reading.pieces[0], reason)
