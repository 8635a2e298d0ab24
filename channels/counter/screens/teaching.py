"""Teaching a synonym. It is tried on a copy of the index before anything is saved."""

from pathlib import Path

from aiohttp import web
from pydantic import Field

from channels.counter.exchange import Form, RefusalError
from channels.counter.routing import action
from channels.counter.shapes import JsonObject, found_json
from channels.desk import Desk
from index.synonym_file import MAX_SIDE, Synonym, SynonymError, add_synonym
from units.text import fold


class Pair(Form):
    said: str = Field(min_length=1, max_length=MAX_SIDE)
    means: str = Field(min_length=1, max_length=MAX_SIDE)


class Teaching:
    def __init__(self, desk: Desk, synonyms_file: Path) -> None:
        self._desk = desk
        self._file = synonyms_file

    def routes(self) -> list[web.RouteDef]:
        return [
            action("/api/synonyms/preview", Pair, self._preview),
            action("/api/synonyms", Pair, self._teach),
        ]

    def _preview(self, pair: Pair) -> JsonObject:
        if fold(pair.said).split() == fold(pair.means).split():
            raise RefusalError(422, "Os dois lados são iguais.")
        index = self._desk.assistant.index
        synonym = Synonym(pair.said.lower(), pair.means.lower())
        if index.with_synonyms([synonym]).dead_synonyms:
            # The search forgives slang and typos, so it can show how the catalogue spells it.
            alike = index.search(pair.means).hits
            hint = f" Use as palavras do cadastro, como em “{alike[0].name}”." if alike else ""
            raise RefusalError(422, f"Nenhum produto do catálogo tem “{pair.means}” no nome.{hint}")
        result = index.with_synonyms([synonym, *index.synonyms]).search(pair.said)
        if not result.total:
            raise RefusalError(422, f"Mesmo com este sinônimo, “{pair.said}” não acharia nada.")
        return found_json(result)

    def _teach(self, pair: Pair) -> JsonObject:
        found = self._preview(pair)
        try:
            add_synonym(self._file, pair.said, pair.means)
        except SynonymError as error:
            raise RefusalError(422, f"O sinônimo não foi gravado: {error}") from error
        except OSError as error:
            reason = f"Não consegui gravar {self._file.name}. Se estiver aberto no Excel, feche-o."
            raise RefusalError(503, reason) from error
        self._desk.refresh_synonyms()
        return found
