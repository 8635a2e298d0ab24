"""What holds for every turn: failures, the record, hand-off, alerts and the owner's settings."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from itertools import count

import pytest

from agent.reading.learned import shipped
from agent.replies.wording import Wording, WordingError
from agent.rules.hours import OpeningHours
from agent.rules.loading import ShopRules, load_shop_rules
from agent.rules.policy import PolicyBook
from agent.tools import toolbox
from balcao.shop import DEMO
from guardrails.evidence import ProposalKind
from guardrails.proposals import Limits
from index.engine import Index
from records.database import RecordsError
from tests.agent.shop import build_index, quoted

FAILURE = "Não consegui consultar o sistema agora. Quer que eu chame um atendente?"
LIMITS = Limits.model_validate({"discount": {"max_percent": 5, "minimum_order": 300}})


def test_a_failed_search_ends_with_the_fixed_sentence_and_sim_calls_a_person(customer, monkeypatch):
    def broken(*_, **__):
        raise RuntimeError("disk on fire")

    with monkeypatch.context() as patch:
        patch.setattr(Index, "search", broken)
        assert customer.says("tem serrote?").reply == FAILURE
    assert customer.says("sim").outcome == "handoff"


def test_a_tool_past_its_deadline_shows_nothing_and_changes_nothing(customer, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(toolbox, "perf_counter", count(step=60).__next__)
        turn = customer.says("2 serrote")
    assert (turn.reply, turn.shown, turn.quote) == (FAILURE, (), ())
    assert "vazio" in customer.says("qual o total?").reply


def test_a_reply_is_on_record_with_its_prices(customer):
    turn = customer.says("tem serrote?")
    offer = customer.assistant.records.offers.get(turn.ref)
    assert (offer.text, offer.question, offer.catalog_version) == (turn.reply, "tem serrote?", "v1")
    assert [(row.sku, row.price, row.stock) for row in offer.products] == [("serr1", 39, 6)]


def test_with_no_record_there_is_no_reply_and_no_change(customer, monkeypatch):
    def full(*_):
        raise RecordsError("disk full")

    with monkeypatch.context() as patch, pytest.raises(RecordsError):
        patch.setattr(customer.assistant.records.contexts, "put", full)
        customer.says("2 serrote", message_ids=["m1"])
    assert not customer.says("2 serrote", message_ids=["m1"]).replayed


def test_a_repeated_message_gets_the_same_reply_and_counts_once(customer):
    customer.says("2 serrote")
    with ThreadPoolExecutor(4) as pool:
        turns = list(pool.map(lambda _: customer.says("mais 1", message_ids=["m2"]), range(4)))
    assert len({turn.reply for turn in turns}) == 1
    assert sum(turn.replayed for turn in turns) == 3
    assert quoted(customer.says("total")) == {"serr1": 3}


def test_offering_a_person_is_not_a_hand_off(customer):
    assert "atendente?" in customer.says("vocês entregam?").reply
    assert customer.says("ok").outcome == "smalltalk"
    assert customer.assistant.records.handoffs.get("ana") is None


def test_a_hand_off_silences_the_assistant_until_it_lapses(visit, clock):
    customer = visit(handoff_minutes=30)
    silent = customer.says("quero falar com o vendedor", "tem serrote?")
    assert (silent.outcome, silent.reply) == ("handoff", "")
    assert customer.assistant.records.offers.get(silent.ref).question == "tem serrote?"
    clock.advance(minutes=31)
    assert customer.says("tem serrote?").shown == ("serr1",)


def test_only_misunderstandings_in_a_row_call_a_person(customer):
    assert customer.says("xkcq", "zzrt", "tem serrote?", "qwpz", "xxkt").outcome == "not_understood"
    assert customer.says("pzpz").outcome == "handoff"


@pytest.mark.parametrize(
    ("hours", "told"),
    [
        ({"friday": "14:00-18:00"}, "abre hoje às 14h"),
        ({"saturday": "07:30-12:00"}, "abre amanhã às 7h30"),
        ({"monday": "08:00-18:00"}, "abre na segunda-feira às 8h"),
        ({"friday": "08:00-18:00"}, "continuar a conversa por aqui"),
    ],
)
def test_a_hand_off_tells_the_next_opening(visit, hours, told):
    customer = visit(rules=ShopRules(hours=OpeningHours(**hours)))
    assert customer.says("atendente").reply.endswith(f"{told}.")


def test_policy_is_quoted_with_its_section_and_what_it_omits_is_no_data(visit):
    book = PolicyBook.parse("## Entrega\nSó no centro, por R$ 25,00.")
    customer = visit(rules=ShopRules(policy=book))
    assert "Entrega:\nSó no centro, por R$ 25,00." in customer.says("vcs entregam?").reply
    assert customer.says("aceita pix?").outcome == "no_data"


@pytest.mark.parametrize(
    ("messages", "outcome", "said"),
    [
        (["tem desconto?"], "clarify", "primeiro os produtos"),
        (["2 serrote", "faz 3%?"], "answered", "mínimo para isso é de R$ 300,00"),
        (["5 metros de areia", "me dá 20% de desconto"], "answered", "não consigo fazer"),
        (["5 metros de areia", "me dá 20% de desconto", "e 4%?"], "handoff", "aprovação"),
    ],
)
def test_a_discount_is_judged_by_the_owners_limits(visit, messages, outcome, said):
    customer = visit(rules=ShopRules(limits=LIMITS))
    turn = customer.says(*messages)
    assert turn.outcome == outcome
    assert said in turn.reply
    pending = [found.details["percent"] for found in customer.assistant.records.proposals.pending()]
    assert pending == (["4"] if outcome == "handoff" else [])


def test_a_decision_names_what_was_approved(customer):
    announce = customer.assistant.announce_decision
    approved = announce("ana", ProposalKind.DISCOUNT, True, percent=Decimal("2.5"))
    assert approved.reply == "O desconto de 2,5% foi aprovado."
    assert "não consigo fazer" in announce("ana", ProposalKind.DELIVERY, False).reply


def test_sizing_asks_for_its_input_and_refuses_outside_the_range(visit):
    customer = visit(rules=load_shop_rules(DEMO))
    assert customer.says("qual caixa d'água eu compro pra minha casa?").outcome == "clarify"
    answer = customer.says("somos 4")
    assert (answer.outcome, answer.tools) == ("not_found", ("size",))
    assert "4 moradores" in answer.reply
    refusal = customer.says("e pra 90 pessoas?")
    assert (refusal.outcome, refusal.shown) == ("no_data", ())
    assert "atendente" in refusal.reply


@pytest.mark.parametrize(
    "messages",
    [["tem joelho de esgoto?", "sim"], ["me avisa quando chegar o joelho de esgoto de 100"]],
)
def test_an_alert_is_saved_and_cancelled(customer, messages):
    alerts = customer.assistant.records.alerts
    assert "aviso quando chegar" in customer.says(*messages).reply
    assert [alert.sku for alert in alerts.waiting()] == ["joe100"]
    assert customer.says("cancelar aviso").reply == "Aviso cancelado."
    assert alerts.waiting() == []
    assert "Não encontrei aviso" in customer.says("não precisa mais me avisar").reply


def test_no_alert_is_saved_for_what_is_in_stock(customer):
    assert "6 em estoque" in customer.says("me avisa quando tiver serrote").reply
    assert customer.assistant.records.alerts.waiting() == []


def test_a_product_that_is_back_becomes_the_subject(customer):
    customer.assistant.swap_index(build_index(("joe100", "stock", "40")))
    assert "40 em estoque" in customer.assistant.back_in_stock("ana", "joe100").reply
    assert quoted(customer.says("quero 3")) == {"joe100": 3}


def test_a_transcript_is_shown_back(customer):
    turn = customer.says("tem joelho soldável de vinte", transcript=True)
    assert turn.reply.startswith('Ouvi: "tem joelho soldável de vinte"')
    assert turn.shown == ("joe20",)


@pytest.mark.parametrize(
    "text", ["quanto tá o serrote?", "2 serrote", "qual o martelo mais barato"]
)
def test_past_the_owners_age_no_price_is_stated(visit, clock, text):
    customer = visit(max_price_age_hours=24)
    assert "R$" in customer.says(text).reply
    clock.advance(hours=25)
    turn = customer.says(text)
    assert (turn.outcome, turn.quote) == ("no_data", ())
    assert "desatualizados" in turn.reply
    assert "R$" not in turn.reply


def test_a_message_past_the_limit_is_refused(visit):
    turn = visit(max_message_chars=100).says("tem serrote? " * 9)
    assert (turn.outcome, turn.shown) == ("not_understood", ())
    assert "muito longa" in turn.reply


def test_each_kind_of_gap_is_counted_apart(customer):
    customer.says("tem betoneira?", "abre domingo?", "conta uma piada", "zzkq", "tem serrote?")
    counts = customer.assistant.records.gaps.counts()
    assert counts.pop("sold_out") == 0
    assert set(counts.values()) == {1}


def own_wording(tmp_path, text):
    path = tmp_path / "wording.toml"
    path.write_text(text, encoding="utf-8")
    return Wording.load(path)


def test_a_shop_rewords_a_sentence(visit, tmp_path):
    customer = visit(wording=own_wording(tmp_path, '[search]\none = "Achei este:"'))
    assert customer.says("tem serrote?").reply.startswith("Achei este:\n")


def test_the_owners_wording_goes_out_as_written(visit, tmp_path):
    own = '[smalltalk]\ngreeting = "Bem-vindo à Casa Boa, 30 anos ao seu lado! 🧱"'
    reply = visit(wording=own_wording(tmp_path, own)).says("oi").reply
    assert reply == "Olá! Bem-vindo à Casa Boa, 30 anos ao seu lado! 🧱"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[search]\nwon = "x"', "did you mean search.one"),
        ('[row]\nprice = "{cost}"', "uses {cost}"),
        ('[row]\nprice = "{price"', "malformed"),
        ("[row]\nprice = 3", "must be a text"),
        ("[row", "wording.toml"),
    ],
)
def test_a_bad_wording_file_is_named_with_its_cause(tmp_path, text, cause):
    with pytest.raises(WordingError, match=cause):
        own_wording(tmp_path, text)


def test_warming_up_loads_the_reader_and_leaves_no_record(customer):
    shipped.cache_clear()
    customer.assistant.warm_up()
    assert shipped.cache_info().currsize == 1
    assert customer.assistant.records.chain.head().seq == 0
