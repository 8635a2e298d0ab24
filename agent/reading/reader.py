"""The reader: layout, then pieces, then intents, then spans and mentions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, pairwise

from agent.reading import closed
from agent.reading.cuts import Cut
from agent.reading.features import (
    BEGINS,
    COUNT,
    GOODS,
    Roles,
    Setting,
    as_one,
    cutting_features,
    intent_features,
    kinds_of,
    role_features,
    runs_of,
    with_evident_counts,
)
from agent.reading.joining import says_nothing_else
from agent.reading.labels import After, Intent, Span, Tag
from agent.reading.layout import LaidLine, lay_out
from agent.reading.learned import REMOVES, shipped
from agent.reading.lexicon import ShopLexicon
from agent.reading.lists import plain_item, settle_list
from agent.reading.mentions import group
from agent.reading.pieces import LINE_END, MARK, UNIT, pieces_of
from agent.reading.quoted import Quoted, QuotedLine
from agent.reading.reading import Reading, Scored
from agent.reading.recall import doubted, with_likeliest_goods, with_likely_goods
from agent.reading.repairs import repaired
from units.scanner import measures_in

_SCORES_KEPT = 4
_BEYOND_DOUBT = 0.95
_WEIGHT_OF_TAGS = 0.5  # less than the words have, as the tagger was told the likeliest intent
_MARGINS = {REMOVES: -0.4}  # it only seconds the tagger, where a second intent stands alone
_PLAIN_TAGS = {COUNT: Tag.QUANTITY, Tag.COUNTER: Tag.COUNTER, GOODS: Tag.PRODUCT}
_SIGNED = re.compile(r"(?:-|\+ ?)\d+(?: [^,+\n]*)?")  # layout drops the sign as if it were a bullet
_FIGURE_APART = re.compile(r"\. \D+ é \d+|.*, \d+,\d\d")
_FURTHEST_AFTERTHOUGHT = 3  # words
_OF_GOODS = (GOODS, BEGINS + GOODS)
_NEED_GOODS = (Intent.LOOKUP, Intent.ORDER, Intent.PICK)
_NEED_NO_SPANS = (
    *(Intent.GREETING, Intent.THANKS, Intent.BYE, Intent.WAIT, Intent.INVITE, Intent.IDENTITY),
    *(Intent.HOURS, Intent.LOCATION, Intent.PERSON, Intent.PAID, Intent.PRIVATE, Intent.BOT),
)
_ONLY = frozenset(("so", "apenas", "somente"))
_OPENING_PIECES = 8
_ITEMS_CLASSIFIED = 3  # a list's fourth item says nothing new, and would drown a question


class Reader:
    def __init__(self, lexicon: ShopLexicon) -> None:
        self.lexicon = lexicon
        self._learned = shipped()

    def read(
        self,
        message: str,
        after: After = After.NEW,
        quote: Sequence[QuotedLine] = (),
        *,
        is_answer: bool = False,
    ) -> Reading:
        """The first word of each line of the open quote is a noun, however strange.

        The corpus has quotes only for messages that answer no question about a line.
        """
        if evident := self._evident(message, after):
            return evident
        roles = self.lexicon.roles_beside(line.phrase for line in quote)
        quoted = Quoted(quote if after is After.QUOTE and not is_answer else ())
        whole = [_uncut(line, roles) for line in lay_out(message, self.lexicon)]
        if not any(piece.shape != MARK for line in whole for piece in line.pieces):
            is_emoji = not message.isascii()
            return Reading((Scored(Intent.REMARK if is_emoji else Intent.UNCLEAR, 1),))
        counted = [line for line in whole if line.laid.amount]
        skipped = set(map(id, counted[_ITEMS_CLASSIFIED:]))
        heard = [line for line in whole if id(line) not in skipped]
        scores, present = self._intents(heard, after, quoted)
        intent, confidence = scores[0]
        if intent in _NEED_NO_SPANS and confidence > _BEYOND_DOUBT and not (present or whole[1:]):
            return Reading(scores, text=whole[0].laid.text, greeting=_greeting(whole[0]))
        reading = self._with_spans(whole, scores, present, Setting(after, intent, quoted))
        if after is After.QUOTE and _SIGNED.fullmatch(message):
            for count in reading.tagged(Tag.QUANTITY):
                reading = reading.retagged(count, Tag.MINUS if message[0] == "-" else Tag.PLUS)
        return reading

    def _evident(self, message: str, after: After) -> Reading | None:
        """A plain answer, a greeting or a code needs no trained reader."""
        if after is After.YES_OR_NO and (answer := closed.value_of("answer", message)):
            return Reading((Scored(Intent(answer), 1),), text=message)
        if greeting := closed.value_of("greeting", message):
            return Reading((Scored(Intent.GREETING, 1),), text=message, greeting=greeting)
        is_code = self.lexicon.codes_in(message) == [(0, len(message.rstrip("?.")))]
        return _lookup_of(message) if is_code and after is not After.CLOSING else None

    def _with_spans(
        self, whole: list[Cut], scores: tuple[Scored, ...], present: list[str], setting: Setting
    ) -> Reading:
        after = setting.after
        lines = [self._cut(line, setting, in_list=len(whole) > 1) for line in whole]
        if len(lines) == 1 and after is not After.QUOTE and self._is_a_name(lines[0]):
            return _lookup_of(lines[0].laid.text)
        if insists := len(lines) == 1 and _lacks_goods(lines[0], scores, after):
            lines = [self._cut(whole[0], setting, in_list=False, insists=True)]
        leftovers: tuple[str, ...] = ()
        if _is_an_order_list(lines, setting.intent):
            scores = (Scored(Intent.ORDER, 1),)
            lines, leftovers = settle_list(lines, self.lexicon, self._asks_nothing)
            tags = list(self._listed(lines))
        else:
            tags = self._tags(lines, setting)
            scores = scores if insists else self._with_regard_to(tags, scores)
        text, spans = _spans(lines, tags)
        spans = [kept for span in spans if (kept := self._placed(span, spans, text))]
        return Reading(
            scores,
            tuple(Intent(name) for name in present if name not in (scores[0].intent, REMOVES)),
            tuple(group(spans, text)),
            tuple(spans),
            text,
            leftovers,
            _greeting(whole[0]),
            tuple(_loose(lines)),
            REMOVES in present,
            tuple(_free_figures(lines[0])) if len(lines) == 1 else (),
        )

    def _is_a_name(self, line: Cut) -> bool:
        """Whether the message is a product's name and nothing else."""
        is_named = line.kinds[0].endswith("noun") and says_nothing_else(0, len(line.pieces), line)
        is_counted = line.has(COUNT) or any(piece.text in ",;+" for piece in line.pieces)
        return is_named and not is_counted and self.lexicon.finds(line.laid.text, whole=True)

    def _cut(self, line: Cut, setting: Setting, *, in_list: bool, insists: bool = False) -> Cut:
        if in_list and (item := plain_item(line)):
            return item
        cutter, pieces = self._learned.cutter, line.pieces
        features = cutting_features(pieces, line.kinds, setting, in_list)
        line = line.recut(runs_of(cutter.label(features)))
        if insists:
            line = with_likeliest_goods(line, cutter.odds(features, _OF_GOODS))
        elif setting.intent is not Intent.EDIT and (floors := doubted(line)):
            line = with_likely_goods(line, floors, cutter.odds(features, _OF_GOODS))
        line = line.recut(with_evident_counts(pieces, line.kinds, line.runs))
        return repaired(line, self.lexicon, setting.intent, in_list=in_list)

    def _tags(self, lines: Sequence[Cut], setting: Setting) -> list[str]:
        joined = as_one(line.passage for line in lines)
        tags = self._learned.tagger.label(role_features(*joined, setting)) if joined.runs else []
        # A list's line is a product, or another size of the one above: never anything else.
        done = 0
        for line in lines if len(lines) > 1 and setting.after is After.NEW else ():
            labels = [run.label for run in line.runs]
            if line.laid.amount and GOODS in labels:
                at = done + labels.index(GOODS)
                tags[at] = Tag.VARIANT if tags[at] in (Tag.VARIANT, Tag.MORE_ABOUT) else Tag.PRODUCT
            done += len(labels)
        return tags

    def _listed(self, lines: Sequence[Cut]) -> Iterator[str]:
        """Tag a list. The tagger sees a plain line only for the sake of the line after it."""
        is_seen = [not (a.is_plain and b.is_plain) for a, b in pairwise([*lines, lines[-1]])]
        seen = list(compress(lines, is_seen))
        tagged = iter(self._tags(seen, Setting(After.NEW, Intent.ORDER)))
        for line, was_seen in zip(lines, is_seen, strict=True):
            for run in line.runs:
                label = next(tagged) if was_seen else ""
                yield _PLAIN_TAGS[run.label] if line.is_plain else label

    def _intents(
        self, lines: Sequence[Cut], after: After, quoted: Quoted
    ) -> tuple[tuple[Scored, ...], list[str]]:
        pieces, kinds, _ = as_one(line.passage for line in lines)
        main, present = self._learned.score(intent_features(pieces, kinds, after, quoted))
        likeliest = sorted(main, key=main.__getitem__, reverse=True)[:_SCORES_KEPT]
        sides = [name for name, margin in present.items() if margin > _MARGINS.get(name, 0)]
        return tuple(Scored(intent, main[intent]) for intent in likeliest), sides

    def _with_regard_to(self, tags: list[str], scores: tuple[Scored, ...]) -> tuple[Scored, ...]:
        """The spans decide a close call: haggling seldom has a quantity and no price."""
        if scores[0].confidence > _BEYOND_DOUBT:
            return scores
        suits = self._learned.suitability
        odds = {intent: own * suits(intent, tags) ** _WEIGHT_OF_TAGS for intent, own in scores}
        scale = sum(score.confidence for score in scores) / sum(odds.values())
        likeliest = sorted(odds, key=odds.__getitem__, reverse=True)
        return tuple(Scored(intent, odds[intent] * scale) for intent in likeliest)

    def _placed(self, span: Span, spans: Sequence[Span], text: str) -> Span | None:
        """An afterthought that loses the product its rows may be only story."""
        if span.tag is not Tag.MORE_ABOUT:
            return span
        finds, products = self.lexicon.finds, [each for each in spans if each.tag is Tag.PRODUCT]
        before = [each for each in products if each.start < span.start]
        product = (before[-1] if before else products[0]).text if products else ""
        if span.text.isdecimal() and any(each.start == span.end + 1 for each in products[1:]):
            return span._replace(tag=Tag.QUANTITY)
        is_counted = any(s.tag is Tag.COUNTER and text[s.end : span.start] == " de " for s in spans)
        is_a_line = span.text in text.split("\n") and (
            " " in span.text or self.lexicon.has_noun(span.text)
        )
        is_next = text.endswith((", o ", ", a "), 0, span.start) and span is not spans[-1]
        stands_alone = is_a_line or (is_next and self.lexicon.starts_with_noun(span.text))
        may_be_goods = (stands_alone or is_counted) and span.text[0].isalpha()
        is_named = is_a_line and self.lexicon.opens_a_name(span.text)
        is_named = is_named and self.lexicon.starts_with_noun(span.text)
        if is_named or (may_be_goods and not finds(f"{product} {span.text}", whole=stands_alone)):
            return span._replace(tag=Tag.PRODUCT)
        if products[1:] and _is_story(span, before[-1] if before else products[0], text):
            is_stated = span.text.isalpha() and finds(f"{product} {span.text}", whole=True)
            return span if is_stated else None
        if finds(f"{product} {span.text}") or not finds(product):
            return span
        # A bare figure that stands apart, as in "… Aqui é 220", may be about anything.
        is_apart = before and _FIGURE_APART.fullmatch(text, before[-1].end, span.end)
        if before and not is_apart and self.lexicon.only_describes(span.text):
            return span
        sizes = (span.text[size.start : size.end] for size in measures_in(span.text) if size.unit)
        return next(
            (span._replace(text=size) for size in sizes if finds(f"{product} {size}")), None
        )

    def _asks_nothing(self, line: Cut) -> bool:
        """Whether a list's line is talk of a known kind, and so no product that was missed."""
        intent, confidence = self._intents([line], After.NEW, Quoted())[0][0]
        is_goods = intent in (Intent.UNCLEAR, Intent.LOOKUP, Intent.ORDER, Intent.OTHER)
        return not is_goods and confidence > 1 / 2


def _uncut(laid: LaidLine, roles: Roles) -> Cut:
    pieces = pieces_of(laid.text) or [LINE_END]
    return Cut(laid, pieces, kinds_of(pieces, roles), [])


def _is_story(span: Span, product: Span, text: str) -> bool:
    """An order of several goods often has a heading, or opens or ends with other sentences."""
    gap = text[product.end : span.start] or text[span.end : product.start]
    is_far = len(gap.split()) > _FURTHEST_AFTERTHOUGHT
    return "\n" in gap or (is_far and (". " in gap or span.start < product.start))


def _lookup_of(text: str) -> Reading:
    name = Span(Tag.PRODUCT, text := text.rstrip("?!. "), 0, len(text))
    return Reading((Scored(Intent.LOOKUP, 1),), text=text).with_spans([name])


def _greeting(line: Cut) -> str:
    return closed.value_in("greeting", line.words(0, min(len(line.pieces), _OPENING_PIECES)))


def _is_an_order_list(lines: Sequence[Cut], intent: Intent) -> bool:
    items = [line for line in lines if line.is_item]
    is_laid = intent is not Intent.EDIT and all(line.laid.amount for line in items)
    return len(items) > 1 and (intent is Intent.ORDER or is_laid)


def _lacks_goods(line: Cut, scores: Sequence[Scored], after: After) -> bool:
    """After a reply, a quantity or a wish may be about the goods in view."""
    best = scores[0].confidence
    may_need = any(s.intent in _NEED_GOODS and s.confidence > best / 2 for s in scores)
    return may_need and not line.has(GOODS) and (after is After.NEW or not line.runs)


def _spans(lines: Sequence[Cut], tagged: Iterable[str]) -> tuple[str, list[Span]]:
    spans, offset, tags = [], 0, iter(tagged)
    for line in lines:
        text = line.laid.text
        for run in line.runs:
            tag, pieces = Tag(next(tags)), line.pieces[run.first : run.after]
            marks = '"%)' if "(" in (piece.text for piece in pieces[1:]) else '"%'
            solid = [piece for piece in pieces if piece.shape != MARK or piece.text in marks]
            if solid:
                start, end = solid[0].start, solid[-1].end
                spans.append(Span(tag, text[start:end], offset + start, offset + end))
        offset += len(text) + 1
    return "\n".join(line.laid.text for line in lines), spans


def _loose(lines: Sequence[Cut]) -> Iterator[Span]:
    offset = 0
    for line in lines:
        for at in line.free:
            if line.kinds[at].endswith(("noun", "qualifier", "brand")):
                piece = line.pieces[at]
                lead = [other.text for other in line.pieces[max(at - 3, 0) : at]]
                is_denied = "nao" in lead or lead[-1:] == ["sem"]
                words = line.laid.text[piece.start : piece.end]
                tag = Tag.EXCLUDED if is_denied else Tag.MORE_ABOUT
                yield Span(tag, words, offset + piece.start, offset + piece.end)
        offset += len(line.laid.text) + 1


def _free_figures(line: Cut) -> Iterator[Span]:
    free, pieces = line.free, line.pieces
    for at in free:
        around = [piece.text for piece in pieces[max(at - 1, 0) : at + 2]]
        is_one = pieces[at].text in ("um", "uma") and (
            not _ONLY.isdisjoint(around) or "mais" in around[:1] or at == len(pieces) - 1
        )
        if (pieces[at].is_figure or is_one) and not pieces[at].goes_on:
            after = at + 1
            while after in free and pieces[after].goes_on:
                after += 1
            after += after in free and line.kinds[after].startswith((UNIT, "word-counter"))
            yield Span(Tag.VARIANT, line.words(at, after), pieces[at].start, pieces[after - 1].end)
