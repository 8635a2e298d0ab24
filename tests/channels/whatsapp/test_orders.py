import asyncio
from dataclasses import replace

from click.testing import CliRunner

from balcao.cli import cli
from records.store import Records
from sales.life import Status
from tests.agent.shop import quoted
from tests.channels.whatsapp.rig import ANA, serving, until
from tests.channels.whatsapp.standin import message, text
from tests.orders.conftest import CLOSE, pdf_text
from tests.sales.samples import TERMS, TERMS_TOML

SETTINGS = '[catalog]\nfile = "produtos.csv"\n[whatsapp]\nburst_seconds = 0\nretry_seconds = 0.01\n'


def set_terms(rig):
    rig.shop.assistant.rules = replace(rig.shop.assistant.rules, terms=TERMS)


async def test_from_the_first_message_to_paid_across_a_kill(idle_rig):
    meta, folder, posted = idle_rig.meta, idle_rig.folder, []
    (folder / "balcao.toml").write_text(SETTINGS, encoding="utf-8")
    (folder / "terms.toml").write_text(TERMS_TOML, encoding="utf-8")

    async def send(item, replies=1):
        count = len(meta.sent) + replies
        posted.append(item := text(ANA, item) if isinstance(item, str) else item)
        assert await meta.deliver(item) == 200
        await until(lambda: len(meta.sent) >= count)
        return meta.sent[-1]

    async def staff(*arguments):
        call = ["orders", *arguments, "--shop", str(folder)]
        result = await asyncio.to_thread(CliRunner().invoke, cli, call)
        assert result.exit_code == 0, result.output
        return result.stdout

    async with serving(meta, folder) as process:
        for words in ("20 sacos de cimento", "quanto fica entregue no Centro, no pix?", "fechar"):
            await send(words)
        await send("Ana Lima")
        summary = await send(message(ANA, "location", {"latitude": -19.9, "longitude": -44.1}))
        await send("sim")
        process.kill()
    assert "-19.9, -44.1" in summary.text and "*Total: R$ 740,86*" in summary.text
    [ref] = [line.split()[0] for line in (await staff("list")).splitlines()]
    await staff("confirm", ref)
    code = (await staff("confirm", ref)).splitlines()[-1]

    async with serving(meta, folder):
        assert await meta.deliver(*posted) == 200  # Meta posts again what it doubts
        await until(lambda: len(meta.sent) >= 8)
        confirmation, alone = meta.sent[6:]
        assert "*Total: R$ 740,86*" in confirmation.text and code not in confirmation.text
        assert alone.body["text"] == {"body": code} and "5406740.86" in code
        meta.failed_uploads = 1
        document = await send("me manda em pdf", replies=2)
        printed = pdf_text(meta.media[document.body["document"]["id"]])
        assert "Total: R$ 740,86" in printed and code in printed
        assert "confere o pagamento" in (await send(message(ANA, "image", {"id": "1"}))).text
        assert "confirmed" in await staff("list")
        await staff("paid", ref)
        await until(lambda: len(meta.sent) >= 12)
        await send("obrigado")

    labels = [sent.body["biz_opaque_callback_data"] for sent in meta.sent]
    assert len(labels) == len({label.partition("#")[0] for label in labels}) == 13
    assert "Recebemos o pagamento" in meta.sent[11].text
    with Records(folder / "state") as records:
        assert records.orders.get(ref).status is Status.PAID and records.verify().ok


async def test_an_order_stays_on_the_staffs_list_until_it_is_confirmed(rig):
    set_terms(rig)
    for words in ("20 sacos de cimento", CLOSE, "sim", "bom dia"):
        await rig.ask(words)
    assert rig.reasons() == ["order"]
    rig.desk.orders.confirm(rig.desk.orders.listed([Status.PLACED])[0].ref)
    assert rig.reasons() == []


async def test_a_discarded_reply_drives_nothing(rig):
    set_terms(rig)
    await rig.ask("20 sacos de cimento")
    rig.desk.set_pilot(True)
    for words in ("e mais 2 martelo", CLOSE, "sim"):
        assert await rig.send(text(ANA, words)) == []
    assert rig.desk.orders.listed([Status.PLACED]) == []  # they never saw the summary
    rig.desk.decisions.discard(rig.records.held.pending()[0].ref)
    [sale] = rig.desk.orders.listed([Status.OFFERED])
    assert (len(sale.lines), sale.checkout.name) == (1, "")
    rig.desk.release(rig.key())
    assert not rig.shop.assistant.reply(rig.key(), "sim").quote
    assert quoted(rig.shop.assistant.reply(rig.key(), "quanto deu?")) == {"101": 20}
    assert rig.records.verify().ok


async def test_staff_can_act_after_the_window_has_closed(rig):
    set_terms(rig)
    for words in ("20 sacos de cimento", CLOSE, "sim"):
        await rig.ask(words)
    key, sent = rig.key(), len(rig.meta.sent)
    rig.records.proposals.add("BBBBBB", key, "tem desconto?", {"kind": "discount", "total": "1"})
    rig.records.inbox.close_window(key, rig.records.db.now())
    rig.desk.decisions.decide("BBBBBB", False)
    order = rig.desk.orders.confirm(rig.records.orders.past(key)[0].ref)
    await rig.settle()
    assert (order.status, rig.reasons()) == (Status.CONFIRMED, ["undelivered"])
    assert len(rig.meta.sent) == sent
    assert (await rig.send(text(ANA, "manda o pix")))[-1].text == order.pix
