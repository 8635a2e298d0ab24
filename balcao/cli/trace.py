"""`balcao trace`: how one reply came about."""

from dataclasses import asdict

import click

from balcao.cli.options import json_option, print_json, with_shop_and_state
from balcao.cli.records import existing_records
from balcao.cli.transcript import show, statement_lines, step_lines
from balcao.shop import Shop


@click.command()
@click.argument("ref")
@with_shop_and_state
@json_option
def command(shop: Shop, ref: str, as_json: bool) -> None:
    """Show the tools, rows, drafts, verdicts, tokens and time behind the reply REF."""
    records = existing_records(shop)
    offer = records.offers.get(ref)
    if offer is None:
        raise click.ClickException(f"No reply has the reference {ref} in {shop.state_dir}.")
    trace = records.traces.get(offer.ref)
    if trace is None:
        why = "it was erased" if offer.erased else "the assistant did not write it"
        raise click.ClickException(f"{offer.ref} has no trace: {why}. See `balcao records find`.")
    statement, zone = records.statement(offer), shop.settings.hours.zone
    if as_json:
        print_json(statement.as_json(zone) | asdict(trace))
        return
    show(*statement_lines(statement, zone), "", "Steps")
    for step in trace.steps:
        show(*step_lines(step))
    show("", f"Time: {trace.took_ms:.1f} ms. Tokens: {trace.tokens}.")
    show(f"Blocked drafts: {trace.blocked_drafts}.")
    if trace.wrong_tool:
        show("The model made no valid call, so the built-in reader took over.")
