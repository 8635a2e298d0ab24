"""Rows that are terser, or otherwise worded, than the question."""

import pytest

from tests.index.shelf import found, index_of, shipped

# The query, the one row that it must find, and rows that it must not.
ONLY = [
    ("piso sobre piso", "ARGAMASSA PISO S/PISO", "ARGAMASSA PISO", "PISO 45X45"),
    ("brita 0", "BRITA 0 LAVADA", "BRITA 2"),
    ("seladô 18l", "SELADOR ACRILICO 18L", "SELADOR ACRILICO 3,6L"),
    ("cap 40", "TAMPAO CAP ESGOTO 40", "TAMPAO FERRO 40"),
    ("filtro de linha", "REGUA FILTRO DE LINHA 6 TOM", "FILTRO DE AGUA"),
    ("lima 5/32", "LIMA MOTOSSERRA 8 5/32", "LIMA MOTOSSERRA 8 3/16"),
    ("caixa sinfonada", "CAIXA SIFONADA 150", "SIFAO SANFONADO"),
    ("cabo de enxada", "CABO PARA ENCHADA 1,50", "ENXADA C/CABO"),
    ("rolo de fio 4mm", "CABO FLEX 4MM", "ROLO LA C/CABO"),
    ("rolo inteiro de fio 4mm", "CABO FLEX 4MM", "ROLO LA C/CABO"),
    ("câmara de ar", "CAMERA AR 3,25X8", "CAMERA WIFI"),
    ("câmera de segurança", "CAMERA WIFI", "CAMERA AR 3,25X8"),
    ("alvenarix", "ALVENARIX 1L", "BROCA ALVENARIA 6MM"),
    ("niple 1/2", "NIPLE 1/2", 'NIPLE 1"1/2', 'NIPLE 2" 1/2'),
    ('niple 2"1/2', "NIPLE 2.1/2", "NIPLE 1/2", 'NIPLE 2"'),
    ("disjuntor bipolar 25", "DISJUNTOR BI 25 AMP", "DISJUNTOR UNI 25 AMP"),
    ("disjuntor monofásico 25", "DISJUNTOR UNI 25AMP", "DISJUNTOR TRI 25AMP"),
    ("disjuntor tripolar 50a", "DISJ MDW-C50-3", "DISJ MDW-C50", "DISJ MDW-C32-3"),
    ("disjuntor 16a", "DISJ SD62C16", "DISJ SD62C16 10A"),
    ("disjuntor ezc", "DISJ EZC100N", "DISJ 16A"),
    ("bateria 2025", "BATERIA CR2025", "BATERIA CR2016"),
    ("furadeira gsb 450", "FURADEIRA GSB450RE", "FURADEIRA GSB750RE"),
    ("treliça h12", "TRELICA TG12M 6M", "TRELICA TG8L 12M"),
    ("interruptor 3 teclas", "INTERRUPTOR 3 SECOES", "INTERRUPTOR 2 SECOES"),
    ("tijolo de nove furos", "TIJOLO FUROS 9", "TIJOLO FUROS 6", "TIJOLO 9X19X19"),
    ("escada degraus 5", "ESCADA 5 DEGRAUS", "ESCADA 5M"),
    ("cabo pp 4 vias 1,5", "CABO PP 4X1,5", "CABO PP 2X1,5"),
    ("plugue 3p+t 16a", "PLUGUE 3P+T 16A", "PLUGUE 3P+N+T 16A", "PLUGUE 3P 16A"),
    ("plugue 3p + n + t", "PLUGUE 3P+T+N 16A", "PLUGUE 3P+T 16A"),
    ("tomada 2p+t 20a", "TOMADA 20A", "TOMADA 2P 20A", "TOMADA 3P+T 20A"),
    ("T 32", "TE SOLD 32MM", "TOMADA 2P+T 32A"),
    ("telha eternit 183", "TELHA 183X110 ETERNIT", "TELHA FIBROCIMENTO 183X110 INFIBRA"),
    ("relé rw27", "RELE RW27.10", "RELE RW270.10", "RELE RW27.5"),
    ("contator cwb9", "CONTATOR CWB9-11", "CONTATOR CWB95-11"),
    ("lâmpada sódio 70w", "LAMP SODIO SON70W-E", "LAMP SODIO SON170W-E"),
    ("cabo rg6", "CABO COAXIAL RGC 06", "CABO COAXIAL RGC 59"),
    ("cabo rgc 59", "CABO COAXIAL RG59", "CABO COAXIAL RG-6"),
    ("guia de fio", "PUXA CABO 30M", "CABO FLEX 4MM"),
    ("cabo", "CABO FLEX 4MM", "PUXA CABO 30M"),
    ("cabo flexível 4", "CABO FLEXSIL 4MM2", "CABO RIGIDO 4MM2"),
    ("interruptor intermediário", "INT INTERM 10A", "INT 1 TECLA", "INTER 2 TECLAS"),
    ("interruptor inteligente", "INTERRUPTOR INTELIGENTE", "INT 1 TECLA"),
    ("parafuso autobrocante", "PARAF AUTO BROCANTE 4X16", "PARAF AUTO ATAR 4X16"),
    ("fechadura digital", "FECHADURA ELETRONICA", "FECHADURA ELETR PORTAO"),
    ("pneu dianteiro", "PNEU D 80/100", "PNEU T 90/90"),
    ("kit relação", "KIT TRANS CG 150", "KIT PINTURA"),
    ("correia a 32", "CORREIA A 32", "CORREIA B 32"),
    ("espaçador de piso", "ESPACADOR P/AZULEJO 4MM", "ESPACADOR P/FERRAGEM"),
    ("vara de soldável 32", "TB SOLD 32", "LUVA SOLD 32"),
    ("vedatop", "IMPERM VEDATOP 12KG", "BROXA P/VEDATOP"),
    ("porcelanato polido 90x90", "PORCELANATO 90X90 POL", "PORCELANATO 90X90 ACETINADO"),
    ("tomada 4x2", "TOMADA 2TOM 4X2", "TOMADA 2TOM 4X4"),
    ("nobreak 600va", "NOBREAK NBR 600VA", "NOBREAK NBR 800VA"),
    ("bloco de 19", "BLOCO 39X19X19", "BLOCO 14X19X39"),
    ("janela 2 folhas", "JANELA ALUM 2F", "JANELA ALUM 4F"),
    ("argamassa ac um", "ARGAMASSA AC-I", "ARGAMASSA AC-II"),
    ("porta de corre", "PORTA CORRER 80", "PORTA LISA 80"),
    ("acento oval", "ASSENTO OVAL", "ESPELHO OVAL"),
    ("torneira bica baixa", "TORN B.BAIXA", "TORN B.ALTA"),
    ("pedra", "PEDRA RACHAO", "LINHA PEDR 50M"),
    ("ferro ca60 5mm", "VERG CA60 5,0", "VERG CA60 4,2"),
    ("cobre nu 16mm", "CABO COBRE NU 16MM2", "CABO COBRE NU 25MM2"),
    ("parafuso fendido 25mm", "PARAF FENDIDO PF-25", "PARAF FENDIDO PF-35"),
    ("caixonete", "MARCO 14CM", "CAIXOTE"),
    ("rolo anti respingo", "ROLO ANTIRRESPINGO", "ROLO ESPUMA"),
    ("micro retífica", "MICRORRETIFICA 130W", "MICRO CHAVE"),
    ("tinta semibrilho", "TINTA ACR S/BRILHO", "TINTA ACR FOSCA"),
    ("tinta pra telhado", "TINTA P/TELHA", "TINTA PISO"),
    ("esmalte base água", "ESMALTE B.AGUA", "ESMALTE SINT B.SOLVENTE"),
    ("tubo 75", "TUBO 75 2M", "TUBO 50 2M"),
    ("soleira 0,92", "SOLEIRA 92X15", "SOLEIRA 82X15"),
    ("porca m12", "PORCA MA 12", "PORCA UNC 9/16 12 FPP"),
    ("eletrodo", "ELETRODO 6013", "ELETROD CORRUG 25"),
    ("condulete", "CONDULETE 3/4", "COND CORRUG 3/4"),
    ("balancim", "BALANCIM 40X40", "BALA MENTA"),
    ("quadro 8 disjuntores", "CENTRO DIST 8 DISJ", "CENTRO DIST 12 DISJ"),
    ("ventilador de teto", "VT 3 PAS", "VT COLUNA 50CM"),
    ("telha de fibrocimento", "TELHA ONDULADA 6MM", "TELHA ONDULADA PP 1MM"),
    ("tê de 40", "T ESGOTO 40", "LUVA 40"),
    ("porcelanato", "PORCELANATO 80X80 CX 28KG", "PORCELANATO EXTERNO CINZA 20KG"),
    ("argamassa", "PORCELANATO EXTERNO CINZA 20KG", "PORCELANATO 80X80 CX 28KG"),
    ("tinta de piso", "CORAL PISO AZUL 18L", "PISO AZUL 45X45"),
    ("base de registro de pressão 1/2", "REGISTRO PRESSAO BASE 1/2", "REGISTRO PRESSAO 1/2"),
    ("jogo de chave allen", "CHAVE ALLEN JG 8PC", "CHAVE ALLEN 8MM"),
    ("argamassa c2", "ARGAMASSA ACII", "ARGAMASSA ACIII"),
    ("tinta coral", "CORALAR BRANCO 18L", "TINTA BRANCO 18L"),
    ("galão de hammerite", "ESM HAMMERITE AZUL 2,4L", "ESM SINT AZUL 3,6L"),
    ("disco de corte pra porcelanato", "DISCO DIAMANTADO TURBO", "DISCO CORTE INOX"),
    ("telha de barro", "TELHA ROMANA", "TELHA ROMANA PVC"),
    ("areia", "AREIA LATA 18L", "ZUMBRACOR AREIA 18L"),
    ("balde", "VONDER BALDE 12L", "VEDACIT BALDE 18L"),
    ("impermeabilizante", "VEDACIT BALDE 18L", "VONDER BALDE 12L"),
    ('caixa 4"x2"', "CAIXA 4X2", "CAIXA 4X4", "CAIXA 4X2CM"),
    ("registro de pressão base", "BASE REGISTRO PRESSAO", "REGISTRO PRESSAO"),
    ("pote", "POTE 1L", "ZUMBRALAJE PT 1L"),
    ("eletrocalha", "CALHA PERFURADA 100X50", "CALHA PLATIBANDA"),
    ("bomba sapo", "BOMBA VIBRATORIA 900", "BOMBA PERIFERICA"),
    ("fita isolante", "FITA ISOLAMTE", "FITA CREPE"),
    ("bomba", "BBA CENTRIF 1CV", "SELO P/BBA"),
    ("mangueira", "MNGR CRISTAL 1/2", "ESGUICHO P/MNGR"),
    ("torneira", "TRNRA JARDIM 1/2", "BICO P/TORNEIRA"),
    ("fita isolante", "F.ISOLANTE 10M", "F.CREPE 24MM"),
    ("luva de correr 50", "L.CORRER 50", "LUVA ESG 50"),
    ("porta 70", "PTA LISA 70X210", "LONA PTA 70"),
    ("aquecedor 20 litros", "AQUEC GAS 20L", "AQUEC GAS 23L"),
    ("aquecedor 200 litros", "AQUECEDOR ACUMULACAO 200L", "AQUEC GAS 20L"),
    ("aquecedor gás encanado", "AQUEC GAS 20L GN", "AQUEC GAS 20L GLP"),
    ("conector 5 vias", "CONECTOR ALAVANCA 5V", "CONECTOR ALAVANCA 2V", "CONECTOR 450V"),
    ("cumeeira 20 graus", "CUMEEIRA 20G", "CUMEEIRA 15G"),
    ("óleo quatro tempos", "OLEO 4T 1L", "OLEO 2T 1L"),
    ("roçadeira 52 cilindradas", "ROCADEIRA 52CC", "ROCADEIRA 26CC"),
    ("placa ru 1,80", "PLACA GESSO RU 120X180", "PLACA GESSO RU 120X240"),
    ("placa de aquecimento", "PLACA AQUEC 2X1", "PLACA CEGA 4X2"),
    ("rayma 650", "BOMBA RAYMA 650", "KIT REPARO RAYMA 650"),
    ("reparo rayma 650", "KIT REPARO RAYMA 650", "BOMBA RAYMA 650"),
    ("bomba caneta", "BOMBA SUBM 3POL", "BOMBA SUBM VIBRAT 650", "BOMBA SUBM ANAUGER"),
    ("lixadeira black decker", "LIXAD B&D 200W", "LIXAD BOSCH 200W"),
    ("tingidor nogueira", "VERNIZ TINGIDOR NOGUEIRA", "VERNIZ MARITIMO NOGUEIRA"),
    ("bacia sem caixa acoplada", "BACIA CONV", "BACIA C/CX ACOP"),
    ("haste baixa camada", "HASTE BX CAM 1/2", "HASTE AT CAM 1/2"),
    ("abraçadeira d 1/2", "ABRAC D 1/2", "ABRAC U 1/2"),
    ("abraçadeira d 20cm", "ABRAC NYLON 200MM", "ABRAC TIPO D 1/2"),
    ("abraçadeira c cunha", "ABRAC C/CUNHA 1/2", "ABRAC C/PARAF 1/2"),
    ("balde de ferro pra massa", "BALDE METALICO 10L", "FERRO CONST 4,2", "BALDE PLAST 10L"),
    ("primer", "PRIMER ASFALTICO 3,6L", "TINTA VD PRIM 3,6L"),
    ("condulete 6 entradas", "CONDULETE 6 ENTRADAS 1/2", "CONDULETE 5 ENTRADAS 1/2"),
    ("caibro tratado", "CAIBRO PINUS AUTOCL", "CAIBRO CAMBARA"),
]
# The query, the plain row that answers it, what that leaves unconfirmed, and rows of other kinds.
PLAIN = [
    ("cal hidratada", "CAL 15KG", ("hidratada",), "CAL VIRGEM 15KG"),
    ("cano marrom de 32", "CANO PVC 32MM", ("marrom",), "CANO PPR 32MM", "CANO BRANCO 32MM"),
    ("balde de pedreiro", "BALDE PRETO 10L", ("pedreiro",)),
    ("cimento comum", "CIMENTO 25KG", ("comum",), "CIMENTO BRANCO 25KG"),
    ("linha de pedreiro", "LINHA 50M", ("pedreiro",), "LINHA PESCA 50M"),
    ("caixa d'água 310", "CAIXA 310 LITROS", ("água",), "CAIXA TERMICA 310 LITROS"),
    ("joelho 90 de 32", "JOELHO SOLD 32MM", ("90",), "JOELHO 45 SOLD 32MM", "JOELHO SOLD 20MM"),
    ("tela pra pomar 2m", "TELA NYLON 2M", ("pomar",), "TELA NYLON 1M"),
]


@pytest.mark.parametrize("case", ONLY, ids=lambda case: case[0])
def test_finds_only_the_right_row(case):
    query, right, *wrong = case
    assert found(index_of(*wrong, right, synonyms=shipped()), query) == [right]


@pytest.mark.parametrize("case", PLAIN, ids=lambda case: case[0])
def test_a_plain_row_answers_for_the_usual_kind_and_says_so(case):
    query, right, unconfirmed, *wrong = case
    result = index_of(*wrong, right, synonyms=shipped()).search(query)
    assert ([hit.description for hit in result.hits], result.unconfirmed) == ([right], unconfirmed)


def test_a_plain_row_gives_way_to_one_that_confirms():
    assert found(index_of("CAL 15KG", "CAL HIDRATADA"), "cal hidratada") == ["CAL HIDRATADA"]


@pytest.mark.parametrize(
    ("query", "row"),
    [
        ("joelho 45 de 32", "JOELHO 32MM"),
        ("joelho 90", "JOELHO 32MM"),
        ("cimento cp2", "CIMENTO 50KG"),
        ("cal virgem", "CAL 20KG"),
        ("câmara de segurança", "CAMARA DE AR"),
        ("tubo soldável 100", "TUBO 100MM"),
        ("suporte pra tv", "SUPORTE PRATELEIRA"),
        ("cola de sapato", "COLA CASCOREZ 1KG"),
        ("cera", "SERRA MANUAL 24D"),
        ("furador", "FRDR IMPACTO 600W"),  # as much a furadeira
        ("assoalho de jatobá", "ASSOALHO TAUARI"),
        ("cimento pozosul", "CIMENTO CPII 50KG"),
        ("tinta branco neve", "TINTA BRANCO GELO"),
        ("verniz mogno", "VERNIZ INCOLOR"),
        ("pia de granito", "PIA INOX 120"),
        ("flexível de gás", "ENGATE FLEX PVC 40CM"),
    ],
)
def test_a_plain_row_answers_for_no_other_kind(query, row):
    assert found(index_of(row, synonyms=shipped()), query) == []


@pytest.mark.parametrize(
    ("previous", "change", "refined"),
    [("tijolo 8 furos", "6 furos", "tijolo 6 furos"), ("brita 1", "0", "brita 0"),
     ("brita 0", "20 kg", "brita 0 20 kg")],
)  # fmt: skip
def test_a_follow_up_replaces_the_figure_of_a_listed_phrase(previous, change, refined):
    assert index_of("BRITA 1", synonyms=shipped()).refine(previous, change) == refined


def test_a_misspelling_that_a_row_shares_still_finds_the_others():
    assert len(found(index_of("TUBO CORUGADO", "TUBO CORRUGADO", "TUBO"), "tubo corugado")) == 2
    assert len(found(index_of("DIJUNTOR 10A", "DISJUNTOR 20A"), "dijuntor")) == 2
