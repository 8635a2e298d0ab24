"""Three general engines, each set up to require every word. A search returns up to eight codes."""

import http.client
import re
import socket
import sqlite3
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import orjson
import tantivy

from catalog.lexicon import FILLERS, plain
from catalog.product import Product
from index.results import PAGE
from index.synonym_file import Synonym

_TOKEN = re.compile(r"\d+(?:[.,/]\d+)*|[a-z]+")
_SHORTEST_FOR_TYPO = 5
_WAIT_SECONDS = 120


def _tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(plain(text)) if token not in FILLERS]


class _Expanding:
    """Neither tantivy nor FTS5 takes synonyms, so their queries are expanded beforehand."""

    def __init__(self, synonyms: Sequence[Synonym]) -> None:
        self._means: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
        for synonym in synonyms:
            if means := _tokens(synonym.means):
                self._means[tuple(_tokens(synonym.said))].append(means)

    def groups(self, text: str) -> Iterator[list[list[str]]]:
        """Yield, for each word or phrase, the word lists of which one is required."""
        words = _tokens(text)
        while words:
            length = next((n for n in (4, 3, 2) if tuple(words[:n]) in self._means), 1)
            yield [words[:length], *self._means.get(tuple(words[:length]), [])]
            words = words[length:]


class Tantivy(_Expanding):
    """In process and in memory, with one typo allowed in words of five letters or more."""

    def __init__(self, products: Sequence[Product], synonyms: Sequence[Synonym] = ()) -> None:
        super().__init__(synonyms)
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("text", tokenizer_name="whitespace")
        self._schema = builder.build()
        index = tantivy.Index(self._schema)
        writer = index.writer(num_threads=1)  # one segment, so that a document's number is its row
        for product in products:
            writer.add_document(tantivy.Document(text=" ".join(_tokens(product.description))))
        writer.commit()
        index.reload()
        self._searcher, self._skus = index.searcher(), [product.sku for product in products]

    def _word(self, word: str) -> tantivy.Query:
        if word.isalpha() and len(word) >= _SHORTEST_FOR_TYPO:
            return tantivy.Query.fuzzy_term_query(self._schema, "text", word, distance=1)
        return tantivy.Query.term_query(self._schema, "text", word)

    @staticmethod
    def _joined(occur: tantivy.Occur, parts: list[tantivy.Query]) -> tantivy.Query:
        return (
            parts[0]
            if len(parts) == 1
            else tantivy.Query.boolean_query([(occur, p) for p in parts])
        )

    def __call__(self, text: str) -> list[str]:
        must, should = tantivy.Occur.Must, tantivy.Occur.Should
        required = [
            self._joined(
                should, [self._joined(must, list(map(self._word, each))) for each in group]
            )
            for group in self.groups(text)
        ]
        hits = self._searcher.search(self._joined(must, required), PAGE).hits
        return [self._skus[address.doc] for _, address in hits]


class Fts5(_Expanding):
    def __init__(self, products: Sequence[Product], synonyms: Sequence[Synonym] = ()) -> None:
        super().__init__(synonyms)
        self._database = sqlite3.connect(":memory:")
        self._database.execute(
            "CREATE VIRTUAL TABLE rows USING"
            " fts5(sku UNINDEXED, text, tokenize=\"unicode61 tokenchars '.,/'\")"
        )
        rows = [(product.sku, " ".join(_tokens(product.description))) for product in products]
        self._database.executemany("INSERT INTO rows VALUES (?, ?)", rows)

    def __call__(self, text: str) -> list[str]:
        query = " AND ".join(
            "(" + " OR ".join("(" + " ".join(f'"{w}"' for w in each) + ")" for each in group) + ")"
            for group in self.groups(text)
        )
        sql = "SELECT sku FROM rows WHERE rows MATCH ? ORDER BY rank LIMIT ?"
        return [sku for (sku,) in self._database.execute(sql, (query or '""', PAGE))]


class Meilisearch:
    """Over one kept-alive loopback connection, with our synonyms and no typos in numbers."""

    def __init__(self, port: int, products: Sequence[Product], synonyms: Sequence[Synonym]) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=_WAIT_SECONDS)
        self._skus = [product.sku for product in products]
        means = defaultdict(list)
        for synonym in synonyms:
            means[" ".join(_tokens(synonym.said))].append(" ".join(_tokens(synonym.means)))
        rows = [
            {"id": at, "text": " ".join(_tokens(p.description))} for at, p in enumerate(products)
        ]
        numbers = sorted({word for row in rows for word in re.findall(r"\d+", str(row["text"]))})
        settings = {
            "searchableAttributes": ["text"],
            "synonyms": means,
            "nonSeparatorTokens": ["/", ",", "."],
            "typoTolerance": {"disableOnWords": numbers},
        }
        self._finish(self._call("DELETE", "/indexes/rows"))
        self._finish(self._call("PATCH", "/indexes/rows/settings", settings))
        self._finish(self._call("POST", "/indexes/rows/documents?primaryKey=id", rows))

    def _call(self, method: str, path: str, body: object = None) -> Any:
        sent = None if body is None else orjson.dumps(body)
        self._connection.request(method, path, sent, {"Content-Type": "application/json"})
        return orjson.loads(self._connection.getresponse().read())

    def _finish(self, task: Any) -> None:
        for _ in range(_WAIT_SECONDS * 10):
            if self._call("GET", f"/tasks/{task['taskUid']}")["finishedAt"]:
                return
            time.sleep(0.1)
        raise TimeoutError("Meilisearch did not finish indexing")

    def __call__(self, text: str) -> list[str]:
        body = {"q": " ".join(_tokens(text)) + " ", "limit": PAGE, "matchingStrategy": "all"}
        return [
            self._skus[hit["id"]]
            for hit in self._call("POST", "/indexes/rows/search", body)["hits"]
        ]


@contextmanager
def meilisearch_server(program: str) -> Iterator[int]:
    """Run Meilisearch on a free loopback port, in a folder of its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [program, "--http-addr", f"127.0.0.1:{port}", "--no-analytics", "--log-level", "OFF"]
    with tempfile.TemporaryDirectory() as folder:
        quiet = subprocess.DEVNULL
        server = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
        try:
            for _ in range(100):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield port
        finally:
            server.terminate()
            server.wait()
