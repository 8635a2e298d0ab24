from tests.agent.model.scripted import call

CART = (
    "20 cimento",
    call(
        "change_quote",
        add=[{"said": "20 cimento", "quantity": "20", "product": "cimento"}],
    ),
)


def test_a_model_leads_from_the_amount_to_the_order(led):
    counter = led(
        CART,
        ("pro centro no pix dá quanto?", call("details", place="centro", pay="pix")),
        ("manda ver", call("close_quote", said="manda ver")),
        ("Ana, rua 7, 120", call("details", customer="Ana", address="rua 7, 120")),
        ("sim", call("close_quote", said="sim")),
        ("e aí?", call("order", wants="status")),
    )
    order = counter.shop.records.orders.past(counter.trace.conversation)[0]
    assert (counter.refusals, order.amounts.as_json()["payable"]) == ([], "784.66")
    assert order.checkout.destination == "rua 7, 120, Centro" and order.ref in counter.reply


def test_a_model_cannot_name_a_place_that_the_customer_did_not(led):
    counter = led(CART, ("entrega em Contagem?", call("details", place="Centro")))
    assert "not in the message" in counter.refusals[0]
    assert counter.turn.amounts.freight is None
