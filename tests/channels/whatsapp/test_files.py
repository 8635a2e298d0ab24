from contextlib import suppress

import orjson
import pytest
from aiohttp import web

from balcao.cli import main
from tests.channels.files.made import LETTERHEAD, RECEIPT, TABLE, blank, pdf, xlsx
from tests.channels.whatsapp.rig import ANA
from tests.channels.whatsapp.standin import message, text


def file(rig, data, kind="document", **more):
    rig.meta.media[media_id := str(len(rig.meta.media) + 1)] = data
    return message(ANA, kind, {"id": media_id, **more})


async def test_a_list_is_shown_back_priced_and_can_be_changed(rig):
    sent = file(rig, pdf(LETTERHEAD, TABLE), caption="bom dia, orça pra mim", filename="../a.exe")
    [reply] = await rig.send(sent)
    assert "• 8 un Joelho soldável 25mm" in reply.text
    assert "Total: R$ 472,80" in reply.text
    assert "Total: R$ 387,80" in (await rig.ask("tira o martelo")).text


@pytest.mark.parametrize("kind", ["image", "video"])
async def test_a_picture_that_is_no_list_goes_to_a_person_with_its_caption(idle_rig, kind):
    await (rig := idle_rig).start(files={"ocr": False})
    [reply] = await rig.send(file(rig, blank(40, 40), kind, caption="tem esse martelo?"))
    assert rig.says("person.handoff") in reply.text
    assert "42,50" not in reply.text
    assert rig.reasons() == ["file"]
    history = rig.desk.history(rig.key())
    assert "tem esse martelo?" in [line.text for line in history]
    [photo] = [line for line in history if line.has_media]
    assert (await rig.desk.media(photo.ref)).data == blank(40, 40)


async def test_a_receipt_reaches_staff(rig):
    [reply] = await rig.send(text(ANA, "segue"), file(rig, pdf(RECEIPT)))
    assert rig.says("person.paid") in reply.text
    assert rig.reasons() == ["paid"]


@pytest.mark.parametrize(
    ("data", "key"), [(b"", "damaged"), (b"x" * 2000, "too_large")], ids=["empty", "large"]
)
async def test_a_bad_file_gets_its_cause_and_the_offer_of_a_person(idle_rig, data, key):
    await (rig := idle_rig).start(files={"max_megabytes": 0.001})
    [reply] = await rig.send(file(rig, data, caption="tem martelo?"))
    assert reply.text == f"{rig.says(f'file.{key}')} {rig.says('person.offer')}"


async def test_a_vision_model_copies_and_what_it_doubts_is_not_priced(idle_rig, aiohttp_server):
    asked, answers = [], ["10 cimento\n1? joelho 25\n2 martelo", None]

    async def complete(request):
        asked.append(await request.json())
        if (content := answers.pop(0)) is None:
            return web.Response(status=500)
        choices = [{"message": {"content": content}}]
        return web.json_response({"choices": choices, "usage": {"total_tokens": 700}})

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    url = str((await aiohttp_server(app)).make_url("/v1"))
    rig = idle_rig
    await rig.start(files={"vision_model": "eyes", "ocr": False}, model={"base_url": url})
    [reply] = await rig.send(file(rig, blank(40, 40), "image"))
    assert asked[0]["model"] == "eyes"
    assert "data:image/jpeg;base64,/9j/" in orjson.dumps(asked[0]).decode()
    assert rig.shop.assistant.wording.say("reply.doubtful", lines="• 1? joelho 25") in reply.text
    assert "R$ 454,00" in reply.text
    assert "R$ 472,80" in (await rig.ask("8 joelho 25")).text
    assert rig.shop._tokens_spent_today() == 700
    await rig.send(file(rig, blank(40, 40), "image"))
    assert rig.reasons() == ["file"]


def test_ask_takes_a_file_and_gives_the_spoken_words(tmp_path, capsys, monkeypatch):
    (tmp_path / "lista.xlsx").write_bytes(xlsx(TABLE))
    options = ["--attach", str(tmp_path / "lista.xlsx"), "--state", str(tmp_path), "--spoken"]
    monkeypatch.setattr("sys.argv", ["balcao", "ask", *options, "--json"])
    with suppress(SystemExit):
        main()
    turn = orjson.loads(capsys.readouterr().out)
    assert [line["quantity"] for line in turn["quote"]] == [10, 8, 2]
    assert " reais" in turn["spoken"]
    assert not any(map(str.isdigit, turn["spoken"]))
