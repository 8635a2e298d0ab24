"""`balcao report`: what customers asked for and did not get."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from textwrap import shorten

import click

from balcao.cli.options import json_option, with_shop_and_state
from balcao.cli.records import DAYS
from balcao.cli.transcript import show
from balcao.shop import Shop
from records.gaps import GapKind
from records.report import Report, Tally, build_report
from records.subject import encode

_HEADINGS = {
    GapKind.NOT_CARRIED: ("Not carried", "stock it, or teach a synonym"),
    GapKind.SOLD_OUT: ("Sold out", "restock it"),
    GapKind.NO_DATA: ("No data", "complete the product's name or the shop's policies"),
    GapKind.OUT_OF_SCOPE: ("Out of scope", "questions for a person"),
    GapKind.NOT_UNDERSTOOD: ("Not understood", "teach a synonym, or try a model"),
}


@click.command()
@with_shop_and_state
@click.option("--days", type=DAYS, default=30, show_default=True, help="Counting today.")
@click.option("--top", type=click.IntRange(1, 10_000), default=10, show_default=True)
@json_option
def command(shop: Shop, days: int, top: int, as_json: bool) -> None:
    """Show the gaps by kind, blocked drafts, wrong tools, failures and tokens."""
    zone = shop.settings.hours.zone
    first_day = datetime.now(zone).date() - timedelta(days=days - 1)
    report = build_report(shop.records, datetime.combine(first_day, time(), zone), top)
    if as_json:
        click.echo(encode(report))
    else:
        show(*_lines(report))


def _lines(report: Report) -> Iterator[str]:
    yield f"Turns since {report.since:%Y-%m-%d}: {report.turns}"
    for outcome, count in report.outcomes.items():
        yield f"{count:>7}  {outcome}"
    for kind, summary in report.gaps.items():
        title, fix = _HEADINGS[kind]
        yield f"\n{title}: {summary.count}" + (f" ({fix})" if summary.count else "")
        for gap in summary.top:
            wording = "" if gap.question == gap.subject else f'  "{_brief(gap.question)}"'
            yield f"{gap.count:>7}  {_brief(gap.subject)}{wording}  {gap.ref}"
    yield from _tally_lines("Blocked drafts", report.blocked_drafts)
    yield from _tally_lines("Turns in which the model used the wrong tool", report.wrong_tool)
    yield from _tally_lines("Turns in which the model failed", report.model_failures)
    yield f"\nVoice notes that could not be transcribed: {report.failed_transcriptions}"
    yield f"Messages that failed or were never confirmed: {report.unsent}"
    yield f"\nTokens: {report.tokens}"
    for day, tokens in report.tokens_by_day.items():
        yield f"  {day}  {tokens}"


def _tally_lines(title: str, tally: Tally) -> Iterator[str]:
    yield f"\n{title}: {tally.count}"
    for example in tally.latest:
        yield f'  {example.ref}  "{_brief(example.question)}"'


def _brief(text: str) -> str:
    return shorten(text, 70, placeholder="…")
