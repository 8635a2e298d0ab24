"""Fitting the two CRFs and the classifier. The same corpus gives the same files."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pycrfsuite

from agent.reading import features, learned, pieces, quote_features, quoted, senses
from agent.reading.features import (
    BEGINS,
    COUNT,
    GOODS,
    KIND_OF,
    OUTSIDE,
    Passage,
    Roles,
    Run,
    Setting,
    as_one,
    cutting_features,
    intent_features,
    kinds_of,
    role_features,
    runs_of,
    with_evident_counts,
)
from agent.reading.labels import After, Intent
from agent.reading.learned import (
    CUTTER_FILE,
    MANIFEST_FILE,
    ROLES_FILE,
    buckets_of,
)
from agent.reading.quoted import Quoted
from catalog.tables import DATA
from training import classifier, recombining
from training.corpus import CORPUS, SEALED, Example

CUTTER = {"c1": 0.1, "c2": 0.1, "max_iterations": 60, "feature.minfreq": 4}
TAGGER = {"c1": 0.02, "c2": 0.1, "max_iterations": 80}
# A share of the words is shown without its role, as in a shop that lacks those goods.
ROLES_HIDDEN = 0.08

Labelled = tuple[list[list[str]], list[str]]


@dataclass(frozen=True)
class Prepared:
    example: Example
    lines: list[Passage]
    whole: Passage

    def setting(self, intent: Intent) -> Setting:
        return Setting(self.example.after, intent, Quoted(self.example.quote))

    def cuts(self, setting: Setting) -> Iterator[Labelled]:
        for own, kinds, runs in self.lines:
            seen = cutting_features(own, kinds, setting, "\n" in self.example.text)
            yield seen, _kinds(runs, len(own))

    def spans(self, setting: Setting) -> Labelled:
        own, kinds, runs = self.whole
        untagged = [run._replace(label=KIND_OF[run.label]) for run in runs]
        return role_features(own, kinds, untagged, setting), [run.label for run in runs]

    def buckets(self, after: After) -> list[int]:
        own, kinds, _ = self.whole
        quote = Quoted(self.example.quote if after is After.QUOTE else ())
        return sorted(buckets_of(intent_features(own, kinds, after, quote)))


def fingerprint() -> str:
    """Changes with the corpus, and with the code that turns it into features."""
    corpus = sorted(path for path in CORPUS.glob("*.tsv") if not path.name.startswith(SEALED))
    modules = (features, pieces, quote_features, quoted, senses, recombining, classifier)
    code = [Path(str(module.__file__)) for module in modules]
    digest = hashlib.sha256()
    tables = (DATA / "reader" / "spellings.tsv", DATA / senses.SENSES_FILE)
    for path in (*corpus, *tables, *code, Path(__file__)):
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()


def train(examples: Sequence[Example], roles: Roles, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    examples = [*examples, *recombining.bare_names(examples)]
    written = [_prepare(example, roles) for example in examples]
    rows = [each.buckets(each.example.after) for each in written]
    guessed = zip(written, classifier.unseen_intents(rows, examples), strict=True)
    told = [(each, each.setting(intent)) for each, intent in guessed]
    mixed = zip(recombining.recombined(examples), told, strict=True)
    others = ((_prepare(other, roles), setting.intent) for other, (_, setting) in mixed if other)
    told += [(other, other.setting(intent)) for other, intent in others]
    # The first CRF takes as long as all the rest, which does not need it.
    with ProcessPoolExecutor(1) as other_core:
        cutter = other_core.submit(_fit_cutter, told, folder)
        spans = (each.spans(setting) for each, setting in told if each.whole.runs)
        _fit_chain(spans, folder / ROLES_FILE, TAGGER)
        for each in written:
            if after := recombining.elsewhere(each.example):
                rows.append(each.buckets(after))
                examples.append(each.example)
        classifier.fit(rows, examples, folder, fingerprint())
        cutter.result()


def _prepare(example: Example, roles: Roles) -> Prepared:
    lines, chance = [], recombining.dice(example, "roles")
    for own, tags in example.lines():
        kinds = kinds_of(own, lambda word: "" if chance.random() < ROLES_HIDDEN else roles(word))
        lines.append(Passage(own, kinds, with_evident_counts(own, kinds, runs_of(tags))))
    return Prepared(example, lines, as_one(lines))


def _kinds(runs: Sequence[Run], length: int) -> list[str]:
    """Only goods and quantities often stand twice in a row, so only they mark their beginning."""
    labels = [OUTSIDE] * length
    for tag, first, after in runs:
        kind = KIND_OF[tag]
        labels[first:after] = [kind] * (after - first)
        labels[first] = BEGINS * (kind in (GOODS, COUNT)) + kind
    return labels


def _fit_cutter(told: Sequence[tuple[Prepared, Setting]], folder: Path) -> None:
    lines = (line for each, setting in told for line in each.cuts(setting))
    _fit_chain(lines, folder / CUTTER_FILE, CUTTER)


def _fit_chain(sequences: Iterable[Labelled], path: Path, settings: object) -> None:
    trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
    trainer.set("feature.possible_transitions", True)
    for sequence in sequences:
        trainer.append(*sequence)
    trainer.train(str(path))
    path.write_bytes(zlib.compress(path.read_bytes()))


def is_stale() -> bool:
    manifest = json.loads((learned.TRAINED / MANIFEST_FILE).read_bytes())
    return bool(manifest["fingerprint"] != fingerprint())
