import re
import shutil
from datetime import UTC, date, datetime

import pytest
from pydantic import ValidationError

from agent.replies.blocks import PolicySection
from agent.rules.hours import OpeningHours
from agent.rules.loading import ShopRules, ShopRulesError, load_shop_rules
from agent.rules.policy import PolicyBook
from catalog.tables import DATA

DEMO = load_shop_rules(DATA / "demo")
OWN = PolicyBook.parse(
    "# Casa Boa\n<!-- margem: 40% -->\n## Entrega\nNo **centro**, em 2 dias.\n"
    "### Zona rural\nSó às quintas.\n## Corte de madeira\nPrimeiro corte sem custo.\n"
    "## Outros\nTemos bebedouro. Damos garantia de 90 dias.\n## Pagamento\n"
)
HOURS = OpeningHours(
    time_zone="America/Manaus",
    monday="13:00-18:00, 7:30-12:00",
    saturday=["08:00-24:00"],
    closed_on=[date(2027, 3, 8)],
)


def quoted_sections(turn):
    return [block.policy for block in turn.blocks if isinstance(block, PolicySection)]


@pytest.mark.parametrize(
    ("question", "titles"),
    [
        ("vcs abrem sábado?", ["Horário de funcionamento"]),
        ("ATÉ QUE HORAS FICA ABERTO", ["Horário de funcionamento"]),
        ("onde fica a loja e aceita pix?", ["Endereço", "Pagamento"]),
        ("tem estacionamento?", ["Endereço"]),
        ("quanto é o frete", ["Entrega"]),
        ("parcela em quantas vezes", ["Pagamento"]),
        ("sobrou piso, posso devolver?", ["Trocas e devoluções"]),
        ("emite nota?", ["Nota fiscal"]),
        ("vocês instalam chuveiro?", []),
        ("vocês alugam betoneira?", []),
    ],
)
def test_a_question_finds_its_sections(visit, question, titles):
    turn = visit(rules=DEMO).says(question)
    assert turn.act == "policy"
    assert sorted(section.title for section in quoted_sections(turn)) == titles


@pytest.mark.parametrize(
    "text", ["quero trocar o registro", "fecha o pedido", "porta que abre pra fora", "tem lixa?"]
)
def test_product_talk_is_not_policy(visit, text):
    assert "policy" not in visit(rules=DEMO).says(text).tools


@pytest.mark.parametrize(
    ("question", "texts"),
    [
        ("entrega no centro?", ["No **centro**, em 2 dias."]),
        ("entrega na zona rural?", ["Só às quintas."]),
        ("vocês cortam madeira?", ["Primeiro corte sem custo."]),
        ("tem bebedouro?", ["Temos bebedouro. Damos garantia de 90 dias."]),
        ("e a garantia?", ["Temos bebedouro. Damos garantia de 90 dias."]),
        ("aceita pix?", []),
        ("qual a margem?", []),
    ],
)
def test_the_owners_own_headings_and_text_are_found_verbatim(visit, question, texts):
    turn = visit(rules=ShopRules(policy=OWN)).says(question)
    assert [section.text for section in quoted_sections(turn)] == texts


@pytest.mark.parametrize(
    ("utc", "opening"),
    [
        ("2027-03-01 11:29", "2027-03-01 07:30"),
        ("2027-03-01 11:30", None),
        ("2027-03-01 16:00", "2027-03-01 13:00"),
        ("2027-03-01 22:00", "2027-03-06 08:00"),
        ("2027-03-07 03:59", None),
        ("2027-03-07 04:00", "2027-03-13 08:00"),
    ],
)
def test_the_next_opening_is_on_the_shops_clock(utc, opening):
    found = HOURS.next_opening(datetime.fromisoformat(utc).replace(tzinfo=UTC))
    assert (found and f"{found:%Y-%m-%d %H:%M}") == opening


def test_unknown_hours_give_no_opening():
    assert OpeningHours().next_opening(datetime.now(UTC)) is None


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"monday": "18:00-08:00"}, "close after it opens"),
        ({"time_zone": "Brasília"}, "not a time zone"),
    ],
)
def test_bad_hours_name_the_cause(values, cause):
    with pytest.raises(ValidationError, match=cause):
        OpeningHours(**values)


def test_the_starter_files_and_an_empty_folder_decide_nothing(tmp_path):
    assert load_shop_rules(DATA / "starter") == load_shop_rules(tmp_path) == ShopRules()


def test_the_starter_examples_load_once_uncommented(tmp_path):
    for name in ("limits.toml", "sizing.toml"):
        examples = (DATA / "starter" / name).read_text(encoding="utf-8").partition("\n\n")[2]
        (tmp_path / name).write_text(re.sub(r"(?m)^# ?", "", examples), encoding="utf-8")
    rules = load_shop_rules(tmp_path)
    assert rules.limits.discount.max_percent == 5
    assert [rule.validated for rule in rules.sizing.rules] == [None]


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("limits.toml", "max_percent = 5", "max_percent = 150", "discount > max_percent"),
        ("limits.toml", "[delivery]", "[entrega]", "entrega: unknown setting"),
        ("sizing.toml", '"BTU"', '"frio"', 'rule > #3: "frio" is not a unit'),
        ("sizing.toml", "max = 3", "max = 4", "the steps do not reach max"),
        ("sizing.toml", "2026-12-25", "true", "rule > #1 > validated"),
    ],
)
def test_a_bad_file_names_itself_and_the_cause(tmp_path, name, old, new, cause):
    path = shutil.copy(DATA / "demo" / name, tmp_path / name)
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(ShopRulesError, match=f"{name}: .*{cause}"):
        load_shop_rules(tmp_path)


def test_a_policy_in_another_encoding_is_not_garbled(tmp_path):
    (tmp_path / "policies.md").write_bytes("## Endereço\nPraça".encode("cp1252"))
    with pytest.raises(ShopRulesError, match="UTF-8"):
        load_shop_rules(tmp_path)
