"""Several shops in one process: each is reached by its own number and path, and by no other."""

import asyncio
import os
import re
import threading

import pytest

from balcao.settings import SEVERAL_SHOPS, SettingsError, read_settings
from balcao.several import by_name, shops_in
from channels.health.board import ServiceFault
from channels.serving.ports import ServeError
from channels.serving.tenancy import on_behalf_of
from tests.balcao.several_rig import Chain
from tests.channels.whatsapp.rig import ANA, BETO, serving, until
from tests.channels.whatsapp.standin import SECRET, change, envelope, text

OPEN_TO_ALL = {"/", "/healthz", "/metrics", "/api/session"}


@pytest.fixture
async def chain(tmp_path, monkeypatch):
    monkeypatch.setenv(SEVERAL_SHOPS, "1")
    monkeypatch.setattr("balcao.several.RETRY_SECONDS", 0.05)
    monkeypatch.setattr("gc.freeze", lambda: None)
    chain = Chain(tmp_path / "lojas")
    async with chain.stack:
        yield chain
    assert [fault for branch in chain.branches for fault in branch.meta.violations] == []


@pytest.fixture
async def centro(chain):
    return await chain.add("centro", "jatoba", "42,57")


@pytest.fixture
async def norte(chain):
    return await chain.add("norte", "peroba", "55,13")


async def test_each_number_is_answered_by_its_own_shop(chain, centro, norte):
    await chain.start()
    for branch in (centro, norte):
        assert branch.price in (await chain.ask(branch, "tem martelo?")).text
        query = {"hub.mode": "subscribe", "hub.challenge": "7"}
        query["hub.verify_token"] = f"verify-{branch.mark}"
        assert await chain.get(chain.arcade.webhook_url, params=query) == (200, "7")
    query["hub.verify_token"] = ""
    assert (await chain.get(chain.arcade.webhook_url, params=query))[0] == 403


async def test_an_unknown_number_or_another_shops_signature_reaches_nobody(chain, centro, norte):
    await chain.start()
    stray = change(phone_id="9999", messages=[text(ANA, "tem martelo?")])
    assert await chain.post(centro.secret, stray) == 200
    assert await chain.post("", stray) == 403
    assert await chain.post(centro.secret, norte.message("tem martelo?")) == 403
    assert await chain.post(centro.secret, norte.message("oi"), centro.message("oi")) == 200
    assert (chain.heard(centro), chain.heard(norte)) == (1, 0)


async def test_one_post_of_a_shared_app_is_split_by_number_and_account(chain, centro, norte):
    centro.configure(account_id="1")
    norte.configure(app_secret=centro.secret)
    await chain.start()
    ban = {"field": "account_update", "value": {"event": "ACCOUNT_RESTRICTION"}}
    messages = centro.message("tem martelo?"), norte.message("tem martelo?")
    assert await chain.post(centro.secret, *messages, ban) == 200
    assert not chain.keeper(norte).service.board.has(ServiceFault.WHATSAPP_ACCOUNT)
    assert chain.keeper(centro).service.board.has(ServiceFault.WHATSAPP_ACCOUNT)
    for branch in (centro, norte):
        [reply] = await until(lambda: branch.meta.sent)  # noqa: B023
        assert branch.price in reply.text


def routes_of(chain, branch):
    """Every route of the page that the shop is serving now."""
    mount = chain.arcade.stalls[branch.name].server.request_handler.__self__
    [resource] = mount.router.resources()
    prefix = f"/{branch.name}"
    routes = {(it.method, it.resource.canonical.removeprefix(prefix)) for it in resource}
    assert {("GET", "/api/search"), ("POST", "/api/staff")} < routes
    return sorted(route for route in routes if route[0] != "HEAD")


async def test_no_route_admits_another_shops_login(chain, centro, norte):
    await chain.start()
    [own], [other] = [list((await chain.browser(it)).cookie_jar) for it in (norte, centro)]
    assert (own["path"], other["path"]) == ("/norte/", "/centro/")
    cookies = {"Cookie": f"{other.key}={other.value}; {own.key}={other.value}"}
    admitted = set()
    for method, path in routes_of(chain, norte):
        kind = "octet-stream" if path.endswith("/upload") else "json"
        headers = cookies | {"Content-Type": f"application/{kind}"}
        body = centro.login if method == "POST" else None
        url = chain.url(norte, path)
        async with chain.stranger.request(method, url, json=body, headers=headers) as response:
            if response.status != 401 and not path.startswith("/static/"):
                admitted.add(path)
    assert admitted == OPEN_TO_ALL


async def test_no_route_shows_or_changes_another_shop(chain, centro, norte):
    await chain.start()
    reply = await chain.ask(centro, "2 martelos")
    await chain.ask(centro, "tem betoneira?")
    await chain.ask(centro, "quero falar com um atendente")
    records = chain.keeper(centro).shop.records
    conversation = records.customers.conversations(ANA)[0]
    order = records.orders.open(conversation).ref
    await until(lambda: not records.outbox.count())
    # Whatever a route may be asked by. A form refuses unknown fields, so each goes alone too.
    pointers = [
        {},
        *({key: "martelo"} for key in ("q", "text", "product")),
        *({key: ref} for key in ("q", "ref") for ref in (reply.ref, order)),
        *({key: ANA} for key in ("q", "customer")),
        *({key: conversation} for key in ("conversation", "id")),
        {"conversation": conversation, "text": "e o total?"},
        {"paused": "true"},
    ]
    private = re.compile(f"{centro.mark}|42[.,]57|betoneira", re.IGNORECASE)

    async def telling(branch, methods):
        browser, found = await chain.browser(centro, norte), set()
        for method, path in routes_of(chain, branch):
            if method not in methods or path.startswith(("/static/", "/api/log")):
                continue
            for pointer in pointers:
                sent = {"json" if method == "POST" else "params": pointer}
                async with browser.request(method, chain.url(branch, path), **sent) as response:
                    assert response.status not in (401, 500), path
                    if private.search((await response.read()).decode(errors="replace")):
                        found.add(path)
        return found

    def written():
        with records.db.snapshot() as reader:
            files = {path: path.read_bytes() for path in centro.folder.glob("*.*")}
            return list(reader.iterdump()), files

    assert {"/api/search", "/api/shown", "/api/gaps"} <= await telling(centro, ["GET"])
    before = written()
    assert await telling(norte, ["GET", "POST"]) == set()
    assert written() == before
    assert chain.keeper(norte).service.desk.paused


async def test_a_shops_events_wake_only_its_own_pages(chain, centro, norte):
    await chain.start()
    browser = await chain.browser(centro, norte)
    async with (
        browser.ws_connect(chain.url(centro, "/api/events")) as own,
        browser.ws_connect(chain.url(norte, "/api/events")) as other,
    ):
        assert [await own.receive_str(), await other.receive_str()] == ["changed"] * 2
        await chain.ask(centro, "tem martelo?")
        assert await own.receive_str() == "changed"
        with pytest.raises(TimeoutError):
            await other.receive_str(timeout=0.1)


async def test_a_shop_that_cannot_open_waits_alone_and_loses_nothing(chain, centro, norte):
    sound = centro.export.read_bytes()
    centro.export.write_bytes(b"")
    await chain.start()
    assert "produtos.csv" in chain.shops.failures["centro"]
    assert norte.price in (await chain.ask(norte, "tem martelo?")).text
    assert (await chain.get(chain.url(centro, "/")))[0] == 503
    assert await chain.get(f"{chain.arcade.page_url}/healthz") == (200, '{"status": "degraded"}')
    waiting = centro.message("tem martelo?")
    assert await chain.post(centro.secret, waiting) == 503

    centro.export.write_bytes(sound)
    await until(lambda: "centro" in chain.shops.keepers)
    assert await chain.post(centro.secret, waiting) == 200
    assert centro.price in (await until(lambda: centro.meta.sent))[0].text


async def test_unreadable_settings_put_off_what_may_be_that_shops(chain, centro, norte):
    (centro.folder / "balcao.toml").write_text("[whatsapp", encoding="utf-8")
    await chain.start()
    assert await chain.post(norte.secret, centro.message("oi")) == 503
    assert norte.price in (await chain.ask(norte, "tem martelo?")).text


async def test_a_flooded_shop_with_every_thread_stuck_holds_up_no_other(chain, centro, norte):
    await chain.start()
    browser, relief = await chain.browser(norte), threading.Event()
    chain.stack.callback(relief.set)
    chain.keeper(centro).shop.assistant.reply = lambda *_, **__: relief.wait() and 1 / 0
    with on_behalf_of("centro"):
        stuck = asyncio.gather(*(asyncio.to_thread(relief.wait) for _ in range(40)))
    flood = [centro.message("tem martelo?", f"55119{70_000_000 + n}") for n in range(50)]
    assert await chain.post(centro.secret, *flood) == 200

    assert norte.price in (await chain.ask(norte, "tem martelo?", BETO)).text
    assert "55.13" in (await chain.get(chain.url(norte, "/api/search?q=martelo"), browser))[1]
    assert centro.meta.sent == []
    relief.set()
    await stuck


async def test_new_settings_rebuild_one_shop_but_cannot_take_anothers_number(chain, centro, norte):
    await chain.start()
    browser, keeper = await chain.browser(norte), chain.keeper(norte)
    untouched, first = chain.keeper(centro).service, keeper.service
    norte.secret = "another"
    norte.configure()
    await until(lambda: keeper.service is not first and keeper.is_settled)
    assert (await chain.get(chain.url(norte, "/api/status"), browser))[0] == 200

    norte.configure(phone_id=centro.phone_id)
    assert "already has" in str(await until(lambda: keeper.failure))
    for branch in (centro, norte):
        assert branch.price in (await chain.ask(branch, "tem martelo?")).text
    assert chain.keeper(centro).service is untouched


async def test_two_shops_with_one_number_are_both_refused(chain, centro, norte):
    norte.configure(phone_id=centro.phone_id)
    with pytest.raises(ServeError, match=r"centro: norte has the same whatsapp\.phone_id"):
        await chain.start()


async def test_only_this_machine_is_told_which_shops_there_are(chain, centro, norte):
    await chain.start()
    home = chain.arcade.page_url
    assert 'href="norte/"' in (await chain.get(home))[1]
    assert "norte" not in (await chain.get(home, headers={"X-Forwarded-For": "192.0.2.1"}))[1]
    assert "static/main.js" in (await chain.get(f"{home}/norte"))[1]
    for path in ("/sul/", "/api/search?q=martelo", "/metrics"):
        assert (await chain.get(home + path))[0] == 404


async def test_the_command_serves_a_folder_of_shops_on_one_apps_secrets(chain, centro, norte):
    for branch in (centro, norte):
        branch.configure(token="", app_secret="", verify_token="")
    meta = centro.meta
    environment = meta.environment | {SEVERAL_SHOPS: "", "WHATSAPP_PHONE_ID": centro.phone_id}
    async with serving(meta, chain.root, "--shop", ".", environment=environment) as process:
        assert await meta.post(envelope([norte.message("tem martelo?")])) == 200
        assert norte.price in (await until(lambda: norte.meta.sent))[0].text
        process.terminate()
        assert await process.wait() == 0 or os.name == "nt"
    assert meta.sent == []
    log = (chain.root / "serve.log").read_text(encoding="utf-8")
    assert "WHATSAPP_PHONE_ID is ignored" in log
    assert "[norte]" in log
    assert SECRET not in log
    assert sorted(path.name for path in (chain.root / "state").iterdir()) == ["centro", "norte"]


def test_the_environment_fills_only_what_is_no_shops_own(tmp_path):
    names = (
        "WHATSAPP_PHONE_ID WHATSAPP_TOKEN WHATSAPP_APP_SECRET OPENAI_API_KEY BLING_REFRESH_TOKEN"
    )
    environ = dict.fromkeys([SEVERAL_SHOPS, *names.split()], "shared")

    def read(toml):
        (tmp_path / "balcao.toml").write_text(toml, encoding="utf-8")
        return read_settings(tmp_path / "balcao.toml", environ)

    bare = read("")
    assert len(bare.whatsapp.missing) == 4
    assert not bare.bling.refresh_token
    assert bare.model.api_key.get_secret_value() == "shared"
    own = read('model.base_url = "http://localhost/v1"\n[whatsapp]\nphone_id = "1"\ntoken = "own"')
    assert own.whatsapp.token.get_secret_value() == "own"
    assert own.whatsapp.app_secret.get_secret_value() == "shared"
    assert not own.model.api_key


def test_shops_are_named_after_their_folders(tmp_path):
    for name in ("São José", "sao_jose", "api", ".velha"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "balcao.toml").touch()
    accented, api, plain = (tmp_path / name for name in ("São José", "api", "sao_jose"))
    assert set(shops_in(tmp_path)) == {accented, api, plain}
    assert by_name([accented]) == {"sao-jose": accented}
    faulty = {"share /sao-jose/": plain, "same shop": accented, "/api/": api, "has no": tmp_path}
    for cause, folder in faulty.items():
        with pytest.raises(SettingsError, match=cause):
            by_name([accented, folder])
