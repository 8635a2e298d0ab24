"""`balcao records`: find, export, verify, erase, age and back up the record."""

import functools
import io
import re
import sys
from collections.abc import Iterable
from dataclasses import asdict
from datetime import date, datetime, time, timedelta, tzinfo
from pathlib import Path
from typing import Any, TextIO

import click

from balcao.cli.options import Callback, json_option, print_json, with_shop_and_state
from balcao.cli.transcript import show, statement_lines
from balcao.shop import Shop
from records.backup import back_up
from records.chain import Link
from records.export import OfferStatement, write_csv
from records.files import new_file
from records.offers import Filter
from records.settings import LONGEST_DAYS, RecordsSettings
from records.store import FILE_NAME, Records
from records.subject import encode
from records.switches import Switch
from records.verification import Verification

DAY = click.DateTime(["%Y-%m-%d", "%d/%m/%Y"])
DAYS = click.IntRange(1, LONGEST_DAYS)

_FILTERS = (
    click.argument("reference", required=False),
    click.option("--ref", help="The reference at the end of a reply; same as REFERENCE."),
    click.option("--customer", help="A phone number in any form, a user id or a conversation."),
    click.option("--product", help="A code, or words of the name as it was shown."),
    click.option("--date", "day", type=DAY, help="One day, in the shop's time zone."),
    click.option("--since", type=DAY, help="From this day on."),
    click.option("--until", type=DAY, help="Up to and including this day."),
)


def existing_records(shop: Shop) -> Records:
    """Refuse a mistyped folder, which would otherwise look like a record with nothing in it."""
    if not (shop.state_dir / FILE_NAME).exists():
        raise click.ClickException(f"There are no records in {shop.state_dir}.")
    return shop.records


def with_filter(callback: Callback) -> Callback:
    """Add the options that choose offers, and pass them on as one `wanted`."""

    @functools.wraps(callback)
    def run(shop: Shop, **options: Any) -> Any:
        zone, day = shop.settings.hours.zone, options.pop("day")
        since, until = options.pop("since"), options.pop("until")
        if day and (since or until):
            raise click.UsageError("Give either --date or --since and --until.")
        if since and until and since > until:
            raise click.UsageError("--since is after --until.")
        records, customer = existing_records(shop), options.pop("customer")
        reference, ref = options.pop("reference"), options.pop("ref")
        wanted = Filter(
            ref=ref if reference is None else reference,
            conversations=None if customer is None else records.customers.conversations(customer),
            product=options.pop("product"),
            since=_midnight(day or since, zone),
            until=_midnight(day or until, zone, days_later=1),
        )
        return callback(shop=shop, wanted=wanted, **options)

    return with_shop_and_state(functools.reduce(lambda f, add: add(f), _FILTERS[::-1], run))


@click.group()
def command() -> None:
    """Find, export, verify, erase and back up the records."""


@command.command()
@with_filter
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=20, show_default=True)
@json_option
def find(shop: Shop, wanted: Filter, limit: int, as_json: bool) -> None:
    """Show the latest offers that match, oldest first. Exits with 1 if none does."""
    offers = shop.records.offers.find(wanted, limit + 1)
    if not offers:
        raise click.ClickException("No offer matches.")
    zone = shop.settings.hours.zone
    for statement in map(shop.records.statement, reversed(offers[:limit])):
        if as_json:
            print_json(statement.as_json(zone))
        else:
            show(*statement_lines(statement, zone), "")
    if len(offers) > limit:
        click.echo(f"Only the latest {limit} are shown. Raise --limit, or export.", err=True)


@command.command()
@with_filter
@click.option("-o", "--output", type=click.Path(path_type=Path, dir_okay=False), help="A new file.")
@json_option
def export(shop: Shop, wanted: Filter, output: Path | None, as_json: bool) -> None:
    """Write out every offer that matches. CSV has a row for each product."""
    statements = map(shop.records.statement, shop.records.offers.every(wanted))
    write, zone = _write_json if as_json else write_csv, shop.settings.hours.zone
    if output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(newline="")  # Windows would add a second CR to each CSV row
        count = write(statements, sys.stdout, zone)
    else:
        # Excel needs the byte order mark to read accents.
        encoding = "utf-8" if as_json else "utf-8-sig"
        with new_file(output) as partial, partial.open("w", encoding=encoding, newline="") as out:
            count = write(statements, out, zone)
    click.echo(f"Offers exported: {count}.", err=True)


@command.command()
@with_shop_and_state
@click.option("--anchor", metavar="N:HASH", help="An anchor that an earlier run printed.")
@json_option
def verify(shop: Shop, anchor: str | None, as_json: bool) -> None:
    """Check that no entry was edited, removed or moved. Exits with 1 if one was."""
    parts = re.fullmatch(r"(\d{1,18}):([0-9a-f]{64})?", anchor or "")
    if anchor is not None and not parts:
        raise click.BadParameter("give it whole, as it was printed.", param_hint="--anchor")
    link = Link(int(parts[1]), parts[2] or "") if parts else None
    _print_verification(existing_records(shop).verify(link), as_json)


@command.command()
@click.argument("customer")
@with_shop_and_state
@click.option("--yes", is_flag=True, help="Do not ask.")
@json_option
def erase(shop: Shop, customer: str, yes: bool, as_json: bool) -> None:
    """Erase a customer's identity and words for good. Products and prices stay."""
    records = existing_records(shop)
    if not yes:
        click.confirm(f"Erase {customer} for good?", abort=True, err=True)
    removed = records.erase(customer)
    if not removed:
        raise click.ClickException(f"Nothing is on record for {customer}.")
    if as_json:
        print_json(removed)
    else:
        show(f"Turns erased: {removed.offers_erased}. Earlier backups and exports still hold them.")
    _tell_of_rewrite(records)


@command.command()
@with_shop_and_state
@click.option("--words-days", type=DAYS, help="Default: records.keep_words_days.")
@click.option("--offers-days", type=DAYS, help="Default: records.keep_offers_days.")
@json_option
def retention(shop: Shop, words_days: int | None, offers_days: int | None, as_json: bool) -> None:
    """Erase words and remove offers that are past their periods."""
    periods = RecordsSettings(
        keep_words_days=words_days or shop.settings.records.keep_words_days,
        keep_offers_days=offers_days or shop.settings.records.keep_offers_days,
    )
    if not periods.keep_words_days and not periods.keep_offers_days:
        raise click.UsageError(
            "No period is set. Give one here, or under [records] in balcao.toml."
        )
    records = existing_records(shop)
    removed = records.apply_retention(periods)
    if removed:
        records.switches.set(Switch.REWRITE, True)
    records.scrub()
    if as_json:
        print_json(removed)
    else:
        show(f"Turns erased: {removed.offers_erased}. Offers removed: {removed.offers_dropped}.")
    _tell_of_rewrite(records)


@command.command()
@with_shop_and_state
@json_option
def rewrite(shop: Shop, as_json: bool) -> None:
    """Write the file anew, with no trace of deleted rows. A running server waits meanwhile."""
    records = existing_records(shop)
    records.rewrite()
    if as_json:
        print_json({"bytes": records.db.size()})
    else:
        show(f"Rewrote {records.path}.")


@command.command()
@click.argument("target", type=click.Path(path_type=Path))
@with_shop_and_state
@json_option
def backup(shop: Shop, target: Path, as_json: bool) -> None:
    """Make a verified copy. TARGET is a new file, or a folder."""
    if target.is_dir():
        target /= f"records-{datetime.now(shop.settings.hours.zone):%Y%m%d-%H%M%S}.sqlite3"
    verification = back_up(existing_records(shop).db, target)
    if not as_json:
        show(f"Wrote {target}.")
    _print_verification(verification, as_json, file=target)


def _tell_of_rewrite(records: Records) -> None:
    if records.rewrite_owed:
        click.echo(
            "A stray copy may stay in unused space until the file is rewritten. `balcao serve` "
            "does that after half an hour without a message; `balcao records rewrite` does it now.",
            err=True,
        )


def _print_verification(verification: Verification, as_json: bool, **more: object) -> None:
    anchor = f"{verification.head.seq}:{verification.head.hash}"
    if as_json:
        print_json(asdict(verification) | {"ok": verification.ok, "anchor": anchor} | more)
    elif verification.ok:
        show(f"The chain is intact. Offers: {verification.offers} ({verification.erased} erased).")
        show(f"Anchor: {anchor}")
    else:
        for fault in verification.faults:
            show(f"Entry {fault.seq}{f' ({fault.ref})' if fault.ref else ''}: {fault.problem}.")
    if not verification.ok:
        raise click.ClickException("The chain is broken.")


def _write_json(statements: Iterable[OfferStatement], out: TextIO, zone: tzinfo) -> int:
    count = 0
    for statement in statements:
        out.write(encode(statement.as_json(zone)) + "\n")
        count += 1
    return count


def _midnight(day: date | None, zone: tzinfo, days_later: int = 0) -> datetime | None:
    if day is None:
        return None
    # Not every platform has timestamps outside these years.
    within = min(max(date(day.year, day.month, day.day), date(1971, 1, 1)), date(2999, 1, 1))
    return datetime.combine(within + timedelta(days=days_later), time(), zone)
