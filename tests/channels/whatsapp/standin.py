"""A local stand-in for Meta: it posts signed webhooks, judges our sends, and injects errors."""

import asyncio
import hashlib
import hmac
import io
import itertools
import time
from collections import defaultdict, deque
from dataclasses import dataclass

import aiohttp
import orjson
from aiohttp import web

from tests.channels.whatsapp.limits import InvalidError, check_send, require

TOKEN, SECRET, VERIFY, PHONE_ID = "token-s3cret", "app-s3cret", "verify-s3cret", "1000200030004"
ACCOUNT_ID, APP_ID = "5000600070008", "900"
PASSWORD = "counter-s3cret-phrase"
DAY = 24 * 3600
_ids = itertools.count(1)


def message(sender, kind, content, *, age=0, **more):
    key = "from_user_id" if "." in sender else "from"
    stamp = str(int(time.time() - age))
    head = {key: sender, "id": f"wamid.in{next(_ids)}", "timestamp": stamp, "type": kind}
    return head | {kind: content} | more


def text(sender, body, **more):
    return message(sender, "text", {"body": body}, **more)


def change(field="messages", phone_id=PHONE_ID, **value):
    head = {"messaging_product": "whatsapp", "metadata": {"phone_number_id": phone_id}}
    return {"field": field, "value": head | value}


def envelope(*entries):
    """Each entry is a list of changes."""
    listed = [{"id": "1", "changes": changes} for changes in entries]
    return {"object": "whatsapp_business_account", "entry": listed}


def signature(raw, secret=SECRET):
    return "sha256=" + hmac.new(secret.encode(), raw, hashlib.sha256).hexdigest()


def is_mono_opus(data):
    return data.startswith(b"OggS") and data[28:36] == b"OpusHead" and data[37] == 1


def refusal(code, status=400, **more):
    error = {"code": code, "message": "Refused for 5511987654321", "type": "OAuthException"}
    return web.json_response({"error": error | more}, status=status)


@dataclass(frozen=True)
class Sent:
    id: str
    to: str
    body: dict
    at: float

    @property
    def text(self):
        content = self.body[self.body["type"]]
        if self.body["type"] == "audio":
            return ""
        if self.body["type"] == "document":
            return content["filename"]
        if self.body["type"] == "template":
            return content["components"][0]["parameters"][0]["text"]
        return content["body"] if self.body["type"] == "text" else content["body"]["text"]

    @property
    def ref(self):
        return self.body["biz_opaque_callback_data"].partition("/")[0]


class Meta:
    """`faults[address]` scripts the next sends: an error code, the arguments of `refusal`,
    ("http", n), "hang" or "drop". `outage` is the fault of every other send.
    """

    def __init__(self):
        self.sent = []
        self.marks = []
        self.violations = []
        self.attempts = defaultdict(list)
        self.faults = defaultdict(deque)
        self.outage = None
        self.subscribed = []
        self.windows = {}
        self.media = {}
        self.media_url = None
        self.expired_urls = 0
        self.failed_uploads = 0
        self.transcripts = deque()
        self.uploads = []
        self.speech = deque()
        self.spoken = []
        self.webhook_url = ""
        self.on_send = lambda sent: None
        self._allowance = defaultdict(float)

    async def __aenter__(self):
        app = web.Application(client_max_size=2**25)
        app.router.add_post(f"/v26.0/{PHONE_ID}/messages", self._messages)
        app.router.add_post(f"/v26.0/{PHONE_ID}/media", self._upload)
        app.router.add_get("/v26.0/{id}", self._about)
        app.router.add_get(f"/v26.0/{ACCOUNT_ID}/subscribed_apps", self._subscribed_apps)
        app.router.add_post(f"/v26.0/{ACCOUNT_ID}/subscribed_apps", self._subscribe)
        app.router.add_get("/files/{id}", self._file)
        app.router.add_post("/v1/audio/transcriptions", self._transcribe)
        app.router.add_post("/v1/audio/speech", self._speak)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        return self

    async def __aexit__(self, *_):
        await self.session.close()
        await self._runner.cleanup()

    @property
    def environment(self):
        return {
            "WHATSAPP_TOKEN": TOKEN,
            "WHATSAPP_APP_SECRET": SECRET,
            "WHATSAPP_VERIFY_TOKEN": VERIFY,
            "WHATSAPP_PHONE_ID": PHONE_ID,
            "WHATSAPP_API_URL": f"{self.url}/v26.0",
            "BALCAO_STAFF_PASSWORD": PASSWORD,
        }

    def to(self, address):
        return [sent for sent in self.sent if sent.to == address.removeprefix("+")]

    async def post(self, body, headers=None):
        raw = body if isinstance(body, bytes) else orjson.dumps(body)
        headers = {"X-Hub-Signature-256": signature(raw)} if headers is None else headers
        data = raw if len(raw) < 2**20 else io.BytesIO(raw)
        async with self.session.post(self.webhook_url, data=data, headers=headers) as response:
            return response.status

    async def deliver(self, *messages, **value):
        for item in messages:
            for address in filter(None, (item.get("from"), item.get("from_user_id"))):
                self.windows[address] = max(self.windows.get(address, 0), int(item["timestamp"]))
        return await self.post(envelope([change(messages=list(messages), **value)]))

    async def report(self, sent, status, code=None):
        item = {"id": sent.id, "status": status, "timestamp": str(int(time.time()))}
        item["biz_opaque_callback_data"] = sent.body["biz_opaque_callback_data"]
        item |= {"errors": [{"code": code}]} if code else {}
        return await self.post(envelope([change(statuses=[item])]))

    async def _messages(self, request):
        try:
            body = orjson.loads(await request.read())
        except ConnectionError:  # the sender was killed after the headers
            return web.Response(status=400)
        try:
            require(request.headers.get("Authorization") == f"Bearer {TOKEN}", "token")
            require(request.content_type == "application/json", "content type")
            require(body.get("messaging_product") == "whatsapp", "messaging_product")
            if body.get("status") == "read":
                self.marks.append((body["message_id"], "typing_indicator" in body))
                return web.json_response({"success": True})
            check_send(body)
            require("document" not in body or body["document"]["id"] in self.media, "media id")
            require("audio" not in body or is_mono_opus(self.media[body["audio"]["id"]]), "audio")
            address = body.get("to", "").removeprefix("+") or body["recipient"]
            self.attempts[address].append(time.monotonic())
            return await self._send(request, address, body)
        except InvalidError as error:
            self.violations.append(str(error))
            return refusal(100)

    async def _send(self, request, address, body):
        fault = self.faults[address].popleft() if self.faults.get(address) else self.outage
        if isinstance(fault, int):
            return refusal(fault)
        if isinstance(fault, dict):
            return refusal(**fault)
        if isinstance(fault, tuple):
            return web.Response(status=fault[1], text="<html>upstream</html>")
        is_open = time.time() - self.windows.get(address, 0) < DAY
        require(is_open or body["type"] == "template", "free text outside the window")
        now = time.monotonic()
        self._allowance[address] = max(self._allowance[address], now) + 6
        require(self._allowance[address] - now <= 45 * 6, "pair limit")
        sent = Sent(f"wamid.out{next(_ids)}", address, body, now)
        self.sent.append(sent)
        self.on_send(sent)
        if fault == "hang":
            await asyncio.sleep(30)
        if fault == "drop":
            request.transport.close()
        return web.json_response({"messages": [{"id": sent.id}]})

    async def _upload(self, request):
        form = await request.post()
        with form["file"].file as file:
            data = file.read()
        if self.failed_uploads:
            self.failed_uploads -= 1
            request.transport.close()
        is_ours = request.headers.get("Authorization") == f"Bearer {TOKEN}"
        is_typed = form["type"] == form["file"].content_type
        if not (is_ours and is_typed and form["messaging_product"] == "whatsapp"):
            self.violations.append("upload")
            return refusal(100)
        self.media[key := f"media{next(_ids)}"] = data
        return web.json_response({"id": key})

    async def _about(self, request):
        key = request.match_info["id"]
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return refusal(190, 401)
        if key == PHONE_ID:
            return web.json_response({"verified_name": "Loja", "display_phone_number": "+55 11 0"})
        if key == "app":
            return web.json_response({"id": APP_ID})
        if key not in self.media:
            return refusal(100)
        url = self.media_url or f"{self.url}/files/{key}"
        return web.json_response({"url": url, "mime_type": "audio/ogg; codecs=opus", "id": key})

    async def _subscribe(self, request):
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return web.Response(status=401)
        self.subscribed.append(APP_ID)
        return web.json_response({"success": True})

    async def _subscribed_apps(self, _):
        apps = [{"id": app, "name": f"App {app}"} for app in self.subscribed]
        return web.json_response({"data": [{"whatsapp_business_api_data": app} for app in apps]})

    async def _file(self, request):
        if self.expired_urls:
            self.expired_urls -= 1
            return web.Response(status=404)
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return web.Response(status=401)
        found = self.media[request.match_info["id"]]
        if isinstance(found, str):
            raise web.HTTPFound(found)
        return web.Response(body=found)

    async def _speak(self, request):
        self.spoken.append(await request.json())
        answer = self.speech.popleft()
        if answer == "hang":
            await asyncio.sleep(30)
        return web.Response(status=answer) if isinstance(answer, int) else web.Response(body=answer)

    async def _transcribe(self, request):
        form = await request.post()
        with form["file"].file as upload:
            fields = {**form, "file": (form["file"].filename, upload.read())}
        self.uploads.append(fields | {"key": request.headers.get("Authorization")})
        answer = self.transcripts.popleft()
        if isinstance(answer, int):
            return web.json_response({"error": {"message": "quota of org-123"}}, status=answer)
        return web.json_response(answer if isinstance(answer, dict) else {"text": answer})
