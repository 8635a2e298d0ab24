"""The editors of the rules that an owner must vouch for before they are used."""

from agent.rules.loading import SIZING_FILE
from balcao.office import kinds
from balcao.office.forms import Card, Field, Rows, Section, Values
from balcao.office.kinds import TEXT, VOUCHED, WORDS, number, pairs
from balcao.office.toml_edits import read_values
from balcao.shop import DEMO


def _examples() -> dict[str, Values]:
    """The demo's rules, switched off, and without the remark that they are the demo's."""
    rules = read_values(DEMO / SIZING_FILE)["rule"]
    return {rule["subject"]: rule | {"validated": None, "note": None} for rule in rules}


_CONDITION = Rows(
    "condition",
    "Caso especial",
    (
        Field("label", "Nome do caso", TEXT, example="com sol", required=True),
        Field("each", "Cada um passa a pedir", number(), required=True),
        Field("words", "Quando o cliente diz", WORDS, required=True),
        Field("unless", "Menos quando diz", WORDS),
    ),
    "Adicionar caso especial",
    rare=True,
)

_INPUT = Rows(
    "input",
    "Pergunta",
    (
        Field("question", "Pergunta ao cliente", TEXT, required=True, wide=True),
        Field("min", "Vale de", number(), required=True),
        Field("max", "Até", number(), "Fora disso, o assistente chama a equipe.", required=True),
        Field("each", "Cada um pede", number(), "Na unidade da regra: 200 L por morador."),
        Field(
            "steps",
            "Ou, por faixas",
            pairs(number(), number(), "1 = 15"),
            "Até 1 pede 15, até 2 pede 22.",
            "1 = 15; 2 = 22",
        ),
        Field(
            "kind",
            "A resposta é",
            kinds.choice(("count", "Uma contagem"), ("area", "Uma área, em m²")),
            default="count",
            rare=True,
        ),
        Field("default", "Valor presumido", number(), "Se o cliente não disser.", rare=True),
        Field("one", "O que se conta", TEXT, example="morador", rare=True),
        Field("many", "No plural", TEXT, example="moradores", rare=True),
        Field("before", "Palavras antes do número", WORDS, example="somos", rare=True),
        Field("after", "Palavras depois do número", WORDS, example="pessoa", rare=True),
        Field(
            "means",
            "Palavras que valem um número",
            pairs(TEXT, number(), "casal = 2"),
            example="casal = 2",
            rare=True,
        ),
        Field("free", "Os primeiros que não contam", number(), rare=True),
        _CONDITION,
    ),
    "Adicionar pergunta",
)

_SIZING = Rows(
    "rule",
    "Regra",
    (
        Field("subject", "Produto", TEXT, example="caixa d’água", required=True),
        Field("unit", "Unidade da capacidade", TEXT, example="L, W, BTU ou L/min", required=True),
        Field("words", "Como o cliente o chama", WORDS, required=True, wide=True),
        Field("search", "Como buscar no catálogo", TEXT, required=True, wide=True),
        _INPUT,
        Field("validated", "Conferi os números, e a regra pode ser usada", VOUCHED, wide=True),
        Field("asks", "Frases que pedem um tamanho", WORDS, rare=True, wide=True),
        Field("unless", "Não vale quando o cliente diz", WORDS, rare=True, wide=True),
        Field(
            "narrows",
            "Palavras que entram na busca",
            pairs(TEXT, TEXT, "botijão = GLP"),
            example="botijão = GLP",
            rare=True,
            wide=True,
        ),
        Field("note", "Observação enviada com a resposta", TEXT, rare=True, wide=True),
    ),
    "Regra em branco",
    "folded",
    presets=_examples,
)

RULES = Section(
    "calculos",
    "Cálculos",
    "Uma recomendação obriga a loja. Cada regra só é usada depois que você confere os números.",
    "ruler",
    (
        Card(
            "Qual tamanho comprar",
            SIZING_FILE,
            (_SIZING,),
            "Os números dos exemplos não foram validados, e alguns são inventados. "
            "Compare-os com a tabela do fabricante.",
        ),
    ),
)
