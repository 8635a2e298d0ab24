"""`balcao serve` as a process, and what it shows of itself."""

import asyncio
import json
import logging
import re
import socket
import sys
from contextlib import closing

import pytest

from balcao.checkup import examine
from balcao.settings import read_settings
from channels.health.logs import DiscreetFormatter
from channels.serving.ports import ServeError
from channels.whatsapp.graph import MetaRefusedError, describe_number
from tests.channels.whatsapp.rig import ANA, serving, until
from tests.channels.whatsapp.standin import ACCOUNT_ID, APP_ID, VERIFY, signature, text


async def test_with_no_set_up_the_demo_page_runs_and_the_webhook_takes_nothing(idle_rig):
    rig, meta = idle_rig, idle_rig.meta
    async with serving(meta, rig.folder, environment={"BALCAO_STAFF_PASSWORD": ""}) as process:
        status, body = await rig.get(f"{process.page_url}/api/search?q=cimento")
        assert status == 200
        assert json.loads(body)["hits"]
        hook = meta.webhook_url.removesuffix("/webhook")
        for port in (process.page_url, hook):
            assert (await rig.get(f"{port}/healthz"))[0] == 200
        assert await meta.post(b"{}", {"X-Hub-Signature-256": signature(b"{}", "")}) == 403


async def test_half_a_configuration_is_refused_by_name(idle_rig):
    with pytest.raises(ServeError, match="WHATSAPP_APP_SECRET, WHATSAPP_PHONE_ID"):
        await idle_rig.start(whatsapp={"app_secret": "", "phone_id": ""})


async def test_a_busy_port_is_named(idle_rig):
    with closing(socket.create_server(("127.0.0.1", 0))) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(ServeError, match=f"port {port}"):
            await idle_rig.start(serve={"port": 0, "webhook_port": port})


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGTERM to catch")
async def test_sigterm_finishes_the_turn_and_the_log_holds_nothing_private(idle_rig):
    rig, meta = idle_rig, idle_rig.meta
    async with serving(meta, rig.folder, "--catalog", str(rig.catalog)) as process:
        await rig.get(meta.webhook_url, params={"hub.verify_token": VERIFY})
        meta.faults[ANA].append(131026)
        await meta.deliver(text(ANA, "tem alicate?"))
        await until(lambda: meta.attempts[ANA])
        await meta.deliver(text(ANA, "tem martelo?"))
        process.terminate()
        assert await process.wait() == 0
    [reply] = meta.sent
    assert "42,50" in reply.text
    log = (rig.folder / "serve.log").read_text(encoding="utf-8")
    assert reply.ref in log
    assert "131026" in log
    for private in ("s3cret", ANA[-8:], "martelo", "Martelo", "wamid"):
        assert private not in log


def test_a_logged_error_keeps_its_place_and_loses_its_message():
    try:
        raise KeyError(ANA)
    except KeyError:
        record = logging.LogRecord("aiohttp", 40, "", 0, "From %s", (ANA,), sys.exc_info())
    line = DiscreetFormatter().format(record)
    assert "KeyError" in line
    assert "test_serve.py" in line
    assert ANA not in line


async def test_metrics_are_on_the_page_port_and_the_webhook_port_has_nothing_else(rig):
    await rig.ask("martelo")
    status, metrics = await rig.get(f"{rig.service.page_url}/metrics")
    assert status == 200
    assert 'balcao_sends_total{result="accepted"} 1.0' in metrics
    assert 'balcao_turns_total{outcome="answered"} 1.0' in metrics
    proxied = {"X-Forwarded-For": "192.0.2.1"}
    assert (await rig.get(f"{rig.service.page_url}/metrics", headers=proxied))[0] == 403
    for path in ("/", "/metrics", "/api/search?q=martelo"):
        assert (await rig.get(rig.meta.webhook_url.replace("/webhook", path)))[0] == 404


async def test_the_token_can_be_tried_against_the_number(meta):
    good = read_settings(None, meta.environment).whatsapp
    assert (await asyncio.to_thread(describe_number, good)).startswith("Loja")
    bad = read_settings(None, meta.environment | {"WHATSAPP_TOKEN": "expired"}).whatsapp
    with pytest.raises(MetaRefusedError, match="190"):
        await asyncio.to_thread(describe_number, bad)


@pytest.mark.parametrize(
    ("account_id", "apps", "level"),
    [
        ("", [], "warning"),
        (ACCOUNT_ID, [], "fault"),
        (ACCOUNT_ID, ["1"], "fault"),
        (ACCOUNT_ID, ["1", APP_ID], "ok"),
    ],
)
async def test_the_doctor_checks_that_this_app_is_subscribed(idle_rig, account_id, apps, level):
    await idle_rig.start(whatsapp={"account_id": account_id})
    idle_rig.meta.subscribed = apps
    findings = await asyncio.to_thread(list, examine(idle_rig.shop, online=True))
    [found] = [finding for _, finding in findings if re.search("subscri|webhooks go", finding.text)]
    assert found.level == level
