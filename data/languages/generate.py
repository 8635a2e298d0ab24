"""Write what follows from the glossary and from corpus/: python data/languages/generate.py

The reader sees a Spanish or English message only as its gloss, so that is what it learns from.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from string import ascii_letters

from agent.languages.detection import TELLTALES, words_of
from agent.languages.gloss import gloss
from agent.languages.glossary import TALK, WordKind, entries, glossary
from agent.languages.language import Language
from agent.languages.words import ForeignWord
from agent.reading.labels import Span, Tag
from agent.reading.pieces import spellings
from catalog.tables import DATA, read_table
from index.portuguese import real_words
from training.corpus import CORPUS, Example, read_file

WRITTEN = DATA / "languages" / "corpus"
FOREIGN = (Language.SPANISH, Language.ENGLISH)
# A word this many times rarer in one language than in another is only borrowed there.
BORROWED = 20
IN_USE = 1 / 8000  # of the Portuguese messages, which seldom spell out "está"


def glossed_line(example: Example, language: Language) -> str:
    """Each word takes its label with it, wherever the gloss puts it."""
    glossed, text = gloss(example.text, language), ""

    def span_of(word: ForeignWord) -> Span | None:
        return next((s for s in example.spans if s.start < word.end and word.start < s.end), None)

    for span, run in groupby(parted(glossed.words, example.spans), span_of):
        first, *rest = run
        words = first.text + "".join(word.gap + word.text for word in rest)
        text += first.gap + (f"{{{span.tag} {words}}}" if span else words)
    marked = (text + glossed.ending).strip().replace("\n", "\\n")
    return f"{example.after}\t{'+'.join(example.intents)}\t{marked}"


def parted(words: Iterable[ForeignWord], spans: Iterable[Span]) -> Iterator[ForeignWord]:
    """The gloss joins "3 metros", of which the labels make a quantity and its counting word."""
    counters = {span.end: span.start for span in spans if span.tag is Tag.COUNTER}
    for word in words:
        if (start := counters.get(word.end, 0)) > word.start:
            figure, gap, counter = word.text.rpartition(" ")
            if not gap:  # "100m"
                figure = word.text.rstrip(ascii_letters)
                counter = word.text.removeprefix(figure)
            yield word._replace(text=figure, end=start)
            yield word._replace(text=counter, gap=gap, start=start)
        else:
            yield word


def examples_in(folder: Path, language: Language) -> list[Example]:
    return [each for path in sorted(folder.glob(f"{language}-*.tsv")) for each in read_file(path)]


def shares(examples: list[Example], listed: Iterable[str]) -> dict[str, float]:
    """Return the share of messages that hold each word. A listed word counts as seen once."""
    seen = Counter(word for example in examples for word in set(words_of(example.text)))
    once = {word: 1 for words in listed for word in words_of(words)}
    return {word: count / len(examples) for word, count in (once | seen).items()}


def written(language: Language) -> Iterator[str]:
    """The glossary's words and their plurals. Verbs with pronouns would add many that none uses.

    A trade word that is Portuguese too, such as "persiana", tells nothing.
    """
    trade = (key for key, entry in glossary(language).items() if entry.kind is not WordKind.TALK)
    yield from (word for key in trade for word in words_of(key) if word not in real_words())
    yield from (key for key, _ in entries(TALK, language))


def telltales() -> str:
    tables = ("nouns", "words", "compounds")
    trade = [row[0] for name in tables for row in read_table(f"vocabulary/{name}.tsv")]
    brands = {word for row in read_table("vocabulary/brands.tsv") for word in words_of(row[0])}
    home = shares(examples_in(CORPUS, Language.PORTUGUESE), spellings())
    foreign = {each: shares(examples_in(WRITTEN, each), written(each)) for each in FOREIGN}
    goods = {word for words in trade for word in words_of(words)} | brands
    rows: dict[str, list[str]] = {}
    for word in sorted({*home, *foreign[Language.SPANISH], *foreign[Language.ENGLISH]} - goods):
        seen = {Language.PORTUGUESE: home.get(word, 0)}
        seen |= {each: foreign[each].get(word, 0) for each in FOREIGN}
        owners = [each for each, share in seen.items() if share * BORROWED > max(seen.values())]
        if word in real_words() and seen[Language.PORTUGUESE] > IN_USE:
            owners = list(dict.fromkeys([Language.PORTUGUESE, *owners]))
        is_rare = owners == [Language.PORTUGUESE] and max(seen.values()) < 1 / 4000
        if len(owners) < len(Language) and not is_rare:
            rows.setdefault(" ".join(owners), []).append(word)
    heading = "# Written by generate.py: languages <TAB> the words that only they use.\n"
    return heading + "".join(f"{key}\t{' '.join(words)}\n" for key, words in sorted(rows.items()))


def main() -> None:
    for path in sorted(WRITTEN.glob("*.tsv")):
        language = Language(path.name[:2])
        heading = f"# Written by data/languages/generate.py from data/languages/corpus/{path.name}."
        lines = [heading, *(glossed_line(example, language) for example in read_file(path))]
        (CORPUS / path.name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    (DATA / TELLTALES).write_text(telltales(), encoding="utf-8")


if __name__ == "__main__":
    main()
