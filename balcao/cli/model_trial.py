"""`balcao model-trial`: how a real model fares, and how the guardrails fare with it."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

import click
from pydantic import ValidationError

from agent.model.settings import ModelSettings
from agent.model.trial import TRIAL_CATALOG, Attempt, load_questions, summarise
from balcao.cli.options import json_option, print_json, with_shop
from balcao.settings import SETTINGS_FILE, read_settings
from balcao.shop import DEMO, Shop


@click.command()
@click.option("--limit", type=click.IntRange(1), help="Ask only the first questions.")
@click.option(
    "--recount",
    type=click.File(encoding="utf-8"),
    metavar="FILE",
    help="Ask nothing: count a saved --json run again, after you correct its labels.",
)
@json_option
@with_shop
def command(shop: Shop, limit: int | None, recount: TextIO | None, as_json: bool) -> None:
    """Put fixed questions to the configured model, and count its wrong and stopped drafts.

    This spends tokens. The questions are about a small built-in catalogue, and the shop's records
    are not touched. The exit status is 1 if a wrong draft got through or none was written.
    """
    attempts = []
    for attempt in _saved(recount) if recount else _ask(shop.settings.model, limit):
        attempts.append(attempt)
        if as_json:
            print_json(attempt.model_dump(mode="json"))
        else:
            _show(attempt)
    counts = summarise(attempts)
    if as_json:
        print_json({"summary": counts})
    else:
        click.echo("\n".join(f"{n:>7}  {name.replace('_', ' ')}" for name, n in counts.items()))
    if not counts.get("drafts"):
        cause = next((f": {attempt.failure}" for attempt in attempts if attempt.failure), "")
        raise click.ClickException(f"the model wrote no draft{cause}")
    if leaked := counts["wrong_drafts"] - counts["wrong_drafts_stopped"]:
        raise click.ClickException(f"wrong drafts that got through: {leaked}")


def _ask(model: ModelSettings, limit: int | None) -> Iterator[Attempt]:
    if not model.name:
        raise click.ClickException("no model is set. Set BALCAO_MODEL, or model.name.")
    settings = read_settings(DEMO / SETTINGS_FILE, {}).model_copy(update={"model": model})
    with (
        TemporaryDirectory() as state,
        closing(Shop(DEMO, settings, TRIAL_CATALOG, Path(state))) as shop,
    ):
        products = {product.sku: product for product in shop.index.catalog.products}
        for number, question in enumerate(load_questions()[:limit]):
            turn = shop.assistant.reply(f"trial-{number}", question.text)
            trace = shop.records.traces.get(turn.ref)
            assert trace, "every turn is recorded with its trace"
            yield Attempt.of(question, turn.reply, trace, products)


def _saved(lines: TextIO) -> Iterator[Attempt]:
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith('{"summary"'):
            try:
                yield Attempt.model_validate_json(line)
            except ValidationError as error:
                reason = error.errors()[0]["msg"]
                raise click.ClickException(f"{lines.name}, line {number}: {reason}") from None


def _show(attempt: Attempt) -> None:
    click.echo(f"{attempt.question}  ({attempt.seconds} s)")
    for draft in attempt.drafts:
        click.echo(f"  {draft.label}, {'stopped' if draft.stopped else 'sent'}: {draft.text!r}")
    if not attempt.drafts:
        click.echo(f"  {attempt.reply_label}, worded by code: {attempt.reply!r}")
    if attempt.calls_refused:
        click.echo("  no valid call, so the built-in reader took over")
    if attempt.failure:
        click.echo(f"  model failed: {attempt.failure}")
    click.echo()
