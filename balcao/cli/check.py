"""`balcao check`: run the closed-world check on drafts that come with their rows."""

from decimal import Decimal
from typing import Annotated

import click
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from balcao.cli.options import input_lines, json_option, print_json
from catalog.describe import describe
from catalog.product import Row
from guardrails.check import check
from guardrails.evidence import Evidence, Rows
from guardrails.verdict import Fault, Verdict, Violation

Amount = Annotated[Decimal, Field(gt=-(10**15), lt=10**15)]


class ShownRow(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    sku: str
    description: str
    unit: str | None = None
    price: Amount | None = None
    stock: Amount | None = None


class GivenDraft(BaseModel):
    question: str = ""
    rows: list[ShownRow] = []
    reply: str
    total: int | None = Field(default=None, ge=0)

    def verdict(self) -> Verdict:
        rows = (Row(r.sku, r.description, r.unit or "", r.price, r.stock) for r in self.rows)
        hits = tuple(map(describe, rows))
        search = Rows(hits=hits, total=max(self.total or 0, len(hits)))
        return check(self.reply, self.question, Evidence(searches=(search,)))


def _unreadable(number: int, error: ValidationError) -> str:
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    return f"line {number}: {place + ': ' if place else ''}{first['msg']}"


def _print(verdict: Verdict, as_json: bool) -> None:
    if as_json:
        print_json(verdict.as_json())
        return
    click.echo("ok" if verdict.ok else "blocked")
    for violation in verdict.violations:
        click.echo(f"  {violation.kind}: {violation.text!r}: {violation.reason}")


@click.command()
@click.option("--catalog", hidden=True, expose_value=False)  # each line brings its own rows
@json_option
def command(as_json: bool) -> None:
    """Say whether draft replies stay within their rows.

    Reads one JSON object a line: {question, rows: [{sku, description, unit, price, stock}],
    reply}, with an optional total when more rows matched.
    """
    unreadable = []
    for number, line in enumerate(input_lines(), 1):
        if not line.strip():
            continue
        try:
            verdict = GivenDraft.model_validate_json(line).verdict()
        except ValidationError as error:
            # Answering every line keeps the output aligned with the input.
            unreadable.append(_unreadable(number, error))
            verdict = Verdict(False, (Violation(Fault.FORM, "", unreadable[-1]),))
        _print(verdict, as_json)
    if unreadable:
        raise click.ClickException(unreadable[0])
