"""The trained parts: a linear classifier of intents, and two CRFs that find and tag spans."""

import json
import threading
import zlib
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from math import exp, prod, sqrt
from pathlib import Path
from typing import NamedTuple

import pycrfsuite

from agent.reading.labels import Intent
from catalog.tables import DATA

TRAINED = DATA / "reader" / "trained"
CUTTER_FILE, ROLES_FILE = "spans.bin", "tags.bin"
WEIGHTS_FILE, MANIFEST_FILE = "intents.bin", "manifest.json"
BUCKETS = 1 << 17
_ZERO = 128
_ROWS_WITHOUT_OVERFLOW = 256  # Adler sums wrap at 65,521
REMOVES = "removes"  # scored like an intent beside the main one, and learnt from the `r` spans


def buckets_of(features: Iterable[str]) -> set[int]:
    return {crc % BUCKETS for crc in map(zlib.crc32, map(str.encode, features))}


def _column_sums(rows: bytes, width: int) -> list[int]:
    """The low half of an Adler checksum is the sum of its bytes, five times quicker than `sum`."""
    sums, step = [0] * width, _ROWS_WITHOUT_OVERFLOW * width
    for block in (rows[at : at + step] for at in range(0, len(rows), step)):
        sums = [old + (zlib.adler32(block[at::width], 0) & 0xFFFF) for at, old in enumerate(sums)]
    return sums


class Scores(NamedTuple):
    main: dict[Intent, float]  # they sum to one
    present: dict[str, float]  # each one's margin for being anywhere in the message


class Crf:
    """One CRF."""

    def __init__(self, path: Path) -> None:
        self._model = zlib.decompress(path.read_bytes())  # the tagger does not copy it
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)
        self._lock = threading.Lock()

    def label(self, features: Sequence[Sequence[str]]) -> list[str]:
        with self._lock:
            labels: list[str] = self._tagger.tag(features)
        return labels

    def odds(self, features: Sequence[Sequence[str]], labels: Sequence[str]) -> list[float]:
        """Return each item's probability of having one of the labels."""
        with self._lock:
            self._tagger.set(features)
            marginal = self._tagger.marginal
            return [sum(marginal(label, at) for label in labels) for at in range(len(features))]


class Learned:
    """Shared by all threads and shops."""

    def __init__(self, folder: Path) -> None:
        manifest = json.loads((folder / MANIFEST_FILE).read_bytes())
        self._main = [Intent(name) for name in manifest["intents"]]
        self._sides: list[str] = manifest["sides"]
        self._biases: list[float] = manifest["biases"]
        self._tag_shares: dict[str, dict[str, float]] = manifest["tag_shares"]
        self._step: float = manifest["step"]
        self._sharpness: float = manifest["sharpness"]
        # For each bucket, a signed byte for each class and one for the square of its rarity. They
        # are shifted because plain bytes are quick to sum.
        shifted = bytes((value + _ZERO) % 256 for value in range(256))
        self._weights = zlib.decompress((folder / WEIGHTS_FILE).read_bytes()).translate(shifted)
        self.cutter = Crf(folder / CUTTER_FILE)
        self.tagger = Crf(folder / ROLES_FILE)

    def score(self, features: Collection[str]) -> Scores:
        width, buckets = len(self._biases) + 1, buckets_of(features)
        rows = b"".join([self._weights[at * width : (at + 1) * width] for at in buckets])
        zero = _ZERO * len(buckets)
        *sums, squares = (total - zero for total in _column_sums(rows, width))
        scale = self._step / sqrt(max(squares, 1))
        margins = [total * scale + bias for total, bias in zip(sums, self._biases, strict=True)]
        count = len(self._main)
        odds = [exp(self._sharpness * margin) for margin in margins[:count]]
        whole = sum(odds)
        return Scores(
            {intent: odd / whole for intent, odd in zip(self._main, odds, strict=True)},
            dict(zip(self._sides, margins[count:], strict=True)),
        )

    def suitability(self, intent: Intent, tags: Collection[str]) -> float:
        """Return how usual it is for a message with this intent to have just these tags."""
        shares = self._tag_shares[intent].items()
        return prod([share if tag in tags else 1 - share for tag, share in shares])


@cache
def shipped() -> Learned:
    return Learned(TRAINED)
