import pytest

from guardrails.omissions import omissions, with_closing

LIST = "Aqui vão 2 de 23:\n1. Cal: R$ 9,90, em estoque\n2. Cola: R$ 1.250,00, sem estoque\nQual?"
LACKING = "Essa informação não consta no sistema.\nBomba 2 cv: R$ 900,00."


@pytest.mark.parametrize(
    ("plain", "draft", "reason"),
    [
        (LIST, LIST.replace("R$ 9,90", "R$ 19,90"), "R$ 9,90"),
        (LIST, "São 23. Cola, R$ 1.250,00, esgotada. Cal, R$ 9,90. Qual?", "its place"),
        (LIST, LIST.replace(", sem estoque", ""), "sold out"),
        (LIST, LIST.replace(" de 23", ""), "23 matches"),
        (LIST, LIST.replace("Qual?", ""), "the question"),
        (LACKING, "A bomba 2 cv custa R$ 900,00.", "not in the system"),
        ('Não encontrei "cal" no sistema.', "Não encontrei no sistema.", '"cal"'),
        ("Cal: preço a confirmar, em estoque.", "O preço não consta.", "the products"),
    ],
)
def test_a_draft_may_not_leave_out_what_matters(plain, draft, reason):
    assert any(reason in violation.reason for violation in omissions(draft, plain))


@pytest.mark.parametrize(
    ("plain", "draft"),
    [
        (LACKING, "A bomba 2 cv sai por R$ 900,00. O cadastro não informa a voltagem."),
        ('Luva 1/2" x 3/4": R$ 1.250,00.', "A luva de 1/2 por 3/4 custa 1250,00 reais."),
        (LIST, LIST),
        (LACKING, "A bomba 2 cv custa R$ 900,00. A voltagem não está informada."),
        ("Cal: R$ 9,90, estoque a confirmar.", "A cal sai a R$ 9,90. O estoque não consta."),
        ("Cal: R$ 9,90, sem estoque.", "A cal custa R$ 9,90, mas está esgotada."),
    ],
)
def test_other_words_for_the_same_content_pass(plain, draft):
    assert omissions(draft, plain) == ()


OFFER = "Quer falar com um atendente?"
SOLD_OUT = f"Cal: R$ 9,90, sem estoque no momento.\n\n{OFFER}"
MORE = 'Para ver outras, diga "mais".'


@pytest.mark.parametrize(
    ("plain", "draft", "added"),
    [
        (SOLD_OUT, "A cal, de R$ 9,90, está em falta.", OFFER),
        (SOLD_OUT, "A cal, de R$ 9,90, está em falta. Algo mais?", OFFER),
        (SOLD_OUT, "A cal, de R$ 9,90, está em falta. Posso chamar um vendedor?", ""),
        (f"Cal: R$ 9,90\n{MORE}", "A cal custa R$ 9,90.", MORE),
        (SOLD_OUT, "Olá!", ""),
        ("De qual produto você está falando?", "Olá!", ""),
    ],
)
def test_a_draft_that_lacks_only_the_closing_gets_it(plain, draft, added):
    assert with_closing(draft, plain) == f"{draft}\n\n{added}".strip()
