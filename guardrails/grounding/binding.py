"""Binds each mention to the rows that it is about, as a reader would."""

from itertools import pairwise

from guardrails.grounding.clauses import Clause
from guardrails.grounding.headings import heads, stays_under
from guardrails.grounding.mentions import Link, Mention
from guardrails.grounding.pieces import Piece, common
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import RowSet, narrow, union
from guardrails.grounding.traits import rivals_of
from guardrails.grounding.vocabulary import FACTS, ORDINALS, RANKS, TOPICS, VERBS, Role
from guardrails.verdict import Fault

_LONGEST_GROUP = 16
_SUBJECTS = (Role.WORD, Role.FIGURE, Role.OPTIONS, Role.OTHER)
_PLURALS = ("os", "as", "nossos", "nossas")
_LISTING = ("e", "ou", ",", ":")


class Binder:
    """Follows the subject through a draft, under its headings and across its pronouns."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._shelf = reading.shelf
        self._headings: list[Mention] = []
        self._subject: list[RowSet] | None = None  # until the draft has one, the question's
        self._latest: Mention | None = None  # the last to name anything
        self._products: list[Mention] = []  # those that brought in a product
        self._denied = False

    @property
    def subject(self) -> list[RowSet]:
        if self._subject is not None:
            return self._subject
        return [self._shelf.everything if self._denied else self._reading.question.subject]

    def give_up_subject(self) -> None:
        """After "não achei", what follows is no longer about what was asked for."""
        self._denied, self._subject, self._headings = True, None, []

    def take_subject(self, clause: Clause) -> None:
        """A clause that states nothing may still name what the next pronoun stands for."""
        terms = [term for term in clause.stated_terms if not _is_wondered(clause, term)]
        if terms and (rows := common(terms, self._shelf.everything)):
            self._subject = [narrow(rows, self.subject)]

    def bind(self, mention: Mention, following: Clause | None) -> None:
        while self._headings and not stays_under(self._headings[-1], mention, self._latest):
            self._headings.pop()
        mention.heading = self._headings[-1] if self._headings else None
        mention.scope = mention.heading.described if mention.heading else self._shelf.everything
        mention.heads = heads(mention, following)
        if mention.heads and not mention.terms and not mention.has(Role.ANAPHOR):
            mention.link = Link.NEW
        if mention.link is Link.NEW and self._adds_to_subject(mention, following):
            mention.link = Link.SAME
        starts = self._starting_points(mention)
        mention.described = union(common(mention.terms, rows) or rows for rows in starts)
        mention.branches = [self._describe(mention, rows) for rows in starts]
        if mention.terms and (mention.link is not Link.SAME or self._latest is None):
            self._latest = mention
            self._products += [] if mention.heads else [mention]

    def settle(self, mention: Mention) -> None:
        """Make the mention the subject, once its price and stock have narrowed it."""
        if mention.heads:
            mention.described = mention.rows
            self._headings.append(mention)
        if mention.terms or mention.link is Link.SAME or mention.has(*ORDINALS, *RANKS):
            self._subject = mention.branches or None

    def _identifies(self, mention: Mention) -> bool:
        """Whether it names a product, a brand or a code, and not only qualities."""
        named = mention.has(Role.NAME, Role.SKU, Role.OTHER, *RANKS, *ORDINALS)
        return named or any(self._shelf.identifies(term.key) for term in mention.terms)

    def _adds_to_subject(self, mention: Mention, following: Clause | None) -> bool:
        """Whether loose qualities, as in "Bivolt." or "Consta 200 W", follow a single product."""
        latest, first = self._latest, mention.first
        if not (mention.terms and latest and latest.names_a_product and latest.singular):
            return False
        next_sentence = first.line == latest.last.line and first.sentence != latest.last.sentence
        if mention.asks or mention.heads or mention.has(Role.MONEY):
            return False
        if _has_bare(mention):  # "tem rosca" describes it, and "tem branco" offers another
            return not (self._identifies(mention) or _offers_a_variant(mention))
        roles = [piece.role for piece in first.lead]
        fronted = roles == [Role.OF] and mention.last is first and first.closer == ","
        if not next_sentence or mention.has(Role.HAVE):
            return False
        if first.pieces[0].key in ("para", "pra") and not (fronted or mention.find(VERBS)):
            return True  # "Para porcelanato." gives it a use
        if fronted and following and following.find(VERBS):
            return False  # "Em 127 V, a opção é o Arno"
        presented = roles[-1:] == [Role.ARTICLE] or roles[-2:] == [Role.ARTICLE, Role.OF]
        presented |= (Role.COPULA, Role.ARTICLE) in pairwise(p.role for p in first.telling)
        plural = any(piece.key.endswith(("am", "s")) for piece in first.lead)
        return not (presented or plural or self._identifies(mention))

    def _group(self) -> list[RowSet]:
        """What "os dois" or "todos" stands for."""
        if len(self._products) > 1:
            return [mention.rows for mention in self._products[-_LONGEST_GROUP:]]
        return self._shelf.singly(union(self.subject)) or [0]

    def _starting_points(self, mention: Mention) -> list[RowSet]:
        scope = mention.scope
        if ordinal := mention.find(ORDINALS):
            place = ORDINALS.index(ordinal.role)
            if len(self._products) > max(place, 1):
                return [self._products[place].rows]
        if everyone := _said_of_all(mention):
            return self._shelf.singly(everyone)
        if kind := _said_of_a_kind(mention):
            return self._shelf.singly(narrow(kind, (t.rows for t in self._reading.question.terms)))
        if _said_of_the_rest(mention):
            spoken = union(m.rows for m in self._products) or union(self.subject)
            if rest := narrow(scope & ~spoken, [self._shelf.family(spoken)]):
                return self._shelf.singly(rest)
        if mention.link is not Link.SAME:
            return [(common(mention.shared, scope) or scope) & self._variants(mention)]
        if mention.has(Role.ALL):
            return [scope] if mention.heads else self._group()
        if mention.has(Role.THESE) and len(self._products) > 1:
            return self._group()
        if mention.heading and self._latest in (None, mention.heading):
            return [narrow(scope, self.subject) if self._subject else scope]
        return self.subject

    def _variants(self, mention: Mention) -> RowSet:
        """After a product, "tem em preto" and "prefere 220 V?" offer that product so."""
        if not (mention.asks or mention.has(Role.HAVE)):
            return -1
        lead = [piece.role for piece in mention.first.lead]
        offers = mention.asks or lead[-2:] == [Role.HAVE, Role.OF]
        offers |= _has_bare(mention) and not mention.has(Role.MONEY)
        if mention.asks and mention.first.conditional and mention.last.closer == ",":
            return -1  # "Se precisar de 127 V, tenho o Arno"
        if not (offers and mention.terms and self._products) or self._identifies(mention):
            return -1
        chooses = "ou" in (mention.first.opener, mention.last.closer)
        if mention.asks and Role.ARTICLE in lead and not chooses:
            return -1  # "quer ver o de 50 cm?" points at a row of its own
        spoken = [m for m in self._products[-_LONGEST_GROUP:] if not m.asks]
        branded = all(any(self._shelf.is_brand(term.key) for term in m.terms) for m in spoken)
        rows = union(m.described for m in spoken)
        return self._shelf.family(rows, same_brand=branded) if rows else -1

    def _describe(self, mention: Mention, rows: RowSet) -> RowSet:
        """The subject's terms choose the rows, and the rest must then hold for them."""
        verb = _describing_verb(mention)
        for term in mention.terms:
            if verb and term.start > verb.start:
                rows, verb = self._prefer(mention, rows), None
            stating = term.rows
            if term.role is Role.NAME and (mention.heads or not rows & common(mention.terms)):
                stating = union(r for name, r in self._shelf.names.items() if term.key in name)
            if not rows & stating:
                kind = Fault.FIGURE if term.role is Role.FIGURE else Fault.ATTRIBUTE
                self._reading.reject(kind, term, "it belongs to another row than the one spoken of")
            rows = rows & stating or rows
        return self._prefer(mention, narrow(rows, (said.rows for said in mention.all([Role.SAID]))))

    def _prefer(self, mention: Mention, rows: RowSet) -> RowSet:
        """What a mention leaves unsaid is filled from the last one, then from the question."""
        if rows.bit_count() < 2 or mention.link is not Link.NEW or mention.heads:
            return rows
        latest = self._latest
        if mention.has(Role.OTHER):
            paired = latest and mention.first.joined and latest.first.says("um", "uma")
            if paired and self._reading.question.subject.bit_count() == 2:
                rows = narrow(rows, [self._reading.question.subject])  # "um é X e o outro é Y"
            return narrow(rows, [~latest.rows]) if latest else rows
        if not mention.terms or mention.has(Role.NAME, Role.OPTION_COUNT, *RANKS, *ORDINALS):
            return rows
        if latest and mention.singular:
            rows = narrow(rows, (term.rows for term in latest.terms))
        return narrow(rows, (term.rows for term in self._reading.question.terms))


def _is_wondered(clause: Clause, term: Piece) -> bool:
    """Whether the term is the very thing that the record is silent on."""
    return any(
        piece.role in (Role.COPULA, Role.HAVE, *TOPICS) for piece in clause.before(term)[-2:]
    )


def _has_bare(mention: Mention) -> bool:
    """Whether it opens with "tem" and a word, with no article to bring in a product."""
    return [piece.key for piece in mention.first.lead] == ["tem"]


def _offers_a_variant(mention: Mention) -> bool:
    return mention.says("tambem") or bool(rivals_of(mention.terms[0].key))


def _said_of_the_rest(mention: Mention) -> bool:
    """Whether this is "os outros são 220 V", which has to hold for each of them."""
    if not mention.has(Role.OTHER) or mention.has(Role.MONEY) or mention.last.closer in _LISTING:
        return False
    lead = mention.first.lead
    roles = [piece.role for piece in lead]
    described = roles[:3] == [Role.ARTICLE, Role.OTHER, Role.COPULA] and lead[0].key.endswith("s")
    return described and Role.ARTICLE not in roles[3:]


def _describing_verb(mention: Mention) -> Piece | None:
    """Return the verb of "o ventilador é bivolt"; "o tripolar é o WEG" only identifies."""
    verb = mention.first.find([Role.COPULA, Role.HAVE])
    if verb is None or not mention.singular:
        return None
    before, after = mention.first.before(verb), mention.first.after(verb)
    identifies = bool(after) and after[0].role is Role.ARTICLE
    has_subject = any(piece.role in _SUBJECTS for piece in before)
    return verb if has_subject and not identifies else None


def _said_of_all(mention: Mention) -> RowSet:
    """Return the rows of "as curvas" in "as curvas são todas Krona"."""
    verb = mention.first.find(VERBS) if mention.first.has(Role.ALL) else None
    if verb is None or mention.has(Role.MONEY):
        return 0
    subject = [term for term in mention.terms if term.start < verb.start]
    return common(subject, mention.scope) if subject else 0


def _said_of_a_kind(mention: Mention) -> RowSet:
    """Return the rows of "as curvas" in "as curvas são Krona", where no other value follows."""
    first = mention.first
    if first.pieces[0].key not in _PLURALS or mention.last.closer not in (".", "!", ""):
        return 0
    verb = first.find(VERBS)
    if verb is None or verb.key not in ("sao", "custam", "saem") or len(mention.clauses) > 1:
        return 0
    if mention.has(Role.QUANTITY, Role.OPTION_COUNT, *RANKS) or len(mention.all([Role.MONEY])) > 1:
        return 0
    subject = [term for term in mention.terms if term.start < verb.start]
    return common(subject, mention.scope) if subject else 0


def share_facts(earlier: list[Mention], mention: Mention) -> None:
    """In "Tigre e Amanco estão em estoque", the claim is made of both."""
    if not mention.find(FACTS) or mention.has(Role.TOTAL, Role.QUANTITY):
        return
    after = mention
    for other in reversed(earlier[-_LONGEST_GROUP:]):
        linked = after.first.joined or after.link is Link.SIBLING
        has_own = other.has(Role.MONEY) or other.pieces[-1].role in FACTS
        apart = other.first.sentence != mention.first.sentence
        if not linked or has_own or apart or not other.names_a_product:
            return
        mention.branches += other.branches
        after = other
