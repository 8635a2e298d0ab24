"""A customer's file becomes text for the paste box, where the clerk checks it."""

import asyncio

from aiohttp import web

from agent.assistant import Assistant
from channels.counter.exchange import RefusalError, answer
from channels.counter.shapes import JsonObject
from channels.files.lists import list_in
from channels.files.opener import Opener
from channels.files.pages import FileFault

_CAUSES = {
    FileFault.TOO_LARGE: "O arquivo é grande demais. Use um menor, ou cole o texto.",
    FileFault.TOO_LONG: "O arquivo tem páginas ou linhas demais. Cole uma parte de cada vez.",
    FileFault.DAMAGED: "O arquivo está vazio ou com defeito.",
    FileFault.LOCKED: "O arquivo tem senha. Peça uma cópia sem senha.",
    FileFault.SLOW: "A leitura demorou demais. Tente com menos páginas.",
    FileFault.UNKNOWN: "Não leio esse tipo de arquivo. Use planilha, PDF, texto ou foto.",
    FileFault.UNSEEN: "A leitura de fotos não está disponível. Fale com quem instalou o Balcão.",
}


class ListFiles:
    def __init__(self, assistant: Assistant, opener: Opener) -> None:
        self._assistant = assistant
        self._opener = opener

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/api/quote/upload", self._upload)]

    async def _upload(self, request: web.Request) -> web.Response:
        data = bytearray()
        async for chunk in request.content.iter_any():
            data += chunk
            if len(data) > self._opener.max_bytes:
                raise RefusalError(413, _CAUSES[FileFault.TOO_LARGE])
        return answer(await asyncio.to_thread(self._read, bytes(data)))

    def _read(self, data: bytes) -> JsonObject:
        opened = self._opener.open(data)
        if isinstance(opened, FileFault):
            raise RefusalError(400, _CAUSES[opened])
        listed = list_in(opened, self._assistant.lexicon)
        if not listed:
            raise RefusalError(400, "Não achei uma lista de produtos neste arquivo.")
        return {"lines": listed.lines, "doubtful": listed.doubtful}
