"""The sections of Ajustes that set the shop's terms of sale."""

from collections.abc import Iterator

from agent.rules.loading import LIMITS_FILE, POLICY_FILE, TERMS_FILE
from agent.rules.policy import TITLES
from balcao.office import kinds
from balcao.office.forms import Card, Field, Remark, Repeated, Section, Values
from balcao.office.kinds import MONEY, PERCENT, PROSE, SWITCH, TEXT, WORDS, whole
from balcao.shop import Shop


def _payment_notes(shop: Shop) -> Iterator[Remark]:
    if own := shop.rules.policy.about("payment"):
        yield Remark(
            "plain",
            f"Quem pergunta como pode pagar recebe o texto “{own.title}”, de Políticas. "
            "Mantenha-o de acordo com esta tela, ou apague-o.",
        )


def _named(key: str, *names: str) -> dict[str, Values]:
    return {name: {key: name} for name in names}


DELIVERY = Section(
    "entrega",
    "Entrega",
    "O assistente soma o frete ao orçamento. Para um lugar fora da lista, ele chama a equipe.",
    "truck",
    (
        Card(
            "Onde a loja entrega",
            TERMS_FILE,
            (
                Repeated(
                    "delivery",
                    "Região",
                    (
                        Field(
                            "places",
                            "Bairros ou cidades",
                            WORDS,
                            "Separe por vírgula os que têm o mesmo frete.",
                            "Centro, Vila Nova",
                            required=True,
                            wide=True,
                        ),
                        Field("fee", "Frete", MONEY, "0 para grátis.", required=True),
                        Field("time", "Prazo", TEXT, example="em até 2 dias úteis"),
                        Field("minimum_order", "Pedido mínimo", MONEY),
                        Field("free_from", "Grátis a partir de", MONEY),
                    ),
                    "Adicionar região",
                ),
            ),
        ),
        Card(
            "Retirada",
            TERMS_FILE,
            (
                Field(
                    "pickup/offered",
                    "O cliente pode retirar na loja",
                    SWITCH,
                    default=True,
                    wide=True,
                ),
                Field("pickup/time", "Fica pronto", TEXT, example="em 1 hora"),
            ),
        ),
    ),
    lambda shop: bool(shop.rules.terms.delivery),
)

PAYMENT = Section(
    "pagamento",
    "Pagamento e Pix",
    "O desconto de cada forma de pagamento entra no total. Só a equipe marca um pedido como pago.",
    "card",
    (
        Card(
            "Formas de pagamento",
            TERMS_FILE,
            (
                Repeated(
                    "payment",
                    "Pagamento",
                    (
                        Field("method", "Forma", kinds.METHOD, required=True, wide=True),
                        Field("discount_percent", "Desconto", PERCENT),
                        Field("instalments", "Sem juros em", whole("vezes"), default=1),
                        Field("minimum_instalment", "Parcela mínima", MONEY),
                    ),
                    "Outra forma",
                    "compact",
                    presets=lambda: _named(
                        "method",
                        "Pix",
                        "Dinheiro",
                        "Cartão de débito",
                        "Cartão de crédito",
                        "Boleto",
                    ),
                ),
            ),
        ),
        Card(
            "Pix copia e cola",
            TERMS_FILE,
            (
                Field(
                    "pix/key",
                    "Chave Pix",
                    kinds.PIX_KEY,
                    "CNPJ, CPF, e-mail, chave aleatória, ou celular, como (31) 91234-5678.",
                    wide=True,
                ),
                Field("pix/name", "Nome de quem recebe", TEXT),
                Field("pix/city", "Cidade", TEXT),
            ),
            "Com a chave, o cliente recebe o código já com o valor quando o pedido é confirmado.",
        ),
    ),
    lambda shop: bool(shop.rules.terms.payment),
    _payment_notes,
)

DISCOUNTS = Section(
    "descontos",
    "Descontos",
    "Dentro destes limites, o pedido vai para a equipe aprovar. Fora deles, o assistente recusa.",
    "percent",
    (
        Card(
            "Quando o cliente pechincha",
            LIMITS_FILE,
            (
                Field("discount/max_percent", "Desconto máximo", PERCENT, "O cliente nunca o vê."),
                Field("discount/minimum_order", "Em compras a partir de", MONEY),
            ),
            "Em branco, o assistente oferece um atendente.",
        ),
        Card(
            "Quando pede uma entrega fora da tabela",
            LIMITS_FILE,
            (
                Field("delivery/minimum_order", "Entrega a partir de", MONEY),
                Field("free_delivery/minimum_order", "Frete grátis a partir de", MONEY),
            ),
        ),
    ),
    lambda shop: shop.rules.limits.discount is not None,
)

POLICIES = Section(
    "politicas",
    "Políticas",
    "O cliente recebe estes textos palavra por palavra, e a loja tem de cumprir o que dizem.",
    "list",
    (
        Card(
            "Respostas da loja",
            POLICY_FILE,
            (
                Repeated(
                    "section",
                    "Política",
                    (
                        Field("title", "Assunto", TEXT, required=True, wide=True),
                        Field("text", "O que o cliente recebe", PROSE, wide=True),
                    ),
                    "Outro assunto",
                    presets=lambda: _named(
                        "title",
                        "Estacionamento",
                        "Trocas e devoluções",
                        "Garantia",
                        "Nota fiscal",
                        "Contato",
                    ),
                ),
            ),
            "Um assunto sem texto nunca é enviado.",
        ),
    ),
    lambda shop: any(each.title not in TITLES.values() for each in shop.rules.policy.sections),
)
