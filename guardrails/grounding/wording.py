"""The closed world itself: every word and figure of a clause has to be accounted for."""

from decimal import Decimal

from catalog.lexicon import KNOWN_STEMS, stem
from guardrails.grounding.clauses import DENIALS, NOTHING, Clause, Mode, Run
from guardrails.grounding.pieces import Piece
from guardrails.grounding.reading import Reading
from guardrails.grounding.vocabulary import FACTS, RANKS, TERMS, TOPICS, UNITS, VERBS, Role
from guardrails.verdict import Fault

_OPENING = (Role.ABOUT, Role.WH, Role.SILENT, *DENIALS)
_STRESSING = ("mesmo", "mesma", "certinho")
_SUITING = ("serve", "atende", "resolve", "agrada", "agradou", "combina", "pode ser")
_SIZE_LEADS = ("de", "do", "da", "em", "com", "o", "a", "c")
_BUYING = (
    "levando",
    "pegando",
    "comprando",
    "fechando",
    "multiplicando por",
    "se forem",
    "se levar",
    "se voce levar",
)
_GROUP_LEADS = ("dos", "das", "desses", "dessas", "destes", "destas", "entre os", "entre as")


def _opener(clause: Clause, piece: Piece) -> Piece | None:
    """Return the "se", "qual" or "não diz" that leaves a piece open. A "que" closes it again."""
    cues = clause.before(piece).all(*_OPENING, Role.THAT)
    return cues[-1] if cues and cues[-1].role is not Role.THAT else None


def _is_open(reading: Reading, clause: Clause, term: Piece) -> bool:
    """The customer's words may be repeated to ask, to deny, or to say that the record is silent."""
    cue, before, said = (
        _opener(clause, term),
        clause.before(term).at(-1),
        reading.question.said(term),
    )
    if clause.mode in (Mode.DENY, Mode.CONTRAST):
        return said or term.kind == "asked"
    if clause.mode is Mode.SILENT:
        about = clause.inquiring or (cue is not None and cue.role in (Role.ABOUT, Role.WH))
        if not about and before.role in TERMS and before.rows:
            return False  # "a garantia do Arno silencioso"
        return said or (not term.rows and stem(term.key) in KNOWN_STEMS and bool(cue or about))
    if clause.mode is Mode.STATE or clause.find(Role.MONEY):
        return False
    theirs = any(p.end + 1 == term.start and p.key in ("seu", "sua") for p in clause.asides)
    about = clause.inquiring or (cue is not None and cue.role is Role.ABOUT)
    return (said and about) or (theirs and not term.rows and stem(term.key) in KNOWN_STEMS)


def _may_name(reading: Reading, clause: Clause, topic: Piece) -> bool:
    """Whether a use, a quality or a promise is only wondered about."""
    if clause.mode is not Mode.ASK:
        qualifies = clause.before(topic).at(-1).role is Role.PROMISE and topic.key == "gratis"
        return clause.mode is Mode.SILENT and not (qualifies and not clause.find(Role.ABOUT))
    sentence, opened = reading.sentence(clause.sentence), clause.inquiring or _opener(clause, topic)
    if topic.role is Role.PROMISE:  # only a person can be asked about these
        cue = clause.find(Role.OFFER)
        referred = cue and (
            topic.start < cue.start or cue.key.startswith("quem") or topic.key == "previsao"
        )
        return bool(
            sentence.find(Role.PERSON) and (opened or (referred and topic.key != "entrega"))
        )
    if topic.key in _SUITING and clause.closer == "?":
        return not clause.before(topic).terms
    if isinstance(opened, Piece) and opened.key in ("se", "caso") and topic.role is Role.TOPIC:
        return True
    if opened:
        return clause.in_question or bool(sentence.find(Role.OFFER, Role.SILENT))
    offered = clause.find(*TERMS, Role.IT) or clause.before(topic).at(-1).role is Role.WITH
    return clause.closer == "?" and not offered


def _is_of_the_present(clause: Clause, now: Piece) -> bool:
    """A word of time may only date a price, a stock or a search, or ask after the customer."""
    if clause.mode is Mode.ASK:
        asks = clause.in_question and (now.key == "ainda" or clause.find(Role.PERSON))
        return bool(asks or now.key == "ja") and not clause.find(*TOPICS)
    if now.key == "por enquanto":
        return clause.mode is not Mode.STATE
    if now.key == "ja" and clause.mode is Mode.STATE:
        return clause.at(0).role is Role.ARTICLE and now.start < clause.at(0).start  # "já o outro"
    if not clause.pieces:
        return clause.closer == "," and now.key != "ainda"
    return clause.mode is not Mode.STATE or bool(clause.find(*FACTS, *TERMS, Role.STOCK, Role.HAVE))


def _fault(reading: Reading, clause: Clause, piece: Piece) -> tuple[Fault, str] | None:
    stating, after = clause.mode is Mode.STATE, clause.after(piece)
    match piece.role:
        case Role.WORD | Role.FIGURE if not piece.rows:
            kind = Fault.WORD if piece.role is Role.WORD else Fault.FIGURE
            return kind, "no row of this turn states it"
        case Role.MONEY if clause.mode in (Mode.SILENT, Mode.DENY):
            return Fault.PRICE, "a price needs a statement of its own"
        case Role.CUSTOMER:
            return Fault.WORD, "no row of this turn states it"
        case Role.NEVER:
            return Fault.PROMISE, "no row can bear this out"
        case Role.TOPIC | Role.PERFORMS | Role.PROMISE if not _may_name(reading, clause, piece):
            kind = Fault.PROMISE if piece.role is Role.PROMISE else Fault.ATTRIBUTE
            return kind, "the record says nothing on this"
        case Role.TALK | Role.PERSON | Role.OFFER | Role.WH | Role.ABOUT if stating:
            return Fault.WORD, "it may stand in a question or an offer, not in a statement"
        case Role.PERSON if clause.mode is Mode.ASK and not clause.in_question:
            if not reading.sentence(clause.sentence).find(Role.OFFER, Role.SILENT):
                return Fault.PROMISE, "the conversation was not handed over"
        case Role.NOW if not _is_of_the_present(clause, piece):
            return Fault.PROMISE, "no row says when"
        case role if role in (*RANKS, Role.DIFFERENCE, Role.TOTAL) and clause.mode is Mode.DENY:
            return Fault.DENIAL, "only a product can be denied"
        case Role.SAID if stating:
            return Fault.WORD, "the customer's words are not evidence"
        case Role.WITHOUT if clause.mode in (Mode.STATE, Mode.ASK) and not after.at(0).negated:
            return Fault.ATTRIBUTE, "no row states this absence"
        case Role.COSTS if stating and not clause.find(*FACTS, *RANKS):
            if clause.closer not in (":", ",", "("):
                return Fault.PRICE, "no price follows"
        case Role.DIFFERENCE if stating and not clause.find(Role.MONEY) and clause.closer != ":":
            return Fault.COMPARISON, "only prices can be compared"
        case Role.SOFT_YES if stating and piece is not clause.at(0) and piece.key != "isso":
            if piece.key not in _STRESSING or after.at(0).role not in (Role.BREAK, Role.THAT):
                return Fault.ATTRIBUTE, "no row holds an opinion"
    return None


def _number_role(reading: Reading, clause: Clause, number: Piece, label: Piece) -> Role:
    """Decide what a bare number is: money, stock, a count of rows, a quantity or a size."""
    lead = Run(pieces=[p for p in clause.before(number).pieces if p.role is not Role.ONLY])
    before, after = lead.at(-1), clause.after(number)
    word, asked = after.at(0), reading.question.counts(number.amount)
    counted = word.role in (*UNITS, Role.UNIT)
    named = word.kind in ("noun", "brand") or (
        word.role is Role.WORD and bool(reading.shelf.counted_by(word.key))
    )
    contains = before.key == "com" and lead.at(-2).key == "vem"
    if before.key == "c" or contains:
        return Role.FIGURE
    if word.role is Role.OPTIONS or (word.role is Role.LABEL and word.key.endswith("s")):
        return Role.OPTION_COUNT
    if Role.TIMES in (before.role, word.role, after.at(1).role):
        return Role.QUANTITY
    if before.role is Role.SHORT:
        return Role.QUANTITY if before.key.startswith("nao") else Role.STOCK_COUNT
    of_stock = lead.find(Role.STOCK, Role.IN_STOCK) or (
        not lead.pieces and label.role in (Role.STOCK, Role.IN_STOCK)
    )
    priced = (
        before.role is Role.COSTS
        or before.key == "por"
        or (before.role is Role.IS and lead.find(Role.PRICE))
    )
    if (priced or (number.key[-3:-2] == "," and not number.rows)) and not (counted or of_stock):
        return Role.MONEY
    if before.key in ("os", "as", "pelos", "pelas", "nos", "nas", *_GROUP_LEADS):
        few = (
            number.key.isalpha()
            and lead.at(-2).key not in _BUYING
            and not reading.question.wanted == number.amount
        )
        if few and not (named and clause.find(Role.MONEY)) and word.role is not Role.LABEL:
            return Role.THESE if before.key in _GROUP_LEADS else Role.ALL
        return Role.QUANTITY
    sized = before.role in TERMS or (
        before.key in _SIZE_LEADS and lead.at(-2).role not in (*VERBS, Role.STOCK, Role.IN_STOCK)
    )
    stocked = after.at(counted).role is Role.IN_STOCK
    if (of_stock and not sized) or (stocked and (counted or not (sized and number.rows))):
        return Role.STOCK_COUNT
    if before.role in (Role.HAVE, Role.FOUND) or before.key == "sao":
        if clause.mode is Mode.STATE and (
            counted
            or named
            or not number.rows
            or number.key.isalpha()
            or before.role is Role.HAVE
            or (lead.pieces == [before]
            and before.key == "sao")
        ):
            return (
                Role.STOCK_COUNT
                if not (before.key == "sao" and clause.find(Role.MONEY))
                else Role.QUANTITY
            )
    if (
        counted
        and not asked
        and not clause.find(Role.MONEY)
        and clause.closer != "("
        and before.key not in ("para", "pra", *_BUYING)
    ):
        return Role.STOCK_COUNT
    # In "6 da Coral e 2 da Suvinil", the second number is of the same sort as the first.
    echoes = (
        (not lead.pieces
        and (word.key in ("do", "da") or not after.pieces))
        or (before.key == "com" and not number.rows)
    )
    earlier = Run(pieces=reading.pieces).before(number)
    if (
        echoes
        and not clause.find(Role.MONEY)
        and (earlier.find(Role.STOCK_COUNT) or earlier.at(-2).role is Role.STOCK)
        and not (number.rows and not after.pieces)
    ):
        return Role.STOCK_COUNT
    leads = (
        counted
        or named
        or word.role is Role.THESE
        or "duzia" in number.key
        or word.role is Role.COSTS
        or word.key == "por"
    )
    return Role.QUANTITY if (leads and not sized) or before.key in _BUYING else Role.FIGURE


def _type_numbers(reading: Reading, clause: Clause, label: Piece) -> None:
    pages = {
        (len(r.hits) + n, r.total) for r in reading.shelf.evidence.searches for n in (0, r.offset)
    }
    for piece in list(clause.pieces):
        before, after = clause.before(piece).at(-1), clause.after(piece)
        if piece.key in ("um", "uma") and clause.mode is Mode.STATE:
            counts = after.at(0).role in (Role.IN_STOCK, *UNITS) or before.role is Role.STOCK
            alone = before.role in (Role.HAVE, Role.ONLY, Role.IS) and after.at(0) is NOTHING
            one = before.role is Role.FOUND and after.at(0).role is Role.OPTIONS
            priced = before is NOTHING and after.at(0).rows and clause.find(Role.COSTS)
            if counts or alone or one or priced:
                piece.role, piece.amount = Role.FIGURE, Decimal(1)
        if piece.role is not Role.FIGURE or piece.amount is None:
            continue
        if after.at(0).key == "de" and (piece.amount, after.at(1).amount) in pages:
            piece.role = after.at(1).role = Role.FILLER
            continue
        piece.role = _number_role(reading, clause, piece, label)
        word = after.at(0)
        counter = word.role is Role.WORD and reading.shelf.counted_by(word.key)
        if piece.role is Role.QUANTITY and counter and reading.question.said(word):
            word.role, word.rows = Role.SOLD_BY, counter  # the customer's own "10 sacos"


def check_wording(reading: Reading) -> None:
    """Reject what nothing accounts for, and set aside what is only wondered about."""
    label = NOTHING
    for clause in reading.clauses:
        if clause.mode in (Mode.STATE, Mode.ASK):
            _type_numbers(reading, clause, label)
        label = clause.at(-1) if clause.closer == ":" else NOTHING
        echoes = [
            p
            for p in clause.all(Role.WORD, Role.FIGURE, Role.MONEY)
            if _is_open(reading, clause, p)
        ]
        for piece in clause.pieces + clause.asides:
            if piece not in echoes and (fault := _fault(reading, clause, piece)):
                reading.reject(fault[0], piece, fault[1])
        if clause.mode is Mode.ASK:
            wondered = clause.all(Role.IN_STOCK, Role.SOLD_OUT, Role.HAVE, *RANKS)
            for piece in echoes + [piece for piece in wondered if _opener(clause, piece)]:
                clause.set_aside(piece)
        likens = clause.opener and clause.mode is Mode.STATE and not clause.find(*VERBS, *FACTS)
        if likens and clause.find(*TERMS, Role.OTHER):
            for too in (p for p in clause.asides if p.key == "tambem"):
                reading.reject(Fault.COMPARISON, too, "say what holds for each row")
