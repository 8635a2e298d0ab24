import json

from click.testing import CliRunner

from balcao.cli.check import command

ROW = {"sku": 7, "description": "TRENA 5M", "unit": "UN", "price": "19.00", "stock": 2.5}


def run(*lines, options=("--json",)):
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    return CliRunner().invoke(command, options, input=text + "\n")


def draft(reply, **more):
    return {"question": "tem trena?", "rows": [ROW], "reply": reply, **more}


def test_each_line_gets_a_verdict():
    result = run(draft("A trena custa R$ 19,00."), draft("A trena custa R$ 18,00."))
    good, bad = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, good) == (0, {"ok": True, "violations": []})
    assert [(found["kind"], found["text"]) for found in bad["violations"]] == [
        ("price", "R$ 18,00")
    ]


def test_total_says_that_more_rows_matched():
    result = run(draft("Só tenho a de 5 m."), draft("Só tenho a de 5 m.", total=4))
    assert [json.loads(line)["ok"] for line in result.stdout.splitlines()] == [True, False]


def test_an_unreadable_line_is_blocked_and_named_without_losing_the_next():
    result = run("{", draft("Oi!", rows=[{**ROW, "price": "NaN"}]), draft("Oi!"))
    first, second, third = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, first["ok"], third["ok"]) == (1, False, True)
    assert "line 2: rows.0.price" in second["violations"][0]["reason"]
    assert "line 1" in result.stderr


def test_plain_output_gives_the_span_and_the_reason():
    assert run(draft("É blindada."), options=()).stdout == (
        "blocked\n  word: 'blindada': no row of this turn states it\n"
    )


def test_a_blank_line_is_no_draft():
    result = run("", draft("Oi!"), " ")
    assert (result.exit_code, len(result.stdout.splitlines())) == (0, 1)
