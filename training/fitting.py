"""Fitting the two CRFs and the classifier. The same corpus gives the same files."""

import hashlib
import json
import random
import zlib
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from agent.reading import features, learned, pieces, senses
from agent.reading.features import (
    BEGINS,
    COUNT,
    GOODS,
    KIND_OF,
    OUTSIDE,
    Roles,
    Run,
    cutting_features,
    intent_features,
    kinds_of,
    role_features,
    runs_of,
    with_evident_counts,
)
from agent.reading.labels import Intent, Tag
from agent.reading.learned import (
    BUCKETS,
    CUTTER_FILE,
    MANIFEST_FILE,
    ROLES_FILE,
    WEIGHTS_FILE,
    Crf,
    bucket,
)
from agent.reading.pieces import LINE_END, Bit
from catalog.tables import DATA
from training import recombining
from training.corpus import CORPUS, SEALED, Example

CUTTER = {"c1": 0.06, "c2": 0.1, "max_iterations": 70, "feature.minfreq": 2}
TAGGER = {"c1": 0.02, "c2": 0.1, "max_iterations": 80}
QUICK = {"max_iterations": 4}
CLASSIFIER_C = 1.0
SHARPNESS = 3.5
# A share of the words is shown without its role, as in a shop that lacks those goods.
ROLES_HIDDEN = 0.08
SIDES = "delivery payment hours location service discount order lookup edit clear advice"
_FOLDS = 2
_LARGEST_WEIGHT = 127

Labelled = tuple[list[list[str]], list[str]]


@dataclass(frozen=True)
class Prepared:
    example: Example
    pieces: list[Bit]
    kinds: list[str]
    runs: list[Run]  # with their tags
    lines: list[Labelled]  # for the CRF that cuts

    @property
    def spans(self) -> Labelled:
        kinds = [run._replace(label=KIND_OF[run.label]) for run in self.runs]
        seen = role_features(self.pieces, self.kinds, kinds, self.example.after)
        return seen, [run.label for run in self.runs]

    def buckets(self, runs: Sequence[Run]) -> list[int]:
        seen = intent_features(self.pieces, self.kinds, runs, self.example.after)
        return sorted(set(map(bucket, seen)))


def fingerprint() -> str:
    """Changes with the corpus, and with the code that turns it into features."""
    corpus = sorted(path for path in CORPUS.glob("*.tsv") if not path.name.startswith(SEALED))
    code = [Path(str(module.__file__)) for module in (features, pieces, senses, recombining)]
    digest = hashlib.sha256()
    tables = (DATA / "reader" / "spellings.tsv", DATA / senses.SENSES_FILE)
    for path in (*corpus, *tables, *code, Path(__file__)):
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()


def train(examples: Sequence[Example], roles: Roles, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    chance = random.Random(0)

    def some_roles(word: str) -> str:
        return "" if chance.random() < ROLES_HIDDEN else roles(word)

    examples = [*examples, *recombining.bare_names(examples, chance)]
    written = [_prepare(example, some_roles) for example in examples]
    mixed = [_prepare(example, some_roles) for example in recombining.recombined(examples, chance)]
    # The first CRF takes as long as all the rest, which does not need it.
    lines = [line for message in (*written, *mixed) for line in message.lines]
    with ProcessPoolExecutor(1) as other_core:
        cutter = other_core.submit(_fit_chain, lines, folder / CUTTER_FILE, "lbfgs", CUTTER)
        spans = (message.spans for message in (*written, *mixed) if message.runs)
        _fit_chain(spans, folder / ROLES_FILE, "lbfgs", TAGGER)
        unseen = zip(written, _unseen(written), strict=True)
        guessed = [each.buckets(runs) for each, runs in unseen]
        elsewhere = (replace(e, example=recombining.moved(e.example, chance)) for e in written)
        known = [each.buckets(each.runs) for each in elsewhere]
        _fit_classifier([*guessed, *known], [*examples, *examples], folder)
        cutter.result()


def _prepare(example: Example, roles: Roles) -> Prepared:
    cut: list[Bit] = []
    kinds: list[str] = []
    runs: list[Run] = []
    lines = []
    for own, own_tags in example.lines():
        own_kinds = kinds_of(own, roles)
        own_runs = with_evident_counts(own, own_kinds, runs_of(own_tags))
        seen = cutting_features(own, own_kinds, example.after, "\n" in example.text)
        lines.append((seen, _kinds(own_runs, len(own))))
        runs += (Run(tag, len(cut) + first, len(cut) + after) for tag, first, after in own_runs)
        cut += (*own, LINE_END)
        kinds += (*own_kinds, LINE_END.text)
    return Prepared(example, cut[:-1], kinds[:-1], runs, lines)


def _kinds(runs: Sequence[Run], length: int) -> list[str]:
    """Only goods and quantities often stand twice in a row, so only they mark their beginning."""
    labels = [OUTSIDE] * length
    for tag, first, after in runs:
        kind = KIND_OF[tag]
        labels[first:after] = [kind] * (after - first)
        labels[first] = BEGINS * (kind in (GOODS, COUNT)) + kind
    return labels


def _fit_chain(sequences: Iterable[Labelled], path: Path, algorithm: str, settings: object) -> None:
    trainer = pycrfsuite.Trainer(algorithm, settings, verbose=False)
    trainer.set("feature.possible_transitions", True)
    for sequence in sequences:
        trainer.append(*sequence)
    trainer.train(str(path))
    path.write_bytes(zlib.compress(path.read_bytes()))


def _unseen(messages: Sequence[Prepared]) -> list[list[Run]]:
    """Tag each message with quick CRFs that never saw it, so the classifier meets their slips."""
    tagged: list[list[Run]] = [[] for _ in messages]
    for fold in range(_FOLDS):
        with TemporaryDirectory() as scratch:
            others = [each for at, each in enumerate(messages) if at % _FOLDS != fold]
            cutter_file, tagger_file = Path(scratch, CUTTER_FILE), Path(scratch, ROLES_FILE)
            _fit_chain((line for each in others for line in each.lines), cutter_file, "pa", QUICK)
            _fit_chain((each.spans for each in others if each.runs), tagger_file, "pa", QUICK)
            cutter, tagger = Crf(cutter_file), Crf(tagger_file)
        for at in range(fold, len(messages), _FOLDS):
            each = messages[at]
            runs = runs_of([kind for seen, _ in each.lines for kind in (*cutter.label(seen), "-")])
            tags = tagger.label(role_features(each.pieces, each.kinds, runs, each.example.after))
            tagged[at] = [run._replace(label=tag) for run, tag in zip(runs, tags, strict=True)]
    return tagged


def _fit_classifier(rows: list[list[int]], examples: Sequence[Example], folder: Path) -> None:
    sizes = np.array([len(row) for row in rows])
    starts = np.concatenate([[0], sizes.cumsum()])
    values = np.repeat(sizes**-0.5, sizes)
    matrix = csr_matrix((values, np.concatenate(rows), starts), shape=(len(rows), BUCKETS))
    main = _svm().fit(matrix, [example.intents[0].value for example in examples])
    sides = [*SIDES.split(), learned.REMOVES]
    present = [_svm().fit(matrix, [_has(example, side) for example in examples]) for side in sides]
    weights = np.vstack([model.coef_ for model in (main, *present)])
    step = float(np.abs(weights).max()) / _LARGEST_WEIGHT
    small = np.round(weights.T / step).astype(np.int8)
    (folder / WEIGHTS_FILE).write_bytes(zlib.compress(small.tobytes()))
    manifest = {
        "fingerprint": fingerprint(),
        "intents": main.classes_.tolist(),
        "sides": sides,
        "biases": [
            round(float(bias), 5) for model in (main, *present) for bias in model.intercept_
        ],
        "step": round(step, 8),
        "sharpness": SHARPNESS,
    }
    (folder / MANIFEST_FILE).write_text(json.dumps(manifest) + "\n", encoding="utf-8")


def _has(example: Example, side: str) -> bool:
    if side == learned.REMOVES:
        return any(span.tag is Tag.REMOVE for span in example.spans)
    return Intent(side) in example.intents


def _svm() -> LinearSVC:
    return LinearSVC(C=CLASSIFIER_C, dual=True, tol=0.01, random_state=0)


def is_stale() -> bool:
    manifest = json.loads((learned.TRAINED / MANIFEST_FILE).read_bytes())
    return bool(manifest["fingerprint"] != fingerprint())
