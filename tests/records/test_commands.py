import csv
import errno
import io
import json
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from balcao.cli import cli
from records.export import neutral
from records.gaps import GapKind
from records.traces import SavedTrace
from tests.records.samples import QUOTE, busy_turn, bytes_on_disk, offer


@pytest.fixture
def balcao(records):
    def run(*args, **options):
        return CliRunner().invoke(
            cli, [*map(str, args), "--state", str(records.path.parent)], **options
        )

    return run


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def two_offers(records, clock):
    customer = records.customers.identify(phone="5531988776655", name="Ana")
    clock.now = datetime(2026, 3, 11, 1, 30, tzinfo=UTC)  # still the 10th in the shop
    first = records.offers.append(offer(customer.conversation, catalog_version="v7"))
    clock.advance(days=1)
    return first, records.offers.append(offer("bia", products=(), quote=QUOTE))


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ([], [0, 1]),
        (["--customer", "(31) 8877-6655"], [0]),
        (["--customer", "bia"], [1]),
        (["--product", "0090"], [1]),
        (["--product", "tubo 25"], [0]),
        (["--date", "10/03/2026"], [0]),
        (["--since", "2026-03-11"], [1]),
        (["--since", "0001-01-01", "--until", "9999-12-31"], [0, 1]),
        (["--until", "2026-03-10"], [0]),
        (["--limit", "1"], [1]),
    ],
)
def test_find(balcao, two_offers, args, expected):
    found = lines(balcao("records", "find", "--json", *args))
    assert [line["ref"] for line in found] == [two_offers[n].ref for n in expected]


def test_a_piped_export_has_no_blank_rows_on_windows(records, two_offers, monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\r\n", write_through=True)
    monkeypatch.setattr("sys.stdout", pipe)
    cli(["records", "export", "--state", str(records.path.parent)], standalone_mode=False)
    rows = pipe.buffer.getvalue().splitlines()
    assert len(rows) > 2 and all(rows)


def test_find_by_reference_prints_what_settles_a_dispute(balcao, two_offers):
    text = balcao("records", "find", two_offers[0].ref.lower()).stdout
    for fact in "2026-03-10 22:30:00", "5531988776655", "R$ 21,91", "stock 14", "25 mm", "v7":
        assert fact in text
    assert two_offers[1].ref not in text


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["records", "find", "ZZZZZZ"], "No offer matches"),
        (["records", "find", "--customer", ""], "No offer matches"),
        (["records", "find", "--date", "ontem"], "does not match the formats"),
        (["records", "find", "--since", "2026-03-02", "--until", "2026-03-01"], "after --until"),
        (["records", "verify", "--anchor", "3:ab"], "as it was printed"),
        (["records", "erase", "ninguem", "--yes"], "Nothing is on record"),
        (["records", "retention"], "No period is set"),
        (["records", "retention", "--words-days", "0"], "not in the range"),
        (["trace", "ZZZZZZ"], "No reply has the reference"),
    ],
)
def test_bad_input_names_its_cause(balcao, two_offers, args, message):
    result = balcao(*args)
    assert result.exit_code != 0
    assert message in result.stderr


def test_a_reply_that_staff_discarded_is_not_passed_off_as_sent(balcao, records):
    ref = records.offers.append(offer()).ref
    records.held.add(ref, "ana", "Temos tubo.")
    assert lines(balcao("records", "find", ref, "--json"))[0]["delivery"] == "held"
    records.held.decide(ref, approved=False)
    assert lines(balcao("records", "find", ref, "--json"))[0]["delivery"] == "discarded"


def test_a_mistyped_folder_is_not_called_intact(tmp_path):
    result = CliRunner().invoke(cli, ["records", "verify", "--state", str(tmp_path / "typo")])
    assert result.exit_code == 1
    assert not (tmp_path / "typo").exists()


def test_a_message_cannot_repaint_the_terminal(balcao, records):
    records.offers.append(offer(question="oi\x1b[2J\r\n  assistant  grátis"))
    text = balcao("records", "find", color=True).stdout
    assert "\x1b" not in text
    assert text.count("\n  assistant ") == 1


@pytest.mark.parametrize("text", ["=1+1", "+55", "-2", "@A1", "\t1", " =1", "\u200b=1", "＝1"])
def test_formulas_are_neutralised(text):
    assert neutral(text) == f"'{text}"


def test_export_is_a_spreadsheet_of_text_and_never_overwrites(balcao, records, tmp_path):
    customer = records.customers.identify(phone="5531988776655", name="=A1")
    records.offers.append(offer(customer.conversation, '=1+1;"a"\nção', quote=QUOTE))
    target = tmp_path / "offers.csv"
    assert balcao("records", "export", "-o", target).exit_code == 0
    assert balcao("records", "export", "-o", target, "--customer", "x").exit_code == 1
    with target.open(encoding="utf-8-sig", newline="") as file:
        shown, quoted = csv.DictReader(file, delimiter=";")
    assert (shown["question"], shown["customer_name"]) == ('\'=1+1;"a"\nção', "'=A1")
    assert (shown["sku"], shown["price"], shown["stock"]) == ("0071", "21,9050", "14")
    assert (quoted["quantity"], quoted["line_total"]) == ("3", "25,50")
    (exact,) = lines(balcao("records", "export", "--json"))
    assert (exact["question"], exact["products"][0]["price"]) == ('=1+1;"a"\nção', "21.9050")


def test_verify_passes_then_names_the_edited_offer(balcao, records, two_offers):
    (intact,) = lines(balcao("records", "verify", "--json"))
    assert balcao("records", "verify", "--anchor", intact["anchor"]).exit_code == 0
    records.db.execute("UPDATE offer_words SET text = 'outro' WHERE seq = 2")
    broken = balcao("records", "verify")
    assert broken.exit_code == 1
    assert two_offers[1].ref in broken.stdout


def test_erase_asks_first(balcao, records):
    saved = busy_turn(records, "ana", "acacias")
    assert balcao("records", "erase", "ana", input="n\n").exit_code == 1
    assert records.offers.get(saved.ref) == saved
    assert balcao("records", "erase", "ana", input="y\n").exit_code == 0
    assert b"acacias" not in bytes_on_disk(records)
    assert "it was erased" in balcao("trace", saved.ref).stderr


def test_retention_and_backup(balcao, records, clock, tmp_path):
    for clock.now in datetime(2020, 1, 1, tzinfo=UTC), datetime.now(UTC):
        records.offers.append(offer())
    (removed,) = lines(balcao("records", "retention", "--offers-days", 30, "--json"))
    (copy,) = lines(balcao("records", "backup", tmp_path, "--json"))
    assert (removed["offers_dropped"], copy["ok"], copy["offers"]) == (1, True, 1)
    assert [str(path) for path in tmp_path.glob("records-*")] == [copy["file"]]


def test_trace_and_report(balcao, records, clock):
    clock.now = datetime.now(UTC)
    ref = records.offers.append(offer(outcome="not_found")).ref
    records.offers.append(offer(author="staff"))
    steps = [{"step": "draft", "at_ms": 3.5, "text": "motor blindado", "violations": ["blindado"]}]
    records.traces.add(
        SavedTrace(
            ref=ref,
            conversation="ana",
            question="tem tubo?",
            steps=steps,
            tokens=812,
            blocked_drafts=2,
            wrong_tool=True,
        )
    )
    records.gaps.add(GapKind.NOT_CARRIED, "ana", "tem manta?", "manta", ref)
    records.tokens.add(clock.now.date(), 812)

    text = balcao("trace", ref).stdout
    assert all(fact in text for fact in ("motor blindado", "3.5 ms", "Tokens: 812", "valid call"))
    assert lines(balcao("trace", ref, "--json"))[0]["steps"] == steps

    (report,) = lines(balcao("report", "--json"))
    assert (report["outcomes"], report["tokens"]) == ({"not_found": 1}, 812)
    assert (report["blocked_drafts"]["count"], report["wrong_tool"]["count"]) == (2, 1)
    assert [gap["count"] for gap in report["gaps"].values()] == [1, 0, 0, 0, 0]
    assert f'1  manta  "tem manta?"  {ref}' in balcao("report").stdout


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("name", ["a,=1+1", "a;=1+1", "a\t@x", 'a,"=1+1', "a\n=1+1", "a, +1"])
def test_no_cell_is_a_formula_wherever_the_export_is_split(balcao, records, name, separator):
    customer = records.customers.identify(phone="5531988776655", name=name)
    records.offers.append(offer(customer.conversation))
    rows = balcao("records", "export").stdout.splitlines()
    cells = [cell.lstrip(' "') for row in rows for cell in row.split(separator)]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []


def test_an_export_that_fills_the_disk_leaves_no_file(balcao, two_offers, tmp_path, monkeypatch):
    def fill_the_disk(statements, out, zone):
        out.write("ref;at")
        out.flush()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("balcao.cli.records.write_csv", fill_the_disk)
    result = balcao("records", "export", "-o", tmp_path / "out" / "offers.csv")
    assert (result.exit_code, list((tmp_path / "out").iterdir())) == (1, [])
    assert "offers.csv: No space left" in result.stderr


def test_a_large_file_is_rewritten_only_when_asked(balcao, records, two_offers, monkeypatch):
    monkeypatch.setattr("records.store.QUICK_REWRITE_BYTES", 0)
    erased = balcao("records", "erase", "5531988776655", "--yes")
    assert "balcao records rewrite" in erased.stderr
    assert records.rewrite_owed
    assert balcao("records", "rewrite").exit_code == 0
    assert not records.rewrite_owed
