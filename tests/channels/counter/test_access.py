"""Who gets in: the start-up rule, the login, and the Host and Origin checks."""

import asyncio

import pytest
from aiohttp import WSServerHandshakeError, web

from channels.counter.exchange import RefusalError
from channels.counter.login import (
    ATTEMPT_WINDOW_SECONDS,
    ATTEMPTS_IN_ALL,
    ATTEMPTS_PER_ADDRESS,
    Attempts,
    LoginRequiredError,
)
from channels.counter.passwords import StaffPasswords
from channels.counter.settings import CounterSettings

RIGHT = {"name": "ana", "password": "prumo e nível"}


@pytest.fixture
def passwords(counter):
    passwords = StaffPasswords(counter.shop.state_dir)
    passwords.store(**RIGHT)
    return passwords


@pytest.fixture
async def locked(counter, passwords, aiohttp_client):
    return await aiohttp_client(counter.app(whatsapp=True))


@pytest.mark.parametrize(
    ("exposure", "cause"),
    [
        ({"whatsapp": True}, "WhatsApp"),
        ({"host": "0.0.0.0"}, "0.0.0.0"),
        ({"host": ""}, "every address"),
        ({"settings": CounterSettings(behind_https=True)}, "behind_https"),
        ({"settings": CounterSettings(allowed_hosts=("loja.test",))}, "allowed_hosts"),
    ],
)
def test_an_exposed_page_does_not_start_without_a_login(counter, monkeypatch, exposure, cause):
    with pytest.raises(LoginRequiredError, match=cause):
        counter.app(**exposure)
    monkeypatch.setenv("BALCAO_STAFF_PASSWORD", "senha da loja")
    assert counter.app(**exposure)


async def test_every_api_route_wants_the_login(locked):
    routes = {(route.method, route.resource.canonical) for route in locked.app.router.routes()}
    admitted = set()
    for method, path in routes:
        body = {"data": b"a file"} if path.endswith("/upload") else {"json": {}}
        response = await locked.request(method, path, **(body if method == "POST" else {}))
        if response.status != 401 and not path.startswith("/static/"):
            admitted.add(path)
    assert admitted == {"/", "/healthz", "/api/session", "/api/login"}


async def test_the_guards_hold_under_a_path_prefix(counter, passwords, aiohttp_client):
    outer = web.Application()
    outer.add_subapp("/loja/", counter.app())
    client = await aiohttp_client(outer)
    assert (await client.get("/loja/api/status")).status == 401
    assert (await client.post("/loja/api/login", json=RIGHT)).status == 200
    assert (await client.get("/loja/api/status")).status == 200


async def test_logging_in_and_out(locked):
    assert (await locked.post("/api/login", json=RIGHT | {"password": "errada"})).status == 401
    response = await locked.post("/api/login", json=RIGHT)
    (cookie,) = response.cookies.values()
    assert cookie["httponly"] and cookie["samesite"] == "Strict"
    assert (await locked.get("/api/search?q=cimento")).status == 200

    await locked.post("/api/logout", json={})
    replayed = await locked.get("/api/status", headers={"Cookie": f"{cookie.key}={cookie.value}"})
    assert replayed.status == 401


@pytest.mark.parametrize("change", ["new password", "removed", "file deleted"])
async def test_a_changed_login_ends_its_sessions(locked, passwords, change):
    await locked.post("/api/login", json=RIGHT)
    assert (await locked.get("/api/status")).status == 200
    {
        "new password": lambda: passwords.store("ana", "outra senha"),
        "removed": lambda: passwords.remove("ana"),
        "file deleted": passwords.path.unlink,
    }[change]()
    assert (await locked.get("/api/status")).status == 401


async def test_a_session_expires(counter, passwords, aiohttp_client):
    client = await aiohttp_client(counter.app(CounterSettings(session_hours=1e-9)))
    (cookie,) = (await client.post("/api/login", json=RIGHT)).cookies.values()
    kept = await client.get("/api/status", headers={"Cookie": f"{cookie.key}={cookie.value}"})
    assert kept.status == 401


async def test_parallel_guesses_are_limited_and_then_even_the_right_password_waits(locked):
    guesses = [locked.post("/api/login", json=RIGHT | {"password": str(n)}) for n in range(9)]
    statuses = [response.status for response in await asyncio.gather(*guesses)]
    assert statuses.count(401) == ATTEMPTS_PER_ADDRESS

    response = await locked.post("/api/login", json=RIGHT, headers={"X-Forwarded-For": "other"})
    assert response.status == 429
    assert 0 < int(response.headers["Retry-After"]) <= ATTEMPT_WINDOW_SECONDS


def test_attempts_are_capped_over_all_addresses_until_the_window_passes():
    now = 0
    attempts = Attempts(lambda: now)
    for number in range(ATTEMPTS_IN_ALL):
        attempts.spend(f"address {number}")
    with pytest.raises(RefusalError):
        attempts.spend("another")
    now = ATTEMPT_WINDOW_SECONDS
    attempts.spend("another")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": "localhost.other.test"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "localhost:8000", "Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"X-Forwarded-For": "someone"}, 403),
        ({"X-Real-IP": "someone"}, 403),
    ],
)
async def test_only_the_pages_own_site_may_act(client, counter, headers, status):
    response = await client.post("/api/switches", json={"paused": True}, headers=headers)
    assert (response.status, counter.desk.paused) == (status, status == 200)


async def test_an_allowed_name_is_served(counter, passwords, aiohttp_client):
    client = await aiohttp_client(counter.app(CounterSettings(allowed_hosts=("Loja.test",))))
    assert (await client.get("/", headers={"Host": "loja.test:8000"})).status == 200


async def test_a_form_post_and_a_foreign_socket_are_refused(client):
    assert (await client.post("/api/switches", data='{"paused": true}')).status == 415
    with pytest.raises(WSServerHandshakeError, match="403"):
        await client.ws_connect("/api/events", origin="http://other.test")


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/api/status", "/missing"])
async def test_every_answer_carries_the_content_policy(client, path):
    policy = (await client.get(path)).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
