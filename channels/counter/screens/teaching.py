"""Teaching a synonym. It is tried on a copy of the index before anything is saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from aiohttp import web
from pydantic import Field

from channels.counter.exchange import RefusalError, RequestForm
from channels.counter.routing import action, query
from channels.counter.shapes import JsonObject, found_json
from channels.staff.desk import Desk
from index.synonym_file import MAX_SIDE, Synonym, SynonymError, forget_synonym, teach_synonym
from units.scanner import tokenize
from units.text import fold
from units.tokens import Measure


class Pair(RequestForm):
    said: str = Field(min_length=1, max_length=MAX_SIDE)
    means: str = Field(min_length=1, max_length=MAX_SIDE)


class Teaching:
    def __init__(self, desk: Desk, synonyms_file: Path) -> None:
        self._desk = desk
        self._file = synonyms_file

    def routes(self) -> list[web.RouteDef]:
        return [
            query("/api/synonyms", RequestForm, self._list),
            action("/api/synonyms/preview", Pair, self._preview),
            action("/api/synonyms", Pair, self._teach),
            action("/api/synonyms/forget", Pair, self._forget),
        ]

    def _taught(self) -> list[Synonym]:
        synonyms = self._desk.assistant.index.synonyms
        return [each for each in synonyms if each.source == str(self._file)]

    def _list(self, _: RequestForm) -> JsonObject:
        dead = set(self._desk.assistant.index.dead_synonyms)
        taught = reversed(self._taught())
        return {"taught": [{"said": s.said, "means": s.means, "dead": s in dead} for s in taught]}

    def _preview(self, pair: Pair) -> JsonObject:
        said = _to_teach(pair)
        if fold(said).split() == fold(pair.means).split():
            raise RefusalError(422, "Os dois lados são iguais.")
        index = self._desk.assistant.index
        synonym = Synonym(said, pair.means.lower())
        if index.with_synonyms([synonym]).dead_synonyms:
            # The search forgives slang and typos, so it can show how the catalogue spells it.
            alike = index.search(pair.means).hits
            hint = f" Use as palavras do cadastro, como em “{alike[0].name}”." if alike else ""
            raise RefusalError(422, f"Nenhum produto do catálogo tem “{pair.means}” no nome.{hint}")
        replaced = [each for each in self._taught() if fold(each.said) == fold(said)]
        kept = [each for each in index.synonyms if each not in replaced]
        result = index.with_synonyms([synonym, *kept]).search(said)
        if not result.total:
            raise RefusalError(422, f"Mesmo com este sinônimo, “{said}” não acharia nada.")
        return found_json(result) | {
            "size_left_out": said != pair.said.lower(),
            "replaces": [each.means for each in replaced],
            "before": found_json(index.search(said)),
        }

    def _teach(self, pair: Pair) -> JsonObject:
        found = self._preview(pair)
        with self._changing():
            teach_synonym(self._file, _to_teach(pair), pair.means)
        return found

    def _forget(self, pair: Pair) -> JsonObject:
        with self._changing():
            forget_synonym(self._file, pair.said, pair.means)
        return {}

    @contextmanager
    def _changing(self) -> Iterator[None]:
        name = self._file.name
        try:
            yield
        except SynonymError as error:
            reason = f"Não gravei: a palavra começa com # ou aspas, ou {name} tem uma linha errada."
            raise RefusalError(422, reason) from error
        except OSError as error:
            reason = f"Não consegui gravar {name}. Se estiver aberto no Excel, feche-o."
            raise RefusalError(503, reason) from error
        self._desk.refresh_synonyms()


def _to_teach(pair: Pair) -> str:
    """A size inside a synonym would be swallowed, and any size would then answer for it."""
    said = pair.said.lower()
    sizes, meant = (_sizes(side) for side in (said, pair.means))
    if not sizes or [size.value for size in sizes] == [size.value for size in meant]:
        return said
    if meant:
        raise RefusalError(422, "As medidas dos dois lados são diferentes. Ensine só o nome.")
    for size in reversed(sizes):
        said = f"{said[: size.start]} {said[size.end :]}"
    words = [word for word in said.split() if word != "x"]
    while words and words[-1] in ("de", "com"):
        words.pop()
    if not words:
        raise RefusalError(422, "Uma medida sozinha não pode ser sinônimo. Ensine o nome.")
    return " ".join(words)


def _sizes(text: str) -> list[Measure]:
    return [token for token in tokenize(text) if isinstance(token, Measure)]
