"""One small catalogue, and the ways of saving it."""

from decimal import Decimal

from catalog.product import Row

HEADER = ["Código", "Descrição", "Unidade", "Preço de custo", "Preço de venda", "Estoque"]
CELLS = [
    ["0071", 'NIPLE ROSCÁVEL 1/2" BRANCO', "PC", 0.4, 1.15, 40],
    ["0072", "CISTERNA 2800L, COM FILTRO", "UN", 1777.77, 2349.5, 3],
    ["A-73", "AREIA GROSSA LAVADA", "m3", 61.13, 129, 1200.5],
]
ROWS = (
    Row("0071", 'NIPLE ROSCÁVEL 1/2" BRANCO', "PC", Decimal("1.15"), Decimal(40)),
    Row("0072", "CISTERNA 2800L, COM FILTRO", "UN", Decimal("2349.5"), Decimal(3)),
    Row("A-73", "AREIA GROSSA LAVADA", "m3", Decimal(129), Decimal("1200.5")),
)
CLEAN = """\
Código;Descrição;Unidade;Preço de custo;Preço de venda;Estoque
0071;NIPLE ROSCÁVEL 1/2" BRANCO;PC;0,40;1,15;40
0072;CISTERNA 2800L, COM FILTRO;UN;1.777,77;2.349,50;3
A-73;AREIA GROSSA LAVADA;m3;61,13;129;1.200,5
"""
