"""An OpenAI-compatible server on loopback that says what a test tells it to."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

TOKENS = 100


@dataclass
class Raw:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    stalls: bool = False
    trickles: bool = False


def answer(content=None, calls=(), finish="stop", usage=TOKENS, **message):
    message |= {"role": "assistant", "content": content, "tool_calls": list(calls) or None}
    choice = {"index": 0, "message": message, "finish_reason": finish}
    body = {"choices": [choice], "usage": usage and {"total_tokens": usage}}
    return Raw(json.dumps(body).encode())


def call(name, arguments=None, **fields):
    arguments = json.dumps(fields) if arguments is None else arguments
    return {"id": "same", "type": "function", "function": {"name": name, "arguments": arguments}}


def calling(name, **fields):
    return answer(calls=[call(name, **fields)], finish="tool_calls")


def search(query, **more):
    return call("search", query=query, **more)


def item(said, quantity="", product="", **more):
    return {"said": said, "quantity": quantity, "product": product, **more}


def add(*items, **more):
    return call("change_quote", add=items, **more)


def edit(said, *lines, **more):
    return {"said": said, "lines": lines, **more}


def edits(*each, **more):
    return call("change_quote", edit=each, **more)


def remove(said, *lines):
    return call("change_quote", remove=[edit(said, *lines)])


# Turns that others follow.
QUOTED = (
    "20 sacos de cimento, 10 joelho soldável 25 e 4 te 20",
    add(
        item("20 sacos de cimento", "20", "cimento"),
        item("10 joelho soldável 25", "10", "joelho soldável 25"),
        item("4 te 20", "4", "tê 20"),
    ),
)
LISTED = ("tem martelo?", search("martelo"))  # the Tramontina at R$ 42, and the Vonder at R$ 31


def shown(request):
    """The fields and the base reply in a writing request."""
    data, rest = request["messages"][1]["content"].split("\n\nBase reply:\n", 1)
    return json.loads(data) | {"base_reply": rest.rpartition("\n\n")[0]}


def faithful(request):
    return answer("Olá! " + shown(request)["base_reply"])


def rejects(request):
    """What real servers answer with a 400."""
    messages = request["messages"]
    calls = [made for message in messages for made in message.get("tool_calls", ())]
    results = [message["tool_call_id"] for message in messages if message["role"] == "tool"]
    try:
        for made in calls:
            json.loads(made["function"]["arguments"])
    except ValueError:
        return True
    unpaired = [made["id"] for made in calls] != results or len(set(results)) < len(results)
    return unpaired or messages[-1]["role"] == "assistant"


class ScriptedServer(ThreadingHTTPServer):
    """Requests with tools get `understands`, others `writes`. A script's last line repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.closing = Event()
        self.script()
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, understands=None, writes=faithful):
        scripts = {True: understands or answer("Claro!"), False: writes}
        self.scripts = {k: list(v) if isinstance(v, list) else [v] for k, v in scripts.items()}
        self.requests = []

    @property
    def writing_requests(self):
        return [request for request in self.requests if "tools" not in request]

    def next_answer(self, request):
        self.requests.append(request)
        if rejects(request):
            return Raw(b'{"error": {"message": "bad history"}}', 400)
        script = self.scripts["tools" in request]
        line = script.pop(0) if len(script) > 1 else script[0]
        return line(request) if callable(line) else line

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        raw = self.server.next_answer(request)
        if raw.stalls:
            self.server.closing.wait()
            return
        with suppress(OSError):
            self.send_response(raw.status)
            for name, value in ({"Content-Type": "application/json"} | raw.headers).items():
                self.send_header(name, value)
            self.end_headers()
            while raw.trickles and not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
            self.wfile.write(raw.body)

    def log_message(self, *args):
        pass
