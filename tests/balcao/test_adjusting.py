"""Ajustes: what is typed reaches the files and the next reply, and what is refused does neither."""

import json
import socket
from contextlib import closing

import pytest

from balcao.new_shop import create_shop
from balcao.office.sections import SECTIONS
from balcao.shop import DEMO, SHOP_FILES, Shop
from channels.counter.passwords import StaffPasswords
from tests.balcao.office_rig import EXPORT, served, until, visiting
from tests.channels.whatsapp.rig import ANA
from tests.channels.whatsapp.standin import (
    ACCOUNT_ID,
    PHONE_ID,
    SECRET,
    TOKEN,
    VERIFY,
    Meta,
    text,
)

OWNER = {"name": "João", "password": "prumo e nível"}
CLERK = {"name": "Ana", "password": "colher de pedreiro"}
KEYS = {"token": TOKEN, "app_secret": SECRET, "verify_token": VERIFY, "phone_id": PHONE_ID}
CREDENTIALS = {"balcao.toml": {f"whatsapp/{key}": value for key, value in KEYS.items()}}


@pytest.fixture
def home(tmp_path):
    (tmp_path / "lista.csv").write_text(EXPORT, encoding="utf-8")
    quick = {"serve.reload_seconds": 0.02, "records.sync_to_disk": False}
    create_shop(tmp_path, {"catalog.file": "lista.csv"} | quick)
    return tmp_path


@pytest.fixture
async def owner(home):
    async with served(Shop.open(home), webhook_port=0) as visitor:
        yield visitor


@pytest.fixture
async def meta(monkeypatch):
    async with Meta() as standin:
        monkeypatch.setenv("WHATSAPP_API_URL", f"{standin.url}/v26.0")
        yield standin


def contents(home):
    return {name: (home / name).read_bytes() for name in SHOP_FILES if (home / name).exists()}


async def test_hours_are_typed_once_for_the_answer_and_the_hand_off(owner):
    week = {"hours/monday": "das 7h30\u00a0às 18h", "hours/closed_on": "25/12 e 9/2/2099"}
    saved = await owner.save("horarios", {"balcao.toml": week})

    assert saved["values"]["balcao.toml"]["hours/closed_on"] == "25/12, 09/02/2099"
    assert "Segunda: das 7h30 às 18h." in await owner.asks("que horas vocês abrem?")
    assert str(*owner.keeper.shop.assistant.rules.hours.monday) == "07:30-18:00"

    own = await owner.save("horarios", {"policies.md": {"hours": "Sempre cedo."}})
    assert [note["tone"] for note in own["notes"]] == ["said", "warn"]
    assert "Sempre cedo." in await owner.asks("que horas vocês abrem?")


async def test_the_name_and_the_address_apply_with_no_restart(owner):
    typed = {"balcao.toml": {"shop/name": "Casa Nova"}, "terms.toml": {"shop/address": "Rua B, 2"}}
    await owner.save("loja", typed)
    assert (await owner.get("session"))["shop"] == "Casa Nova"
    assert "Rua B, 2" in await owner.asks("onde fica a loja?")


async def test_figures_are_read_the_brazilian_way_and_settle_a_doubtful_file(owner, home):
    limits = "# combinado\n[discount]\nmax_percent = 5 # teto\nminimum_order = 1.000\n"
    (home / "limits.toml").write_text(limits)
    await until(lambda: owner.keeper.failure)
    assert "“1.000” na linha 4" in (await owner.get("settings"))["failure"]

    typed = {"discount/max_percent": "7,5%", "delivery/minimum_order": "R$ 1.250,5"}
    saved = await owner.save("descontos", {"limits.toml": typed})

    assert saved["values"]["limits.toml"]["discount/minimum_order"] == "1.000,00"
    assert (home / "limits.toml").read_text() == (
        "# combinado\n[discount]\nmax_percent = 7.5 # teto\nminimum_order = 1000\n"
        "\n[delivery]\nminimum_order = 1250.5\n"
    )
    assert owner.keeper.shop.assistant.rules.limits.discount.minimum_order == 1000
    assert (await owner.get("status"))["alerts"] == []


async def test_a_refusal_names_its_field_in_portuguese_and_changes_no_file(owner, home):
    zone = {"places": "Centro", "fee": "10"}
    refusals = [
        ("descontos", "limits.toml", {"discount/max_percent": "150"}, "max_percent", "menor que"),
        ("descontos", "limits.toml", {"discount/minimum_order": "5"}, "max_percent", "Preencha"),
        ("descontos", "limits.toml", {"delivery/minimum_order": "1,000"}, "order", "dúvida"),
        ("horarios", "balcao.toml", {"hours/monday": "8 às 6"}, "monday", "7h30 às 18h"),
        ("horarios", "balcao.toml", {"hours/closed_on": "31/02"}, "closed_on", "não é uma data"),
        ("entrega", "terms.toml", {"delivery": [zone, zone]}, "terms.toml", "duas vezes"),
        ("entrega", "terms.toml", {"delivery": [zone | {"fee": "10%"}]}, "0/fee", "em reais"),
        ("pagamento", "terms.toml", {"pix/key": "123"}, "pix/key", "não confere"),
        ("loja", "balcao.toml", {"shop/name": "x" * 400}, "name", "no máximo"),
        ("loja", "balcao.toml", {"shop/name": ["x"]}, "name", "formato"),
        ("whatsapp", "balcao.toml", {"whatsapp/token": "a"}, "app_secret", "só liga com"),
    ]
    before = contents(home)
    for section, name, typed, place, reason in refusals:
        faults = (await owner.save(section, {name: typed}, 400))["fields"]
        assert any(at.endswith(place) and reason in why for at, why in faults.items()), faults
    assert contents(home) == before


async def test_spoken_replies_are_switched_on_only_with_a_voice_that_is_there(meta, owner, home):
    spoken = {"balcao.toml": {"voice/replies": "server"}}
    assert "não foi instalada" in str(await owner.save("assistente", spoken, 400))

    settings = (home / "balcao.toml").read_text(encoding="utf-8")
    voice = f'[voice]\nspeech_model = "tts"\nbase_url = "{meta.url}/v1"\n'
    (home / "balcao.toml").write_text(settings.replace("[voice]\n", voice), encoding="utf-8")
    await owner.save("assistente", spoken)
    assert owner.keeper.shop.settings.voice.replies == "server"


async def test_rows_come_and_go_and_every_comment_stays(owner, home):
    zones = [
        '# perto\n[[delivery]]\nplaces = ["Centro"]\nfee = 10\n',
        '# longe\n[[delivery]]\nplaces = ["Roça"] # de terra\nfee = 90\n',
    ]
    (home / "terms.toml").write_text("\n".join([*zones, "# fim\n"]), encoding="utf-8")
    _, far = (await owner.form("entrega"))["values"]["terms.toml"]["delivery"]
    rows = [far | {"fee": "95"}, {"places": "Vila Nova; São José", "fee": "0"}]
    await owner.save("entrega", {"terms.toml": {"delivery": rows}})

    written = (home / "terms.toml").read_text(encoding="utf-8")
    assert '# longe\n[[delivery]]\nplaces = ["Roça"] # de terra\nfee = 95\n' in written
    assert "# perto" in written and "# fim" in written
    served_zones = owner.keeper.shop.assistant.rules.terms.delivery
    assert [(z.places, z.fee) for z in served_zones] == [
        (("Roça",), 95),
        (("Vila Nova", "São José"), 0),
    ]


async def test_policies_keep_their_comments_and_the_sections_left_alone(owner, home):
    kept = "# Loja\n\n<!--\n## Exemplo\n-->\n### Zona rural\nSó  às terças.\n\n"
    policies = f"{kept}## Garantia\n<!-- ver com o contador -->\n30 dias.\n## Fiado\nNão.\n"
    (home / "policies.md").write_text(policies, encoding="utf-8")
    rural, warranty, _ = (await owner.form("politicas"))["values"]["policies.md"]["section"]
    rows = [rural, warranty | {"text": "90 dias."}, {"title": "Endereço", "text": "Rua A, 1."}]
    await owner.save("politicas", {"policies.md": {"section": rows}})

    assert (home / "policies.md").read_text(encoding="utf-8") == (
        f"{kept}## Garantia\n\n<!-- ver com o contador -->\n\n90 dias.\n\n"
        "## Endereço\n\nRua A, 1.\n"
    )
    assert "Rua A, 1." in await owner.asks("qual o endereço?")


async def test_units_usual_products_and_the_greeting_apply_to_the_next_reply(owner):
    unit, roll = {"unit": "MIL", "pieces": "1.000"}, {"sku": "300", "holds": "100 m"}
    held = {"balcao.toml": {"assistant/unit_holds": [unit]}, "holds.tsv": {"rows": [roll]}}
    await owner.save("unidades", held)
    await owner.save("de-sempre", {"usual.tsv": {"rows": [{"words": "cimento", "sku": "100"}]}})
    await owner.save("assistente", {"wording.toml": {"smalltalk/greeting": "Aqui é o {Zé}."}})

    order = "3000 tijolos 8 furos\n200 m de cabo flexivel 2,5 azul\n2 cimento"
    turn = await owner.post("try", conversation="b", text=order)
    lines = {line["sku"]: float(line["quantity"]) for line in turn["quote"]}
    assert lines == {"200": 3, "300": 2, "100": 2}
    assert "Aqui é o {Zé}." in await owner.asks("oi")


async def test_every_example_rule_can_be_added_and_is_off_until_vouched_for(owner):
    cards = (await owner.form("calculos"))["cards"]
    examples = {card["file"]: {"rule": [*card["fields"][0]["presets"].values()]} for card in cards}
    saved = await owner.save("calculos", examples)
    for kind in ("sizing", "estimates"):
        shipped = getattr(Shop.open(DEMO).rules, kind).rules
        unvouched = [rule.model_dump() | {"validated": None, "note": ""} for rule in shipped]
        written = getattr(owner.keeper.shop.rules, kind).rules
        assert [rule.model_dump() for rule in written] == unvouched != []

    question = "que tamanho de caixa d'água para 4 pessoas?"
    assert "459,00" not in await owner.asks(question)
    tank = saved["values"]["sizing.toml"]["rule"][-1] | {"validated": True}
    await owner.save("calculos", {"sizing.toml": {"rule": [tank]}})
    assert "459,00" in await owner.asks(question, "b")


async def test_saving_any_form_untouched_rewrites_nothing(owner, home):
    for name in set(SHOP_FILES) - {"balcao.toml"}:
        if (DEMO / name).exists():
            (home / name).write_bytes((DEMO / name).read_bytes())
    before = contents(home)
    for section in SECTIONS:
        await owner.save(section.key, (await owner.form(section.key))["values"])
    assert contents(home) == before


async def test_a_file_edited_by_hand_applies_with_no_restart_and_outdates_an_open_form(owner, home):
    version = (await owner.form("descontos"))["version"]
    (home / "limits.toml").write_text("[discount]\nmax_percent = 4,5%\n")
    await until(lambda: owner.keeper.shop.assistant.rules.limits.discount)

    [change] = (await owner.get("settings/history"))["changes"]
    assert (change["who"], change["edits"][0]["label"]) == (None, "limits.toml")
    stale = await owner.post("settings/form", 409, section="descontos", version=version, values={})
    assert "Alguém mudou" in stale["error"]


async def test_a_clerk_works_but_reaches_no_route_of_the_owners(owner):
    await owner.post("staff", 409, is_new=True, role="clerk", **CLERK)
    await owner.post("staff", is_new=True, role="owner", **OWNER)
    await owner.post("staff", is_new=True, role="clerk", **CLERK)
    await owner.post("staff", 400, is_new=True, role="clerk", name="joao", password="x" * 8)
    await owner.post("staff", 409, is_new=False, role="clerk", name="joao")
    await owner.post("staff/remove", 409, name="joao")
    routes = [("GET", path) for path in ("settings", "settings/form", "settings/history")]
    routes += [("GET", "staff"), ("GET", "source"), ("POST", "whatsapp/steps")]
    routes += [("POST", "whatsapp/subscribe")]
    routes += [("POST", path) for path in ("settings/form", "staff", "staff/remove")]
    routes += [
        ("POST", f"source/{x}") for x in ("address", "columns", "bling", "bling/read", "use")
    ]

    async with visiting(owner.keeper) as clerk:
        for status in (401, 403):
            for method, path in routes:
                await clerk.call(method, path, status, json={} if method == "POST" else None)
            await clerk.upload(b"a;b", status)
            await clerk.post("login", **CLERK)
        assert (await clerk.get("search", q="cimento"))["total"] == 2

        await owner.post("staff", is_new=False, role="owner", name="ana")
        await clerk.save("descontos", {"limits.toml": {"discount/max_percent": "3"}})
        await owner.post("staff/remove", name="ana")
        await clerk.get("status", 401)
    assert (await owner.form("descontos"))["changed"]["who"] == "ana"


async def test_whatsapp_starts_at_once_and_its_secrets_are_never_shown(meta, owner, home):
    async def states(**trial):
        return [step["state"] for step in (await owner.post("whatsapp/steps", **trial))["steps"]]

    assert "crie a sua senha" in (await owner.save("whatsapp", CREDENTIALS, 409))["error"]
    await owner.save("loja", {"balcao.toml": {"serve/host": True}}, 409)
    await owner.post("staff", is_new=True, role="owner", **OWNER)
    typed = CREDENTIALS["balcao.toml"] | {"whatsapp/account_id": ACCOUNT_ID}
    await owner.save("whatsapp", {"balcao.toml": typed | {"whatsapp/token": "vencido"}})
    assert (await states())[:3] == ["done", "done", "failed"]

    saved = await owner.save("whatsapp", {"balcao.toml": {"whatsapp/token": TOKEN}})
    meta.webhook_url = owner.keeper.service.webhook_url
    assert (await states())[3] == "failed"
    await owner.post("whatsapp/subscribe")
    assert await states() == ["done"] * 4 + ["waiting"] * 3
    reached = (await owner.post("whatsapp/steps", address=meta.webhook_url))["steps"][4]
    assert "só aceita endereços HTTPS" in reached["text"]
    await meta.deliver(text(ANA, "tem cimento?"))
    await until(lambda: meta.sent)
    await until(lambda: not len(owner.keeper.service.channel.courier.lanes))
    assert await states() == ["done"] * 7

    shown = json.dumps([saved, await owner.get("settings/history")])
    shown += (home / "state" / "changes.jsonl").read_text(encoding="utf-8")
    assert not any(secret in shown for secret in (TOKEN, SECRET, VERIFY, "vencido"))
    await owner.save("whatsapp", {"balcao.toml": dict.fromkeys(typed, "")})
    assert owner.keeper.service.channel is None


async def test_the_webhooks_port_is_left_alone_until_whatsapp_needs_it(meta, home):
    StaffPasswords(home / "state").store(**OWNER)
    async with served(Shop.open(home)) as owner:
        assert owner.keeper.service.webhook_url == ""
        await owner.post("login", name="joao", password=OWNER["password"])
        with closing(socket.create_server(("127.0.0.1", 0))) as taken:
            settings = (home / "balcao.toml").read_text(encoding="utf-8")
            port = f"webhook_port = {taken.getsockname()[1]}"
            settings = settings.replace("# webhook_port = 8081", port)
            (home / "balcao.toml").write_text(settings, encoding="utf-8")
            await until(lambda: owner.keeper.failure and owner.keeper.is_settled)
        assert "outro programa já usa a porta" in (await owner.get("settings"))["failure"]
        assert (await owner.get("search", q="cimento"))["total"] == 2
