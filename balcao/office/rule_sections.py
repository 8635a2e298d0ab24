"""The editors of the rules that an owner must vouch for before they are used."""

from functools import partial

from agent.rules.loading import ESTIMATES_FILE, SIZING_FILE
from balcao.office import kinds
from balcao.office.forms import Card, Field, Repeated, Section, Values
from balcao.office.kinds import PERCENT, TEXT, VOUCHED, WORDS, choice, number, pairs
from balcao.office.toml_edits import read_values
from balcao.shop import DEMO


def _examples(file: str) -> dict[str, Values]:
    """The demo's rules, switched off, and without the remark that they are the demo's."""
    rules = read_values(DEMO / file)["rule"]
    return {rule["subject"]: rule | {"validated": None, "note": None} for rule in rules}


def _rules(file: str, *own: Field | Repeated) -> Repeated:
    shared = (
        Field("validated", "Conferi os números, e a regra pode ser usada", VOUCHED),
        Field("unless", "Não vale quando o cliente diz", WORDS, rare=True, wide=True),
        Field("note", "Observação enviada com a resposta", TEXT, rare=True, wide=True),
    )
    presets = partial(_examples, file)
    return Repeated("rule", "Regra", (*own, *shared), "Regra em branco", "folded", presets=presets)


def _inputs(*own: Field | Repeated) -> Repeated:
    answers = choice(("count", "Uma contagem"), ("area", "Uma área, em m²"))
    meanings = pairs(TEXT, number(), "casal = 2")
    shared = (
        Field("question", "Pergunta ao cliente", kinds.PHRASE, required=True, wide=True),
        Field("min", "Vale de", number(), required=True),
        Field("max", "Até", number(), "Fora disso, o assistente chama a equipe.", required=True),
        Field("kind", "A resposta é", answers, default="count", rare=True),
        Field("default", "Valor presumido", number(), "Se o cliente não disser.", rare=True),
        Field("one", "O que se conta", TEXT, example="morador", rare=True),
        Field("many", "No plural", TEXT, example="moradores", rare=True),
        Field("before", "Palavras antes do número", WORDS, example="somos", rare=True),
        Field("after", "Palavras depois do número", WORDS, example="pessoa", rare=True),
        Field("means", "Palavras que valem um número", meanings, example="casal = 2", rare=True),
    )
    return Repeated("input", "Pergunta", (*shared, *own), "Adicionar pergunta")


_CONDITIONS = Repeated(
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

_SIZING = _rules(
    SIZING_FILE,
    Field("subject", "Produto", TEXT, example="caixa d’água", required=True),
    Field("unit", "Unidade da capacidade", TEXT, example="L, W, BTU ou L/min", required=True),
    Field("words", "Como o cliente o chama", WORDS, required=True, wide=True),
    Field("search", "Como buscar no catálogo", TEXT, required=True, wide=True),
    _inputs(
        Field("each", "Cada um pede", number(), "Na unidade da regra: 200 L por morador."),
        Field(
            "steps",
            "Ou, por faixas",
            pairs(number(), number(), "1 = 15"),
            "Até 1 pede 15, até 2 pede 22.",
            "1 = 15; 2 = 22",
        ),
        Field("free", "Os primeiros que não contam", number(), rare=True),
        _CONDITIONS,
    ),
    Field("asks", "Frases que pedem um tamanho", WORDS, rare=True, wide=True),
    Field(
        "narrows",
        "Palavras que entram na busca",
        pairs(TEXT, TEXT, "botijão = GLP"),
        example="botijão = GLP",
        rare=True,
        wide=True,
    ),
)

_MEASURES = choice(("un", "peças"), *((unit, unit) for unit in ("kg", "L", "m", "m²", "m³")))
_MATERIALS = Repeated(
    "material",
    "Material",
    (
        Field("search", "Material no catálogo", TEXT, required=True, wide=True),
        Field("each", "Consumo", number(), required=True),
        Field("unit", "Medido em", _MEASURES, default="un"),
        Field("waste", "Perda", PERCENT),
        Field("name", "Nome na resposta", TEXT, example="argamassa", required=True, rare=True),
        Field("words", "Outros nomes", WORDS, rare=True),
        Field("when", "Só quando o cliente diz", WORDS, rare=True),
        Field("packs", "Embalagens, em kg ou L", kinds.SIZES, example="3,6; 18", rare=True),
        Field("step", "Arredondar de quanto em quanto", number(), default=1, rare=True),
    ),
    "Adicionar material",
    "compact",
    "O consumo é por m², ou pelo que a pergunta conta. Entre materiais com o mesmo nome na "
    "resposta, vale o primeiro que a loja tiver.",
)

_ESTIMATES = _rules(
    ESTIMATES_FILE,
    Field("subject", "Serviço", TEXT, example="reboco", required=True),
    Field("words", "Como o cliente o chama", WORDS, required=True),
    Field("assumes", "O que a conta supõe", kinds.PHRASE, "Vai junto com a resposta.", wide=True),
    _inputs(
        Field("unless", "Medidas que não servem", WORDS, example="quarto, sala", rare=True),
        Field("lengths", "Onde “metros” é comprimento", WORDS, example="muro", rare=True),
    ),
    _MATERIALS,
)

RULES = Section(
    "calculos",
    "Cálculos",
    "Uma recomendação obriga a loja. Cada regra só é usada depois que você confere os números.",
    "ruler",
    (
        Card(
            "Quanto material vai",
            ESTIMATES_FILE,
            (_ESTIMATES,),
            "Os exemplos são médias de obra, que ninguém validou. Compare-os com as embalagens.",
        ),
        Card(
            "Qual tamanho comprar",
            SIZING_FILE,
            (_SIZING,),
            "Os números dos exemplos não foram validados, e alguns são inventados. "
            "Compare-os com a tabela do fabricante.",
        ),
    ),
)
