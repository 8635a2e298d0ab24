"""The calls that a capable model makes are run at the first attempt. They are model-written."""

import json
from decimal import Decimal

import pytest

from agent.model.interpreter import TURNS_RECALLED
from agent.turns.conduct import conduct
from agent.turns.recording import Envelope
from tests.agent.model.scripted import (
    LISTED,
    QUOTED,
    add,
    answer,
    call,
    edit,
    edits,
    item,
    remove,
    search,
)
from tests.agent.shop import quoted

BASE = {"cim50": 20, "joe25": 10, "te20": 4}
UNSIZED = ("6 cadeado", add(item("6 cadeado", "6", "cadeado")))

ORDERS = [
    (
        "Bom dia! Segue:\n1. Cimento 50kg - 12 sc\n2. Areia média - 3 m3\n3. Brita 1 - 2 m3",
        [
            item("Cimento 50kg - 12 sc", "12", "cimento 50kg", counted_in="sc"),
            item("Areia média - 3 m3", "3", "areia média", counted_in="m3"),
            item("Brita 1 - 2 m3", "2", "brita 1", counted_in="m3"),
        ],
        [],
        {"cim50": 12, "areia": 3, "brita": 2},
    ),
    (
        "23 metros - Mangueira cristal\n143 - Joelho 20",
        [
            item("23 metros - Mangueira cristal", "23", "mangueira cristal"),
            item("143 - Joelho 20", "143", "joelho 20"),
        ],
        [],
        {"mang": 23, "joe20": 143},
    ),
    (
        "10 joelho de 20, 5 de 25 e 2 de 32",
        [
            item("10 joelho de 20", "10", "joelho 20"),
            item("5 de 25", "5", "joelho 25"),
            item("2 de 32", "2", "joelho 32mm"),
        ],
        [],
        {"joe20": 10, "joe25": 5, "joe32": 2},
    ),
    (
        "joelho e tê de 25, 5 de cada",
        [item("joelho", "5", "joelho 25"), item("tê de 25", "5", "tê 25")],
        [],
        {"joe25": 5, "te25": 5},
    ),
    (
        "3 joelho e 2 tê, tudo de 20",
        [item("3 joelho", "3", "joelho 20"), item("2 tê", "2", "tê 20")],
        [],
        {"joe20": 3, "te20": 2},
    ),
    (
        "é um muro de 12 metros na Rua das Acácias, 340. manda 15 saco de cimento até dia 9",
        [item("15 saco de cimento", "15", "cimento", counted_in="saco")],
        ["muro de 12 metros", "Rua das Acácias, 340", "até dia 9"],
        {"cim50": 15},
    ),
    (
        "me vê dez sacos de cimento meia dúzia de joelho de vinte e cinco e um serrote",
        [
            item("dez sacos de cimento", 10, "cimento"),
            item("meia dúzia de joelho de vinte e cinco", "meia dúzia", "joelho 25"),
            item("um serrote", 1, "serrote"),
        ],
        [],
        {"cim50": 10, "joe25": 6, "serr1": 1},
    ),
    ("3 mil tijolos", [item("3 mil tijolos", "3", "tijolo", counted_in="mil")], [], {"tijolo": 3}),
    ("joelho 20 2 cento", [item("joelho 20 2 cento", "2", "joelho 20")], [], {"joe20": 200}),
    ("7 mt de mangueira", [item("7 mt de mangueira", "7", "mangueira")], [], {"mang": 7}),
    (
        "dois tê de vinte cinco joelho de vinte",
        [
            item("dois tê de vinte", "dois", "tê 20"),
            item("cinco joelho de vinte", "cinco", "joelho 20"),
        ],
        [],
        {"te20": 2, "joe20": 5},
    ),
    ("25 joelho 25", [item("25 joelho 25", "25", "joelho 25")], [], {"joe25": 25}),
    ("joelho 25mm x25", [item("joelho 25mm x25", "25", "joelho 25mm")], [], {"joe25": 25}),
    ("10sc simento cp2", [item("10sc simento cp2", "10", "cimento CP II")], [], {"cim50": 10}),
    (
        "10 sacos de cimento, quer dizer, 15",
        [item("10 sacos de cimento, quer dizer, 15", "15", "cimento", counted_in="sacos")],
        ["10 sacos"],
        {"cim50": 15},
    ),
    (
        "[12/03 08:14] Zé Pedreiro: 8 cotovelo de 20\n[12/03 08:15] Zé Pedreiro: 2 rolo de lã",
        [item("8 cotovelo de 20", "8", "joelho 20"), item("2 rolo de lã", "2", "rolo de lã")],
        [],
        {"joe20": 8, "rolo": 2},
    ),
    (
        "Item\tDescrição\tQtd\n1\tCimento 25kg\t7\n2\tTê soldável 25\t30",
        [
            item("Cimento 25kg\t7", "7", "cimento 25kg"),
            item("Tê soldável 25\t30", "30", "tê soldável 25"),
        ],
        [],
        {"cim25": 7, "te25": 30},
    ),
    (
        "*HIDRÁULICA*\n- 4 joelho 32\n- ~2 te 20~\n- 1 tubo 20\nAtt, Marcos (31) 99876-1234",
        [item("4 joelho 32", "4", "joelho 32"), item("1 tubo 20", "1", "tubo 20")],
        ["Att, Marcos (31) 99876-1234"],
        {"joe32": 4, "tubo20": 1},
    ),
    (
        "Cimento\n10 sacos\nAreia\n2 m3",
        [item("Cimento\n10 sacos", "10", "cimento"), item("Areia\n2 m3", "2", "areia")],
        [],
        {"cim50": 10, "areia": 2},
    ),
    (
        "3 metros e meio de mangueira 3/4",
        [item("3 metros e meio de mangueira 3/4", "3 metros e meio", "mangueira 3/4")],
        [],
        {"mang": Decimal("3.5")},
    ),
    (
        "2 esmalte, menos o branco",
        [item("2 esmalte, menos o branco", "2", "esmalte", without=["branco"])],
        [],
        {"esmP": 2},
    ),
    (
        "quero 2 martelo de até 35 reais",
        [item("2 martelo de até 35 reais", "2", "martelo", budget="35 reais")],
        [],
        {"martB": 2},
    ),
    (
        "necesito 5 bolsas de cemento y 2 martillos tramontina",
        [
            item("5 saco de cimento", "5", "cimento"),
            item("2 martelo tramontina", "2", "martelo Tramontina"),
        ],
        [],
        {"cim50": 5, "martA": 2},
    ),
    (
        "1 rolo de fio 2,5 azul e 2 daquele negócio de bater prego",
        [
            item("1 rolo de fio 2,5 azul", "1", "fio 2,5 azul", counted_in="rolo"),
            item("2 daquele negócio de bater prego", "2", "martelo", order="cheapest"),
        ],
        [],
        {"fio": 1, "martB": 2},
    ),
]


@pytest.mark.parametrize(("message", "items", "aside", "lines"), ORDERS)
def test_an_order_is_quoted(led, message, items, aside, lines):
    counter = led((message, add(*items, aside=aside)))
    assert (counter.refusals, quoted(counter.turn), counter.turn.act) == ([], lines, "order")


def changing(message, *lines, **fields):
    return message, edits(edit(message, *lines, **fields))


@pytest.mark.parametrize(
    ("turn", "changed"),
    [
        (changing("muda o cimento pra 35", 1, quantity="35"), {"cim50": 35}),
        (changing("em vez de 20 sacos põe 12", 1, quantity="12"), {"cim50": 12}),
        (changing("mais 5 joelho de 25", 2, quantity="5", operation="add"), {"joe25": 15}),
        (changing("tira 2 sacos", 1, quantity="2", operation="subtract"), {"cim50": 18}),
        (changing("põe 10% a mais de cimento", 1, quantity="10%", operation="add"), {"cim50": 22}),
        (changing("só metade do joelho", 2, quantity="metade", operation="multiply"), {"joe25": 5}),
        (
            changing("dobra tudo", 1, 2, 3, quantity="dobra", operation="multiply"),
            {"cim50": 40, "joe25": 20, "te20": 8},
        ),
        (changing("o joelho troca pelo de 32", 2, change="32"), {"joe25": 0, "joe32": 10}),
        (changing("o item 3 é de 25", 3, change="de 25"), {"te20": 0, "te25": 4}),
        (changing("troca o tê por um serrote", 3, product="serrote"), {"te20": 0, "serr1": 4}),
        (("não quero mais o joelho de 25", remove("não quero mais o joelho", 2)), {"joe25": 0}),
        (("deixa só o cimento", remove("deixa só o cimento", 2, 3)), {"joe25": 0, "te20": 0}),
        (("tira os dois últimos", remove("tira os dois últimos", 2, 3)), {"joe25": 0, "te20": 0}),
        (("não, tira o tê", remove("tira o tê", 3)), {"te20": 0}),
        (("não tira o cimento", call("show_quote", unchanged=True)), {}),
        (
            (
                "tira o cimento, o tê passa pra 6 e põe 2 bota 40",
                remove("tira o cimento", 1),
                edits(edit("o tê passa pra 6", 3, quantity="6")),
                add(item("2 bota 40", "2", "bota 40", counted_in="par")),
            ),
            {"cim50": 0, "te20": 6, "bota": 2},
        ),
        (
            (
                "esquece isso tudo, faz outro com 3 m3 de areia",
                call("clear_quote", said="esquece isso tudo"),
                add(item("3 m3 de areia", "3", "areia")),
            ),
            dict.fromkeys(BASE, 0) | {"areia": 3},
        ),
    ],
)
def test_a_quote_is_changed(led, turn, changed):
    counter = led(QUOTED, turn)
    lines = {sku: count for sku, count in (BASE | changed).items() if count}
    assert (counter.refusals, quoted(counter.turn)) == ([], lines)


@pytest.mark.parametrize(
    ("turns", "lines"),
    [
        ([LISTED, ("quero 3 do de 42 reais", add(item("3 do de 42 reais", "3", option=1)))], None),
        ([LISTED, ("3 do tramontina", add(item("3 do tramontina", "3", option=1)))], None),
        (
            [("tem joelho de 32?", search("joelho 32")), ("manda 4", add(item("manda 4", "4")))],
            {"joe32": 4},
        ),
        ([UNSIZED, changing("o de 40mm", 1, change="40mm")], {"cad40": 6}),
        ([UNSIZED, changing("1a", 1, option=1)], {"cad20": 6}),
        ([QUOTED, ("tira o tê", remove("tira o tê", 3)), ("desfaz", call("undo"))], BASE),
        (
            [
                QUOTED,
                ("esse joelho sei não", call("ask", question="remove", lines=[2])),
                ("sim", remove("sim", 2)),
            ],
            {"cim50": 20, "te20": 4},
        ),
    ],
)
def test_an_answer_rests_on_what_was_shown(led, turns, lines):
    counter = led(*turns)
    assert (counter.refusals, quoted(counter.turn)) == ([], lines or {"martA": 3})


@pytest.mark.parametrize(
    ("turns", "act", "said"),
    [
        ([("aquele trem de bater prego", search("martelo"))], "lookup", "42,00"),
        (
            [("boa tarde, qual o martelo mais em conta?", search("martelo", order="cheapest"))],
            "lookup",
            "31,00",
        ),
        (
            [("o cimento de 50 tá 35 ainda?", search("cimento 50", believed_price="35"))],
            "lookup",
            "38,90",
        ),
        ([("esse chuveiro é 220?", search("chuveiro", asks="220"))], "lookup", "127"),
        (
            [
                (
                    "meu cadeado de 20 quebrou, tem de 45?",
                    search("cadeado 45", aside=["meu cadeado de 20 quebrou"]),
                )
            ],
            "lookup",
            "40,00",
        ),
        (
            [("tem joelho de 20 e de 32?", search("joelho 20"), search("joelho 32"))],
            "lookup",
            "3,40",
        ),
        ([("preciso de um martelo", search("martelo"))], "lookup", "42,00"),
        ([("do you have a hammer?", search("martelo"))], "lookup", "42,00"),
        ([("já te falo, tô na areia", call("small_talk", kind="wait"))], "chat", ""),
        ([("tem drywall?", search("drywall"))], "lookup", "Não encontrei"),
        (
            [LISTED, ("e sem ser vonder?", call("follow_up", without=["vonder"]))],
            "followup",
            "42,00",
        ),
        (
            [LISTED, ("o 2 tem quantos?", call("follow_up", option=2, asks="quantos"))],
            "followup",
            "31,00",
        ),
        (
            [("joelho 20", search("joelho 20")), ("e de 32?", call("follow_up", change="de 32"))],
            "followup",
            "3,40",
        ),
        (
            [QUOTED, ("o item 2 tem em estoque?", call("search", line=2, asks="estoque"))],
            "lookup",
            "200",
        ),
        (
            [("me avisa quando chegar joelho de 100", call("stock_alert", product="joelho 100"))],
            "followup",
            "aviso",
        ),
        (
            [QUOTED, ("faz a 38,00 o saco?", call("discount", offer="38,00", line=1))],
            "discount",
            "aprovação",
        ),
        ([QUOTED, ("faz 50% aí", call("discount", offer="50"))], "discount", "não consigo"),
        ([QUOTED, ("quanto deu?", call("show_quote"))], "total", "778,00"),
        (
            [QUOTED, ("pode fechar o cimento e o resto", call("close_quote", said="pode fechar"))],
            "close",
            "em nome de quem",
        ),
        ([("aceita pix?", call("policy", topics=["payment"]))], "policy", "Aceitamos"),
        (
            [("já fiz o pix", call("handoff", said="já fiz o pix", why="paid"))],
            "person",
            "atendente",
        ),
        (
            [("quantos sacos pra 20 m2 de laje?", call("decline", kind="advice"))],
            "advice",
            "atendente",
        ),
        (
            [
                (
                    "valeu, o cimento chegou",
                    call("small_talk", kind="thanks", aside=["o cimento chegou"]),
                )
            ],
            "chat",
            "",
        ),
        (
            [
                (
                    "5 cimento. entrega na rua 7, 120?",
                    add(item("5 cimento", "5", "cimento", counted_in="sacos")),
                    call("policy", said="entrega na rua 7, 120?", topics=["delivery"]),
                )
            ],
            "order",
            "194,50",
        ),
    ],
)
def test_other_requests_are_run(led, turns, act, said):
    counter = led(*turns)
    assert (counter.refusals, counter.turn.act, counter.trace.wrong_tool) == ([], act, False)
    assert said in counter.reply


def test_the_model_sees_the_options_the_quote_and_its_questions(led, server):
    led(QUOTED, UNSIZED, LISTED, ("obrigado", call("small_talk", kind="thanks")))
    seen = [json.loads(r["messages"][1]["content"]) for r in server.requests if "tools" in r]
    asking, listing = (fields["conversation"] for fields in seen[2:])
    assert (asking["line_under_discussion"], asking["quote"][0]["quantity"]) == (4, "20 saco")
    assert asking["quote"][0]["row"]["price"] == "R$ 38,90"
    assert asking["shop_asked"] and asking["quote"][3]["options"][0]["option"] == 1
    assert [row["price"] for row in listing["options_shown"]] == ["R$ 42,00", "R$ 31,00"]


def test_the_model_sees_this_conversations_last_turns_and_the_writer_does_not(model, server):
    assistant = model.assistant
    assistant.reply("neighbour", "tem tijolo?")
    for number in range(TURNS_RECALLED + 1):
        assistant.reply("regular", f"cimento{'?' * number}")
    server.script(answer(calls=[search("trena")]))
    conduct(assistant._heard(Envelope("regular", ""), "e trena?"), assistant.interpreter, "regular")
    recent = json.loads(server.requests[0]["messages"][1]["content"])["conversation"][
        "recent_turns"
    ]
    assert [turn["customer"].count("?") for turn in recent] == [1, 2, 3, 4]
    assert "38,90" in recent[-1]["shop"] and "38,90" not in str(server.writing_requests[0])


def test_the_model_may_peek_before_it_settles(model, server):
    peek = answer(calls=[call("peek", query="medidor"), call("peek", query="trena")])
    server.script([peek, answer(calls=[search("trena")])])
    assert "18,60" in model.ask("tem aquilo de medir parede?")
    seen = [json.loads(message["content"]) for message in server.requests[1]["messages"][3:]]
    assert [result["total_matches"] for result in seen] == [0, 1]
    assert (len(model.noted("tool")), model.drafts_passed) == (1, [True])
