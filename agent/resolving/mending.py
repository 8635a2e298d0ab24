"""Where code overrules a reading: by the rows last shown, and before anything is removed."""

import re
from dataclasses import replace

from agent.conversation.context import Context, Subject
from agent.reading import closed
from agent.reading.labels import Intent, Span, Tag
from agent.reading.mentions import Count, Mention
from agent.reading.reader import Reading, Scored
from agent.resolving.phrases import confirms, is_variant
from agent.resolving.targets import terms
from agent.tools.details import topic_of
from agent.turns.scene import Scene
from agent.turns.turn import Act
from units.amounts import read_quantity
from units.registry import SPELLINGS
from units.scanner import tokenize
from units.tokens import Measure

_CALLS_A_PERSON = (Act.DISCOUNT, Act.PERSON, Act.CLOSE)
_CONSONANTS = re.compile(r"[b-df-hj-np-tv-z]{4,}(?: [b-df-hj-np-tv-z]+)*")
_ASKS_FOR = re.compile(r"(?:\w+ )?(?:tem|vendem?) (\w{4,})\W*", re.I)
_AND_ALSO = re.compile(r" e (?:d?[oa]s? |de )?(\w{4,}) ?\?+$")
_SURE_OF_CHAT = 0.9
_UNSURE = 0.5
_DOUBTFUL = 0.25  # enough to be asked about, and not to be done
_LONGEST_NAME, _MOST_WORDS = 6, 40  # words
_BEFORE_A_COUNT = ("quero", "preciso de", "manda", "ve", "separa", "leva", "levo", "levar", "poe")


def mended(reading: Reading, scene: Scene, context: Context) -> Reading:
    if reading.confidence < _SURE_OF_CHAT and _is_noise(reading, scene):
        return replace(reading, scores=(Scored(Intent.UNCLEAR, 1),))
    reading = _with_its_goods(reading, scene, context)
    reading = _with_strange_product(reading, scene)
    reading = _with_count_named(reading, scene)
    if reading.intent in (Intent.EDIT, Intent.CLEAR):
        reading = _unless_denied(reading)
    if reading.confidence < _UNSURE and reading.intent.act in _CALLS_A_PERSON:
        reading = _as_goods(reading, context)
    if context.subject or context.lines:
        reading = _with_unit_as_counter(reading, scene)
    subject = context.subject
    if subject is None or not context.is_browsing:
        return reading
    same = closed.value_in("same", reading.text)
    if same == "size":
        return _with_same_size(reading, subject)
    if same and [mention.tag for mention in reading.mentions] == [Tag.PRODUCT]:
        return _with_its_owner(reading, subject, scene)
    if reading.intent.act in (Act.FOLLOW_UP, Act.ORDER, Act.EDIT) and len(reading.mentions) == 1:
        return _with_bare_figure(reading, subject, scene)
    is_unsure = reading.confidence < _UNSURE or reading.intent is Intent.LOOKUP
    if is_unsure and _names_a_use(reading, subject, scene):
        return replace(reading, scores=(Scored(Intent.PICK, 1),))
    return reading


def _is_noise(reading: Reading, scene: Scene) -> bool:
    """Keys pressed at random have no vowel, and are no shorthand that anyone uses."""
    words = closed.standard(reading.text)
    if not _CONSONANTS.fullmatch(words) or "kk" in words:
        return False
    return not any(map(scene.reader.lexicon.role, words.split()))


def _with_its_goods(reading: Reading, scene: Scene, context: Context) -> Reading:
    intent, lexicon = reading.intent, scene.reader.lexicon
    if intent is Intent.TOTAL and any(m.count and m.words for m in reading.mentions):
        return replace(reading, scores=(Scored(Intent.ORDER, 1),))  # "com mais 2 dá quanto?"
    if intent is Intent.DETAIL and reading.tagged(Tag.ASKED):
        return _asks_for_goods(reading, scene)
    if [m.words.isdecimal() and not lexicon.is_code(m.words) for m in reading.mentions] == [True]:
        figure = reading.mentions[0]  # alone, it names no product
        figure = replace(figure, tag=Tag.VARIANT) if figure.tag is Tag.PRODUCT else figure
        reading = replace(reading, mentions=(figure,))
    if reading.mentions:
        return _with_bare_counter(_with_its_question(reading), scene, context)
    rest = closed.without("pointer", reading.text)
    base = context.subject.phrase if context.subject and intent is Intent.PICK else ""
    if base and rest and confirms(rest, rest, base, lexicon):
        return replace(reading, mentions=(Mention(Tag.VARIANT, rest),))
    is_hours = intent is Intent.HOURS and reading.confidence < _SURE_OF_CHAT
    if is_hours and lexicon.starts_with_noun(reading.text):  # "porta que abre…"
        return _with_missed_product(replace(reading, scores=(Scored(Intent.LOOKUP, 1),)), scene)
    is_unsure = reading.confidence < _UNSURE and intent.act not in (Act.PERSON, Act.OTHER)
    return _with_missed_product(reading, scene) if intent is Intent.LOOKUP or is_unsure else reading


def _with_strange_product(reading: Reading, scene: Scene) -> Reading:
    """The tagger leans on the shop's nouns, so it may pass over goods that the shop lacks."""
    is_lookup, mentions = reading.intent is Intent.LOOKUP, reading.mentions
    if mentions:
        found = _AND_ALSO.search(reading.text) if is_lookup and not reading.sides else None
    else:
        found = _ASKS_FOR.fullmatch(reading.text)
        found = found if is_lookup or reading.confidence < _UNSURE else None
    if not found or any(span.end > found.start(1) for span in reading.spans):
        return reading
    word, lexicon = found[1], scene.reader.lexicon
    describes = lexicon.is_of_lists(closed.standard(word)) and not lexicon.has_noun(word)
    if topic_of(word) or closed.value_in("price", word) or describes:
        return reading
    strange = Mention(Tag.PRODUCT, word, start=found.start(1))
    return replace(reading, scores=(Scored(Intent.LOOKUP, 1),), mentions=(*mentions, strange))


def _with_its_question(reading: Reading) -> Reading:
    """ "Quanto rende a tinta?" and "a bomba tem motor?" ask a detail of one product."""
    first, last = reading.mentions[0], reading.mentions[-1]
    if reading.intent is not Intent.LOOKUP or reading.tagged(Tag.ASKED):
        return reading
    lead = closed.standard(reading.text[: first.start]).split()
    is_pair = len(reading.mentions) == 2 and lead in (["o"], ["a"])
    if is_pair and reading.text[first.end : last.start].split() == ["tem"]:
        asked, mentions = Span(Tag.ASKED, last.words, last.start, last.end), reading.mentions[:1]
    elif lead[:1] == ["quanto"] and closed.value_of("doing", verb := " ".join(lead[1:2])):
        asked, mentions = Span(Tag.ASKED, verb, 0, first.start), reading.mentions
    else:
        return reading
    scores = (Scored(Intent.DETAIL, reading.confidence),)
    return replace(reading, scores=scores, mentions=mentions, spans=(*reading.spans, asked))


def _with_count_named(reading: Reading, scene: Scene) -> Reading:
    """In "voltando na viga, 20 metros" the count is not the last product's."""
    if [(bool(m.count), m.words) for m in reading.mentions] != [(True, "")]:
        return reading
    before, lexicon = reading.text[: reading.mentions[0].start], scene.reader.lexicon
    if not closed.value_in("return", before):
        return reading
    named = closed.without("pointer", closed.without("return", before))
    if not (lexicon.has_noun(named) and lexicon.finds(named)):
        return reading
    return replace(reading, mentions=(replace(reading.mentions[0], tag=Tag.PRODUCT, words=named),))


def _with_bare_counter(reading: Reading, scene: Scene, context: Context) -> Reading:
    """After a row of grout, "3 sacos" asks for no sacks."""
    first, *others = reading.mentions
    row = scene.index.product(context.subject.focus) if context.subject else None
    if others or not (row and first.count) or first.count.counted_in:
        return reading
    if not first.words or not scene.counting.counts(first.words, row.unit):
        return reading
    count = replace(first.count, counted_in=first.words)
    return replace(reading, mentions=(replace(first, tag=None, words="", count=count),))


def _unless_denied(reading: Reading) -> Reading:
    """Removing takes two agreeing readings, a word that removes, and no "não tira" beside it."""
    clauses = re.split(r"[,.;!?\n]", reading.text)
    denied = [clause for clause in clauses if closed.value_in("denial", clause)]
    removed = [mention for mention in reading.mentions if mention.tag is Tag.REMOVE]
    spared = [mention for mention in removed if any(mention.words in text for text in denied)]
    if denied and all(mention in spared for mention in reading.mentions):
        return replace(reading, scores=(Scored(Intent.KEEP, 1),))
    removes = reading.removes and bool(closed.value_in("removal", reading.text))
    if removed and not removes and removed == list(reading.mentions):
        return replace(reading, scores=(Scored(Intent.EDIT, _DOUBTFUL),), removes=False)
    mentions = (
        replace(mention, tag=Tag.TARGET) if mention in removed and not removes else mention
        for mention in reading.mentions
        if mention not in spared
    )
    return replace(reading, mentions=tuple(mentions), removes=removes and not spared)


def _with_unit_as_counter(reading: Reading, scene: Scene) -> Reading:
    """In "20 metros" the unit counts. Taken for a line's name, it would leave 20 whole rolls."""
    if len(reading.mentions) != 1:
        return reading
    count, unit = reading.mentions[0].count, reading.mentions[0].words.lower()
    if (
        count
        and not count.counted_in
        and unit in SPELLINGS
        and scene.reader.lexicon.is_counter(unit)
    ):
        return replace(reading, mentions=(Mention(count=replace(count, counted_in=unit)),))
    return reading


def _as_goods(reading: Reading, context: Context) -> Reading:
    """An unsure call for a person gives way to the size that the message names."""
    if context.subject and [mention.tag for mention in reading.mentions] == [Tag.VARIANT]:
        return replace(reading, scores=(Scored(Intent.PICK, reading.confidence),))
    return reading


def _with_missed_product(reading: Reading, scene: Scene) -> Reading:
    """A product that is also a verb, such as "bota", may have been left untagged."""
    lexicon, words = scene.reader.lexicon, re.findall(r"[^\s?!]+", reading.text)[-_MOST_WORDS:]
    is_lookup = reading.intent.act in (Act.LOOKUP, Act.FOLLOW_UP)
    starts = [
        at
        for at, word in enumerate(words)
        if (lexicon.has_noun(word) or len(words) <= _LONGEST_NAME)
        and not closed.value_in("price", word)
        and lexicon.finds(word)
    ]
    # A word that is said twice is what the story is about. Otherwise the first one is.
    said = [terms(words[at]) for at in starts]
    starts.sort(key=lambda at: -said.count(terms(words[at])))
    for first in starts:
        ends = range(first + 1, min(len(words), first + _LONGEST_NAME) + 1)
        names = [" ".join(words[first:end]) for end in ends]
        # Unsure of the intent, one noun is too little: "chave", "nota".
        names = [name for name in names if is_lookup or len(terms(name)) > 1]
        if found := [name for name in names if lexicon.finds(name, whole=not is_lookup)]:
            whole = [name for name in reversed(found) if lexicon.finds(name, whole=True)]
            name = min([*whole, *found], key=lambda name: lexicon.search(name).total)
            scores = (Scored(Intent.LOOKUP, 1),)
            return replace(reading, scores=scores, mentions=(Mention(Tag.PRODUCT, name),))
    return reading


def _asks_for_goods(reading: Reading, scene: Scene) -> Reading:
    """ "Tem furadeira?" asks for a product, where "tem garantia?" asks about the last one."""
    lexicon, words = scene.reader.lexicon, reading.tagged(Tag.ASKED)[0].text
    if [mention.words for mention in reading.mentions] == reading.text.split()[:1]:
        verb = reading.mentions[0].words  # as in "puxa quantos metros?"
        is_product = lexicon.finds(verb) or not closed.value_of("doing", verb)
        return reading if is_product else replace(reading, mentions=())
    is_named = len(terms(words)) == 1 or lexicon.finds(words, whole=True)
    is_goods = lexicon.starts_with_noun(words) and is_named and not topic_of(words)
    if not is_goods or reading.mentions:
        return reading
    mentions = (Mention(Tag.PRODUCT, words),)
    return replace(reading, scores=(Scored(Intent.LOOKUP, 1),), mentions=mentions, spans=())


def _with_same_size(reading: Reading, subject: Subject) -> Reading:
    tokens = tokenize(subject.phrase, spoken=True)
    spans = [(token.start, token.end) for token in tokens if isinstance(token, Measure)]
    sizes = subject.phrase[spans[0][0] : spans[-1][1]] if spans else ""
    named = [
        replace(mention, words=f"{closed.without('same', mention.words)} {sizes}")
        for mention in reading.mentions
        if mention.tag is Tag.PRODUCT
    ]
    return replace(reading, mentions=tuple(named)) if named else reading


def _with_its_owner(reading: Reading, subject: Subject, scene: Scene) -> Reading:
    """After "câmara do carrinho", "o pneu dele" is the carrinho's."""
    part = reading.mentions[0]
    for owner in (f"de {subject.phrase}", subject.phrase.partition(" ")[2]):
        words = f"{closed.without('same', part.words)} {owner}"
        if owner and scene.reader.lexicon.finds(words, whole=True):
            return replace(reading, mentions=(replace(part, words=words),))
    return reading


def _with_bare_figure(reading: Reading, subject: Subject, scene: Scene) -> Reading:
    """A number alone is a place in the list, or a size that the product has, or else a count."""
    figure, said = closed.without("pointer", reading.text), reading.mentions[0].words
    lead = closed.standard(reading.text).partition(f" {said}")[0]
    if said.isdecimal() and lead.endswith(_BEFORE_A_COUNT):
        count = Count(said, read_quantity(said))
        return replace(reading, scores=(Scored(Intent.ORDER, 1),), mentions=(Mention(count=count),))
    first = reading.mentions[0]  # the 2 of "2 dessas" is a count
    is_option = first.tag is Tag.OPTION and (len(subject.listed) > 1 or bool(first.count))
    if is_option or not figure.isdecimal():
        return reading
    is_bare = reading.text.strip(" .!") == figure
    is_place = is_bare and 0 < int(figure) <= len(subject.listed) > 1
    if is_place or not is_bare or is_variant(figure, subject.phrase, scene.reader.lexicon):
        mention, intent = Mention(Tag.VARIANT, figure), Intent.PICK
    else:
        mention, intent = Mention(count=Count(figure, read_quantity(figure))), Intent.ORDER
    return replace(reading, scores=(Scored(intent, 1),), mentions=(mention,))


def _names_a_use(reading: Reading, subject: Subject, scene: Scene) -> bool:
    """After "qual tipo?", "é pra massa corrida" asks for no massa corrida."""
    if len(subject.listed) < 2 or len(reading.mentions) != 1:
        return False
    mention = reading.mentions[0]
    is_for = "para" in closed.standard(reading.text[: mention.start]).split()[-2:]
    is_open = is_for or reading.confidence < _UNSURE
    first = mention.words.partition(" ")[0]
    return is_open and bool(first) and confirms(first, first, subject.phrase, scene.reader.lexicon)
