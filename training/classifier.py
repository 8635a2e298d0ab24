"""Fitting the classifier of intents, and writing it as a table of bytes."""

import json
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from agent.reading.labels import Intent, Tag
from agent.reading.learned import BUCKETS, MANIFEST_FILE, REMOVES, WEIGHTS_FILE
from training.corpus import Example
from training.recombining import dice

CLASSIFIER_C = 1.5
SHARPNESS = 5.0  # makes a confidence about the share of such messages that is right
SIDES = "delivery payment hours location service discount order lookup edit clear advice note"
_TELLING = tuple(map(Tag, "pvqtroasxn"))
_RARE = 0.02  # the tagger slips, so no tag rules an intent out
_FOLDS = 4
_LARGEST_WEIGHT = 127
_NEGLIGIBLE = 1  # such weights decide nothing, and would keep the file from being compressed

Rows = list[list[int]]  # each message's buckets


def unseen_intents(rows: Rows, examples: Sequence[Example]) -> list[Intent]:
    """Take each intent from a classifier that never saw the message, so the CRFs meet its slips."""
    intents = [example.intents[0].value for example in examples]
    folds = PredefinedSplit([dice(example, "fold").randrange(_FOLDS) for example in examples])
    guessed = cross_val_predict(_svm(), _matrix(rows)[0], np.array(intents), cv=folds, n_jobs=2)
    return list(map(Intent, guessed))


def _matrix(rows: Rows) -> tuple[csr_matrix, NDArray[np.float64]]:
    """Return the rows at unit length with rare features weighing more, and each weight squared."""
    columns = np.concatenate(rows)
    rarity = np.log(len(rows) / (1 + np.bincount(columns, minlength=BUCKETS)))
    squares = np.maximum(np.round((rarity / rarity.max()) ** 2 * _LARGEST_WEIGHT), 1)
    starts = np.cumsum([0, *map(len, rows)])
    matrix = csr_matrix((np.sqrt(squares)[columns], columns, starts), shape=(len(rows), BUCKETS))
    return normalize(matrix), squares


def fit(rows: Rows, examples: Sequence[Example], folder: Path, fingerprint: str) -> None:
    matrix, squares = _matrix(rows)
    main = _svm().fit(matrix, [example.intents[0].value for example in examples])
    sides = [*SIDES.split(), REMOVES]
    present = [_svm().fit(matrix, [_has(example, side) for example in examples]) for side in sides]
    weights = np.vstack([model.coef_ for model in (main, *present)]) * np.sqrt(squares)
    step = float(np.abs(weights).max()) / _LARGEST_WEIGHT
    small = np.round(np.vstack([weights / step, squares]).T).astype(np.int8)
    own = small[:, :-1]
    own[np.abs(own) <= _NEGLIGIBLE] = 0
    (folder / WEIGHTS_FILE).write_bytes(zlib.compress(small.tobytes()))
    manifest = {
        "fingerprint": fingerprint,
        "intents": main.classes_.tolist(),
        "sides": sides,
        "biases": [
            round(float(bias), 5) for model in (main, *present) for bias in model.intercept_
        ],
        "tag_shares": _tag_shares(examples),
        "step": round(step, 8),
        "sharpness": SHARPNESS,
    }
    (folder / MANIFEST_FILE).write_text(json.dumps(manifest) + "\n", encoding="utf-8")


def _tag_shares(examples: Sequence[Example]) -> dict[str, dict[str, float]]:
    """Return, for each intent, the share of its messages that have each tag."""
    messages = Counter(example.intents[0] for example in examples)
    tagged = Counter((e.intents[0], tag) for e in examples for tag in {s.tag for s in e.spans})
    return {
        intent: {
            tag: round(_RARE + (1 - 2 * _RARE) * tagged[intent, tag] / count, 3) for tag in _TELLING
        }
        for intent, count in sorted(messages.items())
    }


def _has(example: Example, side: str) -> bool:
    if side == REMOVES:
        return any(span.tag is Tag.REMOVE for span in example.spans)
    return Intent(side) in example.intents


def _svm() -> LinearSVC:
    return LinearSVC(C=CLASSIFIER_C, dual=True, tol=0.03, random_state=0)
