import asyncio

import pytest
from aiohttp import web

from catalog.reading import source
from catalog.reading.faults import CatalogError
from catalog.sources.url import file_address
from tests.sources.conftest import COST, ROWS, export_text, repriced


@pytest.fixture
async def site(place, aiohttp_server):
    """What the shop's server answers: the arguments of its response."""
    answer = {"text": export_text(ROWS)}

    async def serve(request):
        if "cut" not in answer:
            return web.Response(**answer)
        response = web.StreamResponse(headers={"Content-Length": "99999"})
        await response.prepare(request)
        await response.write(export_text(repriced("1.01")).encode())
        request.transport.close()
        return response

    app = web.Application()
    app.router.add_get("/chave-secreta.csv", serve)
    server = await aiohttp_server(app)
    place.configure(f'source = "{server.make_url("/chave-secreta.csv")}"')
    await place.feed.sync()
    place.start()
    return answer


async def test_a_fetched_export_is_served_and_its_costs_are_not_kept(place, site):
    site["text"] = export_text(repriced("1.02"))
    await asyncio.to_thread(place.run, "sync")
    assert list(place.start().export.rows) == repriced("1.02")
    assert COST not in place.stored()


async def test_a_shop_can_start_from_a_url(place, site, tmp_path_factory, monkeypatch):
    address = place.feed.options.source
    monkeypatch.chdir(tmp_path_factory.mktemp("new"))
    assert "40 loaded" in (await asyncio.to_thread(place.run, "init", address)).stdout
    assert "Serving 40 products" in (await asyncio.to_thread(place.run, "sync")).stdout


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"status": 403}, "answered 403"),
        ({"text": "<!DOCTYPE html><title>Login</title>"}, "a web page"),
        ({"text": ""}, "empty"),
        ({"text": "x" * 5001}, "larger than"),
        ({"cut": True}, "cut short"),
    ],
)
async def test_a_failed_download_leaves_the_last_good_catalogue(
    place, site, monkeypatch, answer, cause
):
    if "cut" not in answer:
        monkeypatch.setattr(source, "MAX_FILE_BYTES", 5000)
    site.update(answer)
    with pytest.raises(CatalogError, match=cause) as caught:
        await place.feed.sync()
    assert "chave-secreta" not in f"{caught.value} {caught.value.for_owner}"
    assert list(place.start().export.rows) == ROWS


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ({"text": export_text(repriced("0.01"))}, "prices"),
        ({"headers": {"Last-Modified": "Mon, 05 Jan 2015 10:00:00 GMT"}}, "older"),
    ],
)
async def test_a_download_passes_the_gate(place, site, answer, reason):
    site.update(answer)
    await place.feed.sync()
    assert [objection.reason for objection in place.start().held] == [reason]


@pytest.mark.parametrize(
    ("copied", "file"),
    [("d/K/edit#gid=7", "d/K/export?format=csv&gid=7"), ("d/e/K/pubhtml", "d/e/K/pub?output=xlsx")],
)
def test_a_link_copied_from_google_sheets_leads_to_its_file(copied, file):
    sheets = "https://docs.google.com/spreadsheets/"
    assert str(file_address(sheets + copied)) == sheets + file
