"""Deciding whether a message asks how much a job takes, or goes on with such a question."""

from collections.abc import Sequence
from dataclasses import replace

from agent.conversation.context import Awaiting, Context
from agent.reading.labels import Intent, Tag
from agent.reading.reading import Reading
from agent.requests import EstimateJob
from agent.tools.shelf import ShopShelf
from agent.turns.scene import Scene
from guardrails.cues import cue, occurrences, says, starts_with
from guardrails.estimate_inputs import Asking, names_in, read_job, without_sizes
from guardrails.estimates import EstimateStatus, estimate, job_for
from guardrails.sizing_inputs import areas_in, says_only
from sales.counting import measure_named
from units.scanner import measures_in

_ANSWERS_KEPT = 7
_TILE_LIKE = 100  # 10x10 and above
_MAY_HIDE_A_JOB = (Intent.LOOKUP, Intent.ORDER, Intent.ADVICE, Intent.PICK, Intent.DETAIL)
_MAY_ANSWER = (Intent.FIGURE, Intent.ESTIMATE, Intent.REMARK, Intent.UNCLEAR, Intent.OTHER)


def job_request(
    message: str, reading: Reading, scene: Scene, context: Context
) -> EstimateJob | None:
    """Return nothing unless a validated rule covers the job."""
    rules = scene.rules.estimates
    if not any(job.validated for job in rules.rules):
        return None
    longer = _continued(message, (), context)
    if longer and _goes_on(longer, reading, scene, context):
        return EstimateJob(longer)
    if longer and (spelt_out := _spelt_out(longer, reading, scene, context)):
        return EstimateJob(spelt_out)
    if reading.intent is Intent.ESTIMATE:
        asking = asking_for(message, _products(reading), scene, context)
        return EstimateJob(asking) if job_for(rules, asking) else None
    if reading.intent not in _MAY_HIDE_A_JOB:
        return None
    if _opens_with_a_job(message, scene):
        asking = Asking((message,))
    elif _gives_a_purpose(message, reading):
        asking = asking_for(message, _products(reading), scene, context)  # "piso pra 30 m2"
    else:
        return None
    is_covered = estimate(rules, asking, ShopShelf(scene)).status is EstimateStatus.ESTIMATED
    return EstimateJob(asking) if is_covered else None


def asking_for(message: str, products: Sequence[str], scene: Scene, context: Context) -> Asking:
    """The message alone, or with what it leaves unsaid: the job or the product in view."""
    rules, subject = scene.rules.estimates, context.subject
    alone = Asking((message,), tuple(products))
    own = job_for(rules, alone)
    longer = _continued(message, products, context)
    job = job_for(rules, longer) if longer and (own or not products) else None
    if longer and job and own in (None, job):
        is_whole = own and None not in read_job(own, alone, ShopShelf(scene)).values
        if context.awaiting is Awaiting.JOB_INPUT or not (is_whole or _is_another(message)):
            return longer
    if subject and not products:  # "quantas dessa pra 90 m2?"
        about = Asking((f"{subject.phrase}, {message}",), (subject.phrase,), subject.focus)
        if own is None or job_for(rules, about) == own:
            return about
    return alone


def _is_another(message: str) -> bool:
    return says(message, cue("besides"))


def _continued(message: str, products: Sequence[str], context: Context) -> Asking | None:
    if context.job is None or context.topic != EstimateJob.tool:
        return None
    asking = context.job.asking
    first, *answers = (*asking.messages, message)
    messages = (first, *answers[-_ANSWERS_KEPT:])
    asked = dict.fromkeys((*asking.products, *products)) if asking.products else ()
    return replace(asking, messages=messages, products=tuple(asked))


def _goes_on(longer: Asking, reading: Reading, scene: Scene, context: Context) -> bool:
    """Whether the last message gives a figure of the job in view, or another main product."""
    job, shelf, message = (
        job_for(scene.rules.estimates, longer),
        ShopShelf(scene),
        longer.messages[-1],
    )
    if job is None or context.job is None or job.subject != context.job.subject:
        return False
    names = names_in(message, job, longer.products, shelf)
    text = without_sizes(message, names)
    before, after = read_job(job, context.job.asking, shelf), read_job(job, longer, shelf)
    words = [word for wanted in job.inputs for word in (*wanted.phrases, *wanted.unless)]
    words += (*job.words, *cue("sides"), *cue("places"), *cue("instead"))
    words += (word for name in names for word in name.phrase.split())
    is_plain = says_only(text, words)
    is_counted = any(mention.count and mention.tag for mention in reading.mentions)
    if reading.intent is Intent.ESTIMATE and not is_plain:
        return False
    if context.awaiting is Awaiting.JOB_INPUT:
        is_answer = (is_plain and not names) or reading.intent in _MAY_ANSWER
        is_ordering = is_counted and bool(names) and not areas_in(text)
        is_new = before.values != after.values and not is_ordering
        return is_new or (is_answer and bool(measures_in(text)))
    if not is_plain or _is_another(message):
        return False
    if before.values != after.values:  # but "e de 60x60?" is a tile, and "30 m de piso" a line
        holds = all(
            v and wanted.holds(v) for wanted, v in zip(job.inputs, after.values, strict=True)
        )
        is_choosing = context.awaiting is Awaiting.LINE_CHOICE or not holds
        is_tile = is_choosing and any(a.by_sides and a.size >= _TILE_LIKE for a in areas_in(text))
        is_of_a_line = context.awaiting is Awaiting.LINE_QUANTITY or (names and is_counted)
        return not (is_tile or is_of_a_line)
    main = job.materials[0].name
    swaps = starts_with(message, cue("instead")) and not measures_in(text)
    return swaps and before.named.get(main) != after.named.get(main)


def _spelt_out(longer: Asking, reading: Reading, scene: Scene, context: Context) -> Asking | None:
    """Supply the job to "mais o banheiro de 4 m2", and the product to "e de fibrocimento?".

    As an edit, the second would keep the count of small tiles for large sheets.
    """
    message, job = longer.messages[-1], job_for(scene.rules.estimates, longer)
    lexicon = scene.reader.lexicon
    if job is None or any(lexicon.has_noun(span.text) for span in reading.tagged(Tag.PRODUCT)):
        return None
    if _is_another(message) and areas_in(message) and not reading.tagged(Tag.PLUS):
        return Asking((f"{job.subject}, {message}",), longer.products)
    main, kinds = job.materials[0], reading.tagged(Tag.VARIANT, Tag.ASKED, Tag.PRODUCT)
    if main.unit != "un" or not kinds or context.awaiting is Awaiting.LINE_CHOICE:
        return None
    named = " ".join((main.name, *(span.text for span in kinds)))
    is_kind = lexicon.finds(named, whole=True)
    return _continued(named, (named,), context) if is_kind else None


def _opens_with_a_job(message: str, scene: Scene) -> bool:
    """ "muro 20 x 1,8 de bloco" is a job, and "piso 60x60" a product."""
    word, _, rest = message.strip().partition(" ")
    if "\n" in rest or not any(map(str.isdigit, rest)) or scene.reader.lexicon.has_noun(word):
        return False
    return any(says(word, job.words) for job in scene.rules.estimates.rules) and bool(
        areas_in(rest)
    )


def _gives_a_purpose(message: str, reading: Reading) -> bool:
    """ "piso pra 30 m2" describes a job. "30 m2 de piso pra sala" and a list are orders."""
    counts = [mention.count for mention in reading.mentions if mention.count]
    if "\n" in message.strip() or counts[1:] or not says(message, cue("purpose")):
        return False
    purpose = min(found.start() for found in occurrences(message, cue("purpose")))
    if not counts:
        return True
    count, job = counts[0], message[purpose:]
    sides = " ".join(job[area.start : area.end] for area in areas_in(job))
    is_measured = measure_named(count.counted_in) in ("m", "m²") or count.said in sides
    return is_measured and count.said in job and count.said not in message[:purpose]


def _products(reading: Reading) -> list[str]:
    """The reader may take "quanto de", or a loose "m2", for a product's words."""
    spans = []
    for span in reading.tagged(Tag.PRODUCT):
        asks = (found.end() for found in occurrences(span.text, cue("how_much")))
        spans.append(span.text[max(asks, default=0) :].strip())
    return [words for words in spans if not says_only(words, (*cue("sides"), "m2", "m"))]
