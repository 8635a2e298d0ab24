"""Groups pieces into clauses, and tells stating from asking, denying and not knowing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby

from guardrails.grounding.grammar import NOTHING, Stretch, tags_of
from guardrails.grounding.pieces import Atom
from guardrails.grounding.plain import EMOJI, LINE, NOD, PARAGRAPH
from guardrails.grounding.vocabulary import FACTS, VERBS, Part

_LINE_ENDS = (LINE, PARAGRAPH)
_SENTENCE_ENDS = (".", "!", "?", EMOJI, NOD, *_LINE_ENDS)
_ASIDES = (
    Part.FILLER, Part.RECORD, Part.NOW, Part.ALSO, Part.COURTESY, Part.TALK, Part.INFORMATION,
    Part.CUSTOMER,
)  # fmt: skip
_LINKS = (Part.NOT, Part.THAT, Part.WITH, Part.WH, Part.OF)
_TAGS = ("ta", "ta bom", "ta bem", "tudo bem", "ok", "certo", "beleza", "viu", "sabe", "combinado")
_MARKS = {
    **{",": "comma", ":": "colon", "(": "paren", ")": "unparen", "?": "question", "-": "dash"},
    **{"+": "plus", ")?": "unparen"},
    **dict.fromkeys((".", "!", "", EMOJI, NOD), "stop"),
    **dict.fromkeys(_LINE_ENDS, "line"),
}


class Mode(Enum):
    STATE = auto()
    ASK = auto()  # a question, or an offer to find out
    DENY = auto()  # "não achei X"
    SILENT = auto()  # "o cadastro não informa X"
    CONTRAST = auto()  # "não 110"


@dataclass(slots=True, eq=False)
class Clause(Stretch):
    opener: str = ""  # the mark or conjunction before it; empty at the start of a sentence
    sentence: int = 0
    line: int = 0
    listed: bool = False  # on a bulleted line
    fresh: bool = False  # the first after a blank line
    closer: str = ""
    asides: list[Atom] = field(default_factory=list)  # wording that takes no part in a claim
    mode: Mode = Mode.STATE
    context: set[str] = field(default_factory=set)  # what its sentence does: "asking"...

    @property
    def joined(self) -> bool:
        return self.opener in ("e", "ou", "nem", "quanto", "com", "+", "/")

    @property
    def affirms(self) -> bool:
        """Whether it states or asks, and so neither denies nor disclaims."""
        return self.mode in (Mode.STATE, Mode.ASK)

    def ends(self) -> tuple[Iterable[str], Iterable[str]]:
        opener = _MARKS.get(self.opener, self.opener) if self.opener else "start"
        own = [self.mode.name, opener, "joined" * self.joined, "verb" * bool(self.find(*VERBS))]
        asides = (tag for piece in self.asides for tag in tags_of(piece).split())
        return (*own, *self.context, *asides), [_MARKS.get(self.closer, self.closer)]


def _cut(pieces: list[Atom]) -> Iterator[Clause]:
    clause = Clause()
    for piece, after in zip([*pieces, NOTHING], [*pieces[1:], NOTHING, NOTHING], strict=False):
        said = bool(clause.pieces or clause.asides)
        if piece.key == "nem" and not said and not clause.opener:
            piece.role = Part.NOT_FOUND  # "Nem a cor nem o peso constam"
        if piece.role is Part.BUT and piece.key.endswith(" sim") and after.role is Part.BREAK:
            piece.role = Part.YES  # "não diz, mas sim."
        if piece.key == "ou" and after.key == "nao" and clause.find(Part.ABOUT):
            piece.role = after.role = Part.FILLER  # "se é bivolt ou não"
        cuts = piece.role in (Part.BREAK, Part.AND, Part.BUT) or piece.key == "="
        links = piece.role in _LINKS and clause.pieces
        if cuts or (links and Stretch([*clause.pieces[-2:], piece, after]).read("cut", piece)):
            if said:
                clause.closer = ")?" if piece.key + after.key == ")?" else piece.key
                yield clause
            new_line, ends = piece.key in _LINE_ENDS, piece.key in _SENTENCE_ENDS
            clause = Clause(
                [piece] if piece.role in (Part.NOT, Part.TOTAL) else [],
                "" if ends or not (said or clause.opener) else piece.key,
                clause.sentence + ends,
                clause.line + new_line,
                listed=clause.listed and not new_line,
                fresh=piece.key == PARAGRAPH,
            )
        elif piece.role is Part.BULLET:
            clause.listed = True
        else:
            (clause.asides if piece.role in _ASIDES else clause.pieces).append(piece)


def _own_mode(clause: Clause) -> Mode:
    if none := clause.find(Part.NONE):
        none.role = Part[clause.read("none", none) or "NONE"]
    return Mode[clause.read("mode") or "STATE"]


def _fronts(clause: Clause, following: Clause) -> bool:
    """Whether this is the topic of what follows: "Se é bivolt, o cadastro não diz"."""
    if not clause.affirms or clause.find(*FACTS, Part.YES, Part.SOFT_YES):
        return False
    opens = clause.at(0).role in (Part.ABOUT, Part.WH)
    if following.opener == "e" and clause.read("names an aspect"):
        return following.mode is Mode.SILENT
    if following.opener not in (",", "ou"):  # "Busquei X, mas não achei"
        return opens and not following.terms and following.mode is Mode.DENY
    unsaid = bool(clause.pieces) and not (following.terms or clause.find(*VERBS))
    return following.mode in (Mode.SILENT, Mode.DENY) and (opens or unsaid)


def _settle(sentence: list[Clause], of_a_feature: bool) -> list[Clause]:
    whole, end = Stretch([piece for clause in sentence for piece in clause.pieces]), sentence[-1]
    # "Já anoto, tá?" asks nothing.
    tagged = " ".join(piece.key for piece in end.pieces + end.asides) in _TAGS
    settled: list[Clause] = []
    for clause in sentence:
        does = {
            "asking": end.closer.endswith("?") and (clause is end or not tagged),
            "offering": whole.find(Part.OFFER, Part.SILENT),
            "feature": of_a_feature or whole.find(Part.TOPIC),
            "factual": whole.find(*FACTS),
            "person": whole.find(Part.PERSON),
            "stocking": any(c.at(1).role is Part.STOCK for c in sentence[: sentence.index(clause)]),
            "lists": any(c.joined and not c.find(*VERBS, *FACTS) for c in sentence),
            "opens": any(c.closer == ":" for c in sentence[sentence.index(clause) :]),
            "citing": any(p.role is Part.RECORD for c in sentence for p in c.asides),
        }
        last = settled[-1] if settled else None
        clause.context = {*filter(does.get, does), f"after_{last.mode.name}" if last else ""}
        clause.mode = _own_mode(clause)
        if last and _fronts(last, clause):
            settled.pop()
            clause.pieces[:0], clause.asides[:0] = last.pieces, last.asides
            clause.opener = last.opener
            clause.mode = _own_mode(clause)
        elif last and clause.read("goes on"):
            clause.mode = last.mode
        settled.append(clause)
    return settled


def read_clauses(pieces: list[Atom], of_a_feature: bool = False) -> list[Clause]:
    """After a question about a feature, a bare "nenhum" denies the feature and not a product."""
    sentences = groupby(_cut(pieces), key=lambda clause: clause.sentence)
    return [clause for _, sentence in sentences for clause in _settle([*sentence], of_a_feature)]
