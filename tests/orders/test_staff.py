import csv
from dataclasses import replace
from decimal import Decimal

import orjson
import pytest

from balcao import Balcao
from channels.staff.writing import DeskError
from records.offers import Filter
from sales.amounts import Checkout, Concession
from sales.life import SaleError, Status
from sales.lines import Line
from tests.agent.shop import build_index
from tests.balcao.conftest import balcao, folder, shop_folder  # noqa: F401
from tests.orders.conftest import CART, CLOSE, amounts, pdf_text
from tests.sales.samples import TERMS_TOML

SACKS = Line("cimento", Decimal(10), "SC", "cim50")


def told(desk, who="ana"):
    return [it.text for it in desk.assistant.records.offers.find(Filter(conversations=[who]))]


def pending(desk):
    return [proposal.ref for proposal in desk.assistant.records.proposals.pending()]


def test_an_approved_discount_is_in_every_total_until_the_lines_change(ana, desk):
    ana.says(CART, "faz 5% de desconto?")
    desk.decisions.decide(*pending(desk), True)
    assert "*Total: R$ 739,10*" in told(desk)[0]
    assert amounts(ana.says("quanto deu?"))[-1] == "739.10"
    assert amounts(ana.says("e no pix?"))[-1] == "716.93"
    turn = ana.says("muda o cimento pra 2")
    assert amounts(turn)[:2] == ("77.80", "2.33") and "itens de antes" in turn.reply


def test_approved_free_delivery_takes_the_freight_off(ana, desk):
    ana.says(CART, "entrega no Centro?", "consegue frete grátis?")
    desk.decisions.decide(*pending(desk), True)
    assert amounts(ana.says("quanto deu?"))[2:] == ("0.00", "778.00")


def test_a_discount_is_never_approved_without_a_figure(ana, desk):
    ana.says(CART, "tem desconto?")
    for figure in {}, {"percent": Decimal(100)}, {"amount": Decimal(-1)}:
        with pytest.raises(DeskError, match="needs a percentage"):
            desk.decisions.decide(*pending(desk), True, **figure)
    desk.decisions.decide(*pending(desk), True, amount=Decimal(28))
    assert "R$ 750,00" in told(desk)[0]


def test_a_proposal_dies_with_its_cart(ana, desk):
    ana.says(CART, "faz 5% de desconto?")
    desk.release("ana")
    assert pending(desk)
    ana.says("muda o cimento pra 2")
    assert not pending(desk)


def test_each_action_tells_the_customer_once_however_often_it_is_made(ana, desk):
    orders, ref = desk.orders, ana.says(CART, CLOSE, "sim").order
    for act in orders.confirm, orders.mark_delivered, orders.mark_paid:
        revision, before = orders.get(ref).revision, len(told(desk))
        assert act(ref, revision) == act(ref, revision)
        assert len(told(desk)) == before + 1
    with pytest.raises(SaleError, match="delivered"):
        orders.cancel(ref)
    assert desk.assistant.records.verify().ok


def test_an_edit_keeps_the_offered_price_and_outdates_what_others_saw(ana, desk):
    orders = desk.orders
    seen = orders.get(ana.says(CART, CLOSE, "sim").ref)
    ana.assistant.swap_index(build_index(("cim50", "price", "45")))
    edited = orders.edit(seen.ref, seen.revision, lines=[SACKS])
    assert edited == orders.edit(seen.ref, seen.revision, lines=[SACKS])
    assert edited.amounts.goods == 389 and "R$ 402,33" in told(desk)[0]
    with pytest.raises(SaleError, match="has changed"):
        orders.confirm(seen.ref, seen.revision)


def test_a_parked_draft_shows_what_an_export_changed_before_it_goes_out(ana, desk):
    orders, ref = desk.orders, desk.orders.new_ref()
    assert orders.create(ref) == orders.create(ref)
    orders.edit(ref, lines=[Line("serrote", Decimal(1)), SACKS])
    orders.park(ref, "Seu Zé")
    ana.assistant.swap_index(build_index(("cim50", "price", "45")))
    [draft] = orders.listed([Status.DRAFT])
    assert (draft.label, orders.open(ref).changed) == ("Seu Zé", [1])
    with pytest.raises(SaleError, match="Price it again"):
        orders.offer(ref)
    orders.edit(ref, reprice=True)
    assert orders.offer(ref).amounts.payable == 489 and "R$ 489,00" in told(desk, "counter")[0]


@pytest.mark.parametrize(
    "change",
    [
        {"lines": [replace(SACKS, quantity=Decimal("NaN"))]},
        {"lines": [SACKS] * 101},
        {"lines": []},
        {"checkout": Checkout(freight=Decimal(-5))},
        {"concession": Concession(amount=Decimal(5000))},
    ],
)
def test_a_bad_edit_changes_nothing(ana, desk, change):
    before = desk.orders.get(ana.says(CART, CLOSE, "sim").ref)
    with pytest.raises(SaleError):
        desk.orders.edit(before.ref, **change)
    assert desk.orders.get(before.ref) == before


def test_a_long_pdf_carries_caveats_and_prints_markup_as_text(desk):
    lines = [Line("joelho soldavel 32", Decimal(9)), Line("telha <b>", Decimal(1)), *[SACKS] * 60]
    ref = desk.orders.create().ref
    desk.orders.edit(ref, lines=lines, checkout=Checkout("<img src='x'/> & Łucja 🙂"))
    desk.orders.offer(ref)
    text = pdf_text(desk.orders.pdf(ref))
    expected = ("só 7 em estoque", "telha <b>", "<img src='x'/> & Lucja", "válido até 08/03/2027")
    assert all(words in text for words in (*expected, "R$ 23.370,60", "página 2", "Aroeira"))
    assert "br.gov.bcb.pix" not in text


def test_the_command_line_takes_an_order_to_paid(shop_folder, balcao):  # noqa: F811
    assert (shop_folder / "terms.toml").read_text(encoding="utf-8").startswith("#")
    (shop_folder / "terms.toml").write_text(TERMS_TOML, encoding="utf-8-sig")
    with Balcao() as shop:
        for text in (CART, "quanto fica no Centro, no pix?", "fechar", "Ana", "rua Um, 2", "sim"):
            answer = shop.ask(text, conversation="ana")
    assert answer.amounts["payable"] == Decimal("762.20")
    listed = orjson.loads(balcao("orders", "list", "--json").stdout)
    assert (listed["status"], listed["amounts"]["payable"]) == ("placed", "762.20")
    assert "placed" in balcao("orders", "paid", listed["ref"], status=1).output
    code = orjson.loads(balcao("orders", "confirm", answer.ref, "--json").stdout)["pix"]
    balcao("orders", "pdf", listed["ref"], "-o", "pedido.pdf")
    assert "5406762.20" in code and code in pdf_text(shop_folder / "pedido.pdf")
    balcao("orders", "paid", listed["ref"])
    balcao("orders", "export", "-o", "pedidos.csv")
    lines = (shop_folder / "pedidos.csv").read_text(encoding="utf-8-sig").splitlines()
    [row] = csv.DictReader(lines, delimiter=";")
    cells = [row[name] for name in ("situacao", "cliente", "codigo", "total")]
    assert cells == ["pago", "Ana", "073", "762,20"]
    assert "no quote or order" in balcao("orders", "cancel", "ZZZZZZ", status=1).output
