"""Fitting the tagger and the classifier. The same corpus gives the same files."""

import hashlib
import json
import random
import zlib
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from agent.reading import features, learned, pieces
from agent.reading.features import Roles, intent_features, kinds_of, tagging_features
from agent.reading.labels import Intent
from agent.reading.learned import BUCKETS, MANIFEST_FILE, TAGGER_FILE, WEIGHTS_FILE, bucket
from catalog.tables import DATA
from training.corpus import CORPUS, SEALED, Example

TAGGER = {"c1": 0.03, "c2": 0.03, "max_iterations": 60, "feature.minfreq": 2}
CLASSIFIER_C = 2.0
SHARPNESS = 5.0
# A share of the words is shown without its role, or with nothing but its role, as in a shop whose
# goods the corpus lacks.
ROLES_HIDDEN, WORDS_HIDDEN = 0.1, 0.15
SIDES = "delivery payment hours location service discount order lookup edit clear advice"
_FOLDS = 2
_LARGEST_WEIGHT = 127

Line = tuple[list[list[str]], list[str]]


def fingerprint() -> str:
    """Changes with the corpus, and with the code that turns it into features."""
    corpus = sorted(path for path in CORPUS.glob("*.tsv") if not path.name.startswith(SEALED))
    code = [Path(str(module.__file__)) for module in (features, pieces)]
    digest = hashlib.sha256()
    for path in (*corpus, DATA / "reader" / "spellings.tsv", *code, Path(__file__)):
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()


def train(examples: Sequence[Example], roles: Roles, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    chance = random.Random(0)
    lines = [_lines(example, roles, chance) for example in examples]
    _fit_tagger(lines, folder / TAGGER_FILE, "lbfgs", TAGGER)
    seen = [
        _intent_features(example, roles, tags)
        for example, tags in zip(examples, _unseen_tags(lines), strict=True)
    ]
    gold = [_intent_features(e, roles, [t for _, t in own]) for e, own in zip(examples, lines)]
    _fit_classifier([*seen, *gold], [*examples, *examples], folder)


def _lines(example: Example, roles: Roles, chance: random.Random) -> list[Line]:
    lines = []
    for cut, tags in example.lines():
        kinds = kinds_of(cut, lambda word: "" if chance.random() < ROLES_HIDDEN else roles(word))
        for at, (piece, tag) in enumerate(zip(cut, tags, strict=True)):
            is_goods = tag[-1] in "ptr" and len(tag) <= 2 and kinds[at] == "wordnoun"
            if is_goods and chance.random() < WORDS_HIDDEN:
                cut[at] = piece._replace(text="?" * 2)
        lines.append((tagging_features(cut, kinds, example.after, "\n" in example.text), tags))
    return lines


def _fit_tagger(
    messages: Sequence[list[Line]], path: Path, algorithm: str, settings: dict[str, float]
) -> None:
    trainer = pycrfsuite.Trainer(algorithm, settings, verbose=False)
    trainer.set("feature.possible_transitions", True)
    for lines in messages:
        for line in lines:
            trainer.append(*line)
    trainer.train(str(path))


def _unseen_tags(messages: Sequence[list[Line]]) -> list[list[list[str]]]:
    """Tag each message with a quick tagger that never saw it, so the classifier meets its slips."""
    tagged: list[list[list[str]]] = [[] for _ in messages]
    with TemporaryDirectory() as scratch:
        for fold in range(_FOLDS):
            path = Path(scratch) / str(fold)
            others = [lines for at, lines in enumerate(messages) if at % _FOLDS != fold]
            _fit_tagger(others, path, "pa", {"max_iterations": 4})
            tagger = pycrfsuite.Tagger()
            tagger.open(str(path))
            for at in range(fold, len(messages), _FOLDS):
                tagged[at] = [tagger.tag(line) for line, _ in messages[at]]
            tagger.close()
    return tagged


def _intent_features(example: Example, roles: Roles, tags: list[list[str]]) -> list[int]:
    cut = [piece for line, _ in example.lines() for piece in line]
    flat = [tag for line in tags for tag in line]
    return sorted(set(map(bucket, intent_features(cut, kinds_of(cut, roles), flat, example.after))))


def _fit_classifier(rows: list[list[int]], examples: Sequence[Example], folder: Path) -> None:
    sizes = np.array([len(row) for row in rows])
    starts = np.concatenate([[0], sizes.cumsum()])
    values = np.repeat(sizes**-0.5, sizes)
    matrix = csr_matrix((values, np.concatenate(rows), starts), shape=(len(rows), BUCKETS))
    main = _svm().fit(matrix, [example.intents[0].value for example in examples])
    sides = [Intent(name) for name in SIDES.split()]
    present = [_svm().fit(matrix, [side in e.intents for e in examples]) for side in sides]
    weights = np.vstack([model.coef_ for model in (main, *present)])
    step = float(np.abs(weights).max()) / _LARGEST_WEIGHT
    small = np.round(weights.T / step).astype(np.int8)
    (folder / WEIGHTS_FILE).write_bytes(zlib.compress(small.tobytes(order="C")))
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


def _svm() -> LinearSVC:
    return LinearSVC(C=CLASSIFIER_C, dual=True, tol=0.01, random_state=0)


def is_stale() -> bool:
    manifest = json.loads((learned.TRAINED / MANIFEST_FILE).read_bytes())
    return bool(manifest["fingerprint"] != fingerprint())
