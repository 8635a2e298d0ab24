"""The shop's files, as an owner really edits them."""

from datetime import UTC, datetime
from decimal import Decimal

import pytest

from agent.rules.hours import OpeningHours, read_day
from agent.rules.loading import ShopRulesError
from balcao.settings import SettingsError
from balcao.shop import Shop


@pytest.fixture
def shop(tmp_path):
    def shop(settings="", **files):
        settings = f'[catalog]\nfile = "a.csv"\n{settings}'
        (tmp_path / "balcao.toml").write_text(settings, encoding="utf-8")
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(text, encoding="utf-8")
        return Shop.open(tmp_path)

    return shop


@pytest.mark.parametrize("written", ["1.000", '"1.000"', "1.000 # mil"])
def test_a_dot_that_may_group_thousands_is_refused_with_both_readings(shop, written):
    with pytest.raises(ShopRulesError, match=r"limits\.toml: line 3: .*1\.000.* write 1000 or 1$"):
        _ = shop(limits_toml=f"# 1.000\n[delivery]\nminimum_order = {written}").rules
    with pytest.raises(SettingsError, match=r"line 4: the dot of 1\.000"):
        shop(f"[assistant.unit_holds]\nMIL = {written}")


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *((spelling, "7.5") for spelling in ("7.5", "7,5", '"7,5"', "7,5%", '"7,5 %"', "“7,5”")),
        *((spelling, "10") for spelling in ("10%", '"10%"', "\u00a010\u00a0# teto", "\u200b10")),
        ("0.125", "0.125"),
        ("1,125", "1.125"),
    ],
)
def test_a_figure_is_read_as_brazilians_write_it(shop, written, value):
    limits = f"[discount]\nmax_percent\u00a0= {written}\nminimum_order = R$ 1.000,00"
    discount = shop(limits_toml=limits).rules.limits.discount
    assert (discount.max_percent, discount.minimum_order) == (Decimal(value), 1000)


@pytest.mark.parametrize(
    ("spellings", "periods"),
    [
        (
            ["7h30 às 18h", "07:30-18:00", "das 7:30 as 18 horas", "7H30 – 18H00", "7.30 até 18hs"],
            ["07:30-18:00"],
        ),
        (
            ["das 8h ao meio-dia e das 13 às 17h30", "13h-17h30 / 8h-12h", "8\u00a0a 12, 13-17:30"],
            ["08:00-12:00", "13:00-17:30"],
        ),
        (["", "Fechado"], []),
        (["24 horas"], ["00:00-24:00"]),
    ],
)
def test_a_day_has_many_spellings(spellings, periods):
    assert [list(map(str, read_day(each))) for each in spellings] == [periods] * len(spellings)


@pytest.mark.parametrize("written", ["8 às 6", "7h3 às 18h", "8h", "8 às 25", "de manhã"])
def test_a_doubtful_day_is_refused(written):
    with pytest.raises(ValueError, match=r"period|must close"):
        read_day(written)


def test_a_holiday_with_no_year_comes_every_year():
    hours = OpeningHours(friday="8 às 18", closed_on=["25/12", "01/01/27"])
    assert hours.next_opening(datetime(2026, 12, 25, 13, tzinfo=UTC)).day == 8
    assert hours.next_opening(datetime(2037, 12, 25, 13, tzinfo=UTC)).day == 1
    with pytest.raises(ValueError, match="31/02"):
        OpeningHours(closed_on=["31/02"])


def test_the_hours_answer_customers_unless_the_policies_have_their_own_section(shop):
    days = ("monday", "tuesday", "wednesday", "thursday", "friday")
    week = "".join(f'{day} = "7h30 às 18h"\n' for day in days)
    hours = f'[hours]\n{week}saturday = "8 às 12"\nclosed_on = ["25/12", 2020-04-21]'

    def answer(policies):
        [section] = shop(hours, policies_md=policies).rules.policy.find("abre?", ["hours"])[:1]
        return section.text

    assert answer("## Horário de entrega\nÀ tarde.") == (
        "Segunda a sexta: das 7h30 às 18h.\nSábado: das 8h às 12h.\nDomingo: fechado.\n"
        "Não abrimos em: 25/12."
    )
    assert answer("## Horário\nSempre cedo.") == "Sempre cedo."
