"""Binds each mention to the rows that it is about, as a reader would."""

from guardrails.grounding.clauses import Clause
from guardrails.grounding.mentions import Mention
from guardrails.grounding.pieces import common
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import RowSet, narrow, singly, union
from guardrails.grounding.vocabulary import FACTS, RANKS, VERBS, Role
from guardrails.verdict import Fault

_ORDINALS = ("prime", "segun", "terce")


def _identifies(mention: Mention) -> bool:
    """Whether it names a product or a brand, and not only qualities."""
    named = any(term.kind in ("noun", "brand") for term in mention.terms)
    return named or bool(mention.find(Role.OTHER, Role.ORDINAL, *RANKS))


class Binder:
    """Follows the subject through a draft, under its headings and across its pronouns."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._shelf = reading, reading.shelf
        self._headings: list[Mention] = []
        self._products: list[Mention] = []  # the mentions that brought in a product
        self._latest: Mention | None = None  # the last to name anything
        self._denied = False  # until a product is named again
        self.subject = [reading.question.subject]

    def give_up_subject(self) -> None:
        """After "não achei", what follows is no longer about what was asked for."""
        self.subject, self._headings, self._denied = [self._shelf.everything], [], True

    def bind(self, mention: Mention, following: Clause | None) -> None:
        earlier = self._reading.mentions
        while self._headings and not mention.is_under(self._headings[-1], earlier[-1]):
            self._headings.pop()
        mention.heading = self._headings[-1] if self._headings else None
        mention.heads = mention.heads_what_follows(following)
        if mention.heads and not mention.find(Role.IT) and not mention.terms:
            mention.same = False
        mention.same = mention.same or self._adds_to_subject(mention, following)
        starts = self._starting_points(mention)
        mention.described = union(common(mention.terms, rows) or rows for rows in starts)
        mention.branches = [self._describe(mention, rows) for rows in starts]
        if mention.terms and not (mention.same and self._latest):
            self._latest, self._denied = mention, False
            self._products += [] if mention.heads else [mention]
        self._share_facts(mention)
        earlier.append(mention)

    def settle(self, mention: Mention) -> None:
        """Make the mention the subject, once its price and stock have narrowed it."""
        if mention.heads:
            self._headings.append(mention)
        if mention.terms or mention.same or mention.find(Role.ORDINAL, *RANKS):
            self.subject = mention.branches

    def _share_facts(self, mention: Mention) -> None:
        """In "Tigre e Amanco estão em estoque", the claim is made of both."""
        if not mention.find(*FACTS) or mention.find(Role.QUANTITY):
            return
        after = mention
        for other in reversed(self._reading.mentions):
            linked = (
                after.first.joined or after.sibling
            ) and other.first.sentence == mention.first.sentence
            if (
                not linked
                or other.heads
                or not other.terms
                or other.find(Role.MONEY, Role.STOCK_COUNT)
                or other.at(-1).role in FACTS
            ):
                return
            mention.branches = other.branches + mention.branches
            after = other

    def _adds_to_subject(self, mention: Mention, following: Clause | None) -> bool:
        """Whether loose qualities, as in "Bivolt." or "Tem maleta", follow a single product."""
        latest, first, lead = self._latest, mention.first, mention.first.lead
        if not (mention.terms and latest) or latest.heads or mention.sibling:
            return False
        if mention.asks or mention.heads or mention.find(Role.MONEY):
            return False
        if (
            first.listed and latest.first.listed and not latest.find(*FACTS)
        ):  # a list of specifications
            return not any(mention.terms[0].alike(term) for term in latest.terms)
        if (
            not latest.singular
            or (first.sentence == latest.last.sentence
            and first.at(0).key != "tem")
        ):
            return False
        if first.at(0).key in ("para", "pra") and len(mention.clauses) == 1 and first.closer != ",":
            return not first.find(*VERBS)  # "Para porcelanato." gives it a use
        fronted = lead == [Role.OF] and first.closer == "," and following and following.find(*VERBS)
        presented = lead[-1:] == [Role.ARTICLE] or lead[-2:] == [Role.ARTICLE, Role.OF]
        presented |= any(first.after(verb).at(0).role is Role.ARTICLE for verb in first.all(*VERBS))
        plural = any(piece.key.endswith(("am", "s")) for piece in first.pieces[: len(lead)])
        varies = mention.find(Role.HAVE) and (
            lead != [Role.HAVE] or mention.terms[0].kind == "colour"
        )
        return not (fronted or presented or plural or varies or _identifies(mention))

    def _starting_points(self, mention: Mention) -> list[RowSet]:
        """Return one set of rows, or several when the claim is made of each."""
        scope = mention.heading.rows if mention.heading else self._shelf.everything
        products, first = self._products, mention.first
        if (
            self._denied
            and mention.same
            and mention.find(*FACTS)
            and not (mention.terms or mention.heads)
        ):
            return [0]
        if ordinal := mention.find(Role.ORDINAL):
            place = _ORDINALS.index(ordinal.key[:5])
            if len(products) > max(place, 1):
                return [products[place].rows]
        verb = first.find(*VERBS)
        subject = first.before(verb) if verb else None
        plural = (
            first.at(0).key in ("os", "as", "nossos", "nossas")
            and verb
            and verb.key in ("sao", "custam", "saem")
        )
        closes = (
            len(mention.clauses) == 1
            and first.closer in (".", "!", "")
            and len(first.all(Role.MONEY)) < 2
        )
        if (
            subject
            and ((plural and closes) or first.find(Role.ALL))
            and not first.find(Role.QUANTITY, Role.OPTION_COUNT, *RANKS)
            and not any(
                first.before(m).at(-1).key in ("ate", "a partir de") for m in first.all(Role.MONEY)
            )
        ):
            if subject.find(Role.OTHER):  # "os outros são 220 V"
                spoken = union(m.rows for m in products) or union(self.subject)
                return singly(narrow(scope & ~spoken, [self._shelf.family(spoken)])) or [0]
            if subject.terms:  # "as curvas são Krona"
                rows = common(subject.terms, scope)
                return singly(
                    rows if first.find(Role.ALL) else self._reading.question.prefer(rows)
                ) or [0]
        if not mention.same:
            kept = [
                t
                for t in mention.kept
                if t.kind == "word"
                or not mention.sibling
                or not any(t.kind == own.kind != "size" for own in mention.terms)
            ]
            return [(common(kept, scope) or scope) & self._variants(mention)]
        if mention.find(Role.ALL, Role.THESE) and len(products) > 1:
            return [product.rows for product in products]
        if mention.find(Role.ALL):
            return [scope] if mention.heads else singly(union(self.subject)) or [0]
        if mention.heading and self._latest in (None, mention.heading):
            return [narrow(scope, self.subject) if self._latest else scope]
        return self.subject

    def _variants(self, mention: Mention) -> RowSet:
        """After a product, "tem em preto" and "prefere 220 V?" offer that product so."""
        lead, spoken = mention.first.lead, [m for m in self._products if not m.asks]
        chooses = "ou" in (mention.first.opener, mention.last.closer)
        if mention.asks:  # "quer ver o de 50 cm?" and "se precisa de 127 V, ..." point elsewhere
            offers = chooses or (not mention.singular and mention.last.closer != ",")
        else:
            offers = lead[-2:] == [Role.HAVE, Role.OF] or (
                lead == [Role.HAVE] and not mention.find(Role.MONEY)
            )
        if not mention.terms or _identifies(mention):
            return self._shelf.everything
        if not (offers and spoken):
            # With no name to it, "o de 220 V" is one of the products under discussion.
            known = union(m.described for m in spoken) | self._reading.question.subject
            nameless = all(t.measures or t.kind in ("colour", "voltage") for t in mention.terms)
            return (
                self._shelf.family(known)
                if nameless and not (mention.heading or mention.kept)
                else self._shelf.everything
            )
        branded = all(any(term.kind == "brand" for term in m.terms) for m in spoken)
        family = self._shelf.family(union(m.described for m in spoken), same_brand=branded)
        settled = [t for t in self._reading.question.terms if all(t.rows & m.rows for m in spoken)]
        return common(
            (t for t in settled if chooses and not any(map(t.alike, mention.terms))), family
        )

    def _describe(self, mention: Mention, rows: RowSet) -> RowSet:
        """The subject's terms choose the rows, and the rest must then hold for them."""
        first = mention.first
        verb = first.find(Role.IS, Role.HAVE) if mention.singular else None
        # "O ventilador é bivolt" describes; "o tripolar é o WEG" only identifies.
        if verb and (
            first.after(verb).at(0).role is Role.ARTICLE
            or not first.before(verb).find(Role.WORD, Role.FIGURE, Role.OPTIONS, Role.OTHER)
        ):
            verb = None
        for term in mention.terms:
            if verb and term.start > verb.start:
                rows, verb = self._prefer(mention, rows), None
            if not rows & term.rows:
                kind = Fault.FIGURE if term.role is Role.FIGURE else Fault.ATTRIBUTE
                self._reading.reject(kind, term, "it belongs to another row than the one spoken of")
            rows = rows & term.rows or rows
        return self._prefer(mention, rows)

    def _prefer(self, mention: Mention, rows: RowSet) -> RowSet:
        """What a mention leaves unsaid is filled from the last one, then from the question."""
        latest = self._latest
        if mention.same or mention.heads or mention.sibling:
            return rows
        if mention.find(Role.OTHER):
            asked = self._reading.question.subject
            paired = latest and latest.at(0).key in ("um", "uma")  # "um é X e o outro é Y"
            return narrow(rows, [asked if paired else 0, ~latest.rows]) if latest else rows
        if not mention.terms or mention.find(Role.NAME, Role.OPTION_COUNT, Role.ORDINAL, *RANKS):
            return rows
        if latest and mention.singular:
            rows = narrow(rows, (term.rows for term in latest.terms))
        return self._reading.question.prefer(rows)
