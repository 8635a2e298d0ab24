"""The sections of Ajustes: which setting stands where, and in what words."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache

from agent.replies.wording import Wording
from agent.rules.hours import WEEK
from agent.rules.loading import POLICY_FILE, TERMS_FILE
from balcao.office import kinds
from balcao.office.forms import Card, Field, Remark, Repeated, Section
from balcao.office.kinds import PRODUCT, PROSE, SWITCH, TEXT, whole
from balcao.office.rule_sections import RULES
from balcao.office.term_sections import DELIVERY, DISCOUNTS, PAYMENT, POLICIES
from balcao.settings import SETTINGS_FILE, Settings
from balcao.shop import WORDING_FILE, Shop
from sales.picks import HOLDS_FILE, USUAL_FILE

_DEFAULTS = Settings()
_ZONES = kinds.choice(
    ("America/Sao_Paulo", "Horário de Brasília"),
    ("America/Manaus", "Uma hora a menos (AM, MT, MS, RO, RR)"),
    ("America/Rio_Branco", "Duas horas a menos (AC e oeste do AM)"),
    ("America/Noronha", "Uma hora a mais (Fernando de Noronha)"),
)
_VOICES = kinds.choice(
    ("off", "Não, só por escrito"),
    ("piper", "Sim, com voz natural (Piper)"),
    ("espeak", "Sim, com voz robótica (eSpeak)"),
    ("server", "Sim, com a voz de um serviço na internet"),
)


def _setting(key: str, label: str, kind: kinds.FieldKind, hint: str = "", **more: bool) -> Field:
    section, name = key.split("/")
    return Field(key, label, kind, hint, "", getattr(getattr(_DEFAULTS, section), name), **more)


def _sentence(key: str, label: str, hint: str = "") -> Field:
    shipped = _shipped().sentences[key.replace("/", ".")]
    return Field(key, label, kinds.SENTENCE, hint, default=shipped, wide=True)


@cache
def _shipped() -> Wording:
    return Wording.load()


def _hours_notes(shop: Shop) -> Iterator[Remark]:
    hours = shop.settings.hours
    if said := shop.rules.policy.about("hours"):
        yield Remark("said", said.text)
        if said.text != hours.as_policy(datetime.now(hours.zone).date()):
            yield Remark(
                "warn",
                "O cliente recebe o seu texto próprio, que não acompanha os horários daqui. "
                "Apague-o, lá embaixo, para escrever o horário em um lugar só.",
            )


SHOP = Section(
    "loja",
    "Dados da loja",
    "Aparecem nos orçamentos e nos pedidos.",
    "store",
    (
        Card(
            "Nome",
            SETTINGS_FILE,
            (Field("shop/name", "Nome da loja", TEXT, "Como os clientes a conhecem.", wide=True),),
        ),
        Card(
            "No orçamento impresso",
            TERMS_FILE,
            (
                Field("shop/legal_name", "Razão social", TEXT),
                Field("shop/cnpj", "CNPJ", TEXT, example="00.000.000/0001-00"),
                Field(
                    "shop/address",
                    "Endereço",
                    TEXT,
                    "Responde também a “onde fica a loja?”.",
                    wide=True,
                ),
                Field("shop/phone", "Telefone", TEXT, example="(31) 3333-0000"),
                Field("shop/email", "E-mail", TEXT),
                Field("shop/note", "Observação no rodapé", TEXT, wide=True),
            ),
        ),
        Card(
            "Esta página",
            SETTINGS_FILE,
            (
                Field(
                    "serve/host", "Abrir também nos outros aparelhos da loja", kinds.ON_THE_NETWORK
                ),
            ),
            "Neles, digite o endereço IP deste computador no lugar de 127.0.0.1. Ligue só em uma "
            "rede de confiança, e não no Wi-Fi dos clientes: a senha passa sem criptografia.",
        ),
    ),
    lambda shop: bool(shop.name and shop.rules.terms.shop.address),
)

HOURS = Section(
    "horarios",
    "Horários",
    "Respondem a “que horas abre?” e dizem a quem espera um atendente quando a loja volta.",
    "clock",
    (
        Card(
            "Dias da semana",
            SETTINGS_FILE,
            [
                Field(f"hours/{day}", WEEK[day].title(), kinds.HOURS, example="Fechado")
                for day in WEEK
            ],
            "Escreva como fala: “7h30 às 18h”, ou “8h às 12h e 13h às 18h”.",
            layout="week",
        ),
        Card(
            "Feriados",
            SETTINGS_FILE,
            (
                Field(
                    "hours/closed_on",
                    "Dias em que a loja não abre",
                    kinds.HOLIDAYS,
                    "25/12 vale para todo ano. Para Carnaval, Sexta-feira Santa e Corpus Christi, "
                    "que mudam de data, ponha o ano.",
                    "25/12, 01/01, 09/02/2027",
                    wide=True,
                ),
                _setting("hours/time_zone", "Fuso horário", _ZONES),
            ),
            layout="holidays",
        ),
        Card(
            "Texto próprio",
            POLICY_FILE,
            (Field("hours", "Resposta sobre o horário", PROSE, wide=True),),
            "Em branco, o Balcão escreve a resposta com os horários acima.",
        ),
    ),
    lambda shop: any(shop.settings.hours.week),
    _hours_notes,
)

UNITS = Section(
    "unidades",
    "Unidades",
    "O Balcão só converte peças e metros quando você diz quanto vem em cada unidade.",
    "box",
    (
        Card(
            "Para todo produto de uma unidade",
            SETTINGS_FILE,
            (
                Repeated(
                    "assistant/unit_holds",
                    "Unidade",
                    (
                        Field("unit", "Unidade", TEXT, example="MIL", required=True),
                        Field("pieces", "Vem com", kinds.number("peças"), required=True),
                    ),
                    "Adicionar unidade",
                    "compact",
                    keyed=True,
                ),
            ),
            "Com MIL = 1.000 peças, um pedido de 3.000 tijolos vira 3 MIL.",
        ),
        Card(
            "Para um produto só",
            HOLDS_FILE,
            (
                Repeated(
                    "rows",
                    "Produto",
                    (
                        Field("sku", "Produto", PRODUCT, required=True, wide=True),
                        Field(
                            "holds", "Quanto vem", kinds.CONTENTS, example="100 m", required=True
                        ),
                    ),
                    "Adicionar produto",
                    "compact",
                    keyed=True,
                ),
            ),
            "Um rolo de 100 m, uma caixa de 2,32 m², um pacote de 50 peças.",
        ),
    ),
)

USUAL = Section(
    "de-sempre",
    "Produtos de sempre",
    "Quando o cliente não diz a marca, o orçamento sai com este, e avisa que há outros.",
    "star",
    (
        Card(
            "O que a loja põe no orçamento",
            USUAL_FILE,
            (
                Repeated(
                    "rows",
                    "De sempre",
                    (
                        Field("words", "O cliente pede", TEXT, example="cimento", required=True),
                        Field("sku", "Vai este", PRODUCT, required=True, wide=True),
                    ),
                    "Adicionar produto",
                    "compact",
                    keyed=True,
                ),
            ),
        ),
    ),
)

ASSISTANT = Section(
    "assistente",
    "Assistente",
    "Como ele recebe o cliente, e o que conta sobre preço e estoque.",
    "chat",
    (
        Card(
            "Saudação",
            WORDING_FILE,
            (
                _sentence("smalltalk/greeting", "Ao receber um “oi”", "Vem depois de “Bom dia!”."),
                _sentence("smalltalk/bye", "Na despedida", "Apague para voltar ao texto original."),
            ),
        ),
        Card(
            "Áudio",
            SETTINGS_FILE,
            (_setting("voice/replies", "Responder a um áudio também com áudio", _VOICES),),
            "A resposta escrita vai sempre. Quem instalou o Balcão prepara as vozes.",
        ),
        Card(
            "Preços e prazos",
            SETTINGS_FILE,
            (
                _setting(
                    "assistant/show_stock_counts", "Dizer quantos há em estoque", SWITCH, wide=True
                ),
                _setting("assistant/quote_valid_days", "Um orçamento vale por", whole("dias")),
                _setting(
                    "assistant/max_price_age_hours",
                    "Os preços do catálogo vencem em",
                    kinds.number("horas"),
                    "Depois disso, não são informados. Em branco, nunca vencem.",
                ),
                _setting(
                    "assistant/handoff_minutes",
                    "Voltar a atender, depois da equipe, em",
                    kinds.number("minutos"),
                ),
            ),
        ),
    ),
)

WHATSAPP = Section(
    "whatsapp",
    "WhatsApp",
    "Liga o assistente ao número da loja. Nos primeiros dias, use o Modo piloto, em Conversas.",
    "phone",
    (
        Card(
            "Dados do aplicativo na Meta",
            SETTINGS_FILE,
            (
                Field(
                    "whatsapp/phone_id",
                    "Identificação do número",
                    kinds.META_ID,
                    "Em WhatsApp › Configuração da API. Não é o telefone.",
                ),
                Field(
                    "whatsapp/account_id",
                    "Identificação da conta",
                    kinds.META_ID,
                    "Na mesma tela: a da conta do WhatsApp Business.",
                ),
                Field(
                    "whatsapp/token",
                    "Token de acesso",
                    kinds.SECRET,
                    "O de um usuário do sistema, que não vence.",
                ),
                Field(
                    "whatsapp/app_secret",
                    "Chave secreta do aplicativo",
                    kinds.SECRET,
                    "Em Configurações do app › Básico.",
                ),
                Field(
                    "whatsapp/verify_token",
                    "Token de verificação",
                    kinds.SECRET,
                    "Uma frase sua, que você repete na Meta. Copie-a antes de salvar.",
                    wide=True,
                ),
            ),
            "Ficam em developers.facebook.com. Depois de salvo, um segredo nunca mais é mostrado.",
            layout="credentials",
        ),
        Card(
            "Avisos",
            SETTINGS_FILE,
            (
                Field(
                    "whatsapp/staff_phones",
                    "Celulares da equipe",
                    kinds.PHONES,
                    "Avisados quando um cliente espera. Separe por vírgula.",
                    "(31) 91234-5678",
                    wide=True,
                ),
                Field(
                    "whatsapp/staff_template",
                    "Modelo do aviso à equipe",
                    TEXT,
                    example="aviso_equipe",
                ),
                Field(
                    "whatsapp/stock_template", "Modelo do “chegou”", TEXT, example="produto_chegou"
                ),
            ),
            "Os modelos são mensagens aprovadas pela Meta, com uma variável cada.",
        ),
    ),
    lambda shop: shop.settings.whatsapp.configured,
)

SECTIONS: Sequence[Section] = (
    *(SHOP, HOURS, DELIVERY, PAYMENT, DISCOUNTS, POLICIES),
    *(UNITS, USUAL, ASSISTANT, RULES, WHATSAPP),
)
