"""Real Chromium against the page, served from a thread of its own."""

import asyncio
import os
import shutil
import threading
import warnings

import pytest
from aiohttp import web
from playwright.sync_api import expect, sync_playwright

OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MILLISECONDS = 20_000

expect.set_options(timeout=PATIENCE_MILLISECONDS)


@pytest.fixture(scope="package")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    path = next(found, None)
    if path is None:
        message = "The counter page's browser tests need Chromium on PATH (apt install chromium)."
        if os.environ.get("CI"):
            pytest.fail(message)
        warnings.warn(f"SKIPPED: {message}", stacklevel=1)
        pytest.skip(message)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE_FLAGS)


@pytest.fixture
def run():
    """Runs a coroutine on a loop in another thread, since Playwright has this one's."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    yield lambda work: asyncio.run_coroutine_threadsafe(work, loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


@pytest.fixture
def address(counter, run):
    runner = web.AppRunner(counter.app())

    async def start():
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()

    run(start())
    yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    run(runner.cleanup())


@pytest.fixture
def page(browser, address):
    """Fails its test on a script error, a broken content policy or a request to another site."""
    context = browser.new_context(
        base_url=address,
        viewport={"width": 1024, "height": 768},
        permissions=["clipboard-read", "clipboard-write"],
    )
    context.set_default_timeout(PATIENCE_MILLISECONDS)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
    yield page
    context.close()
    assert faults == []
