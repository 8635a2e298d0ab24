"""`balcao eval`: run questions against their answer contracts, or compare two runs."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path

import click

from balcao.cli.options import json_option, print_json, with_shop_and_state
from balcao.cli.transcript import labelled, show
from balcao.evaluation.cases import Case
from balcao.evaluation.comparison import compare
from balcao.evaluation.results import CaseResult, Label, read_run
from balcao.evaluation.runner import run_cases
from balcao.evaluation.suite import gather_cases, own_files
from balcao.shop import Shop

_FILE = click.Path(path_type=Path, exists=True, dir_okay=False)
_SIGNIFICANT = 0.05


@click.command()
@click.argument("files", nargs=-1, type=_FILE)
@with_shop_and_state
@click.option("--only", metavar="PATTERN", help="Only the ids or kinds that match, as in 'list*'.")
@click.option("-k", "--repeat", type=click.IntRange(1, 1000), default=1, help="Ask each k times.")
@click.option("--save", type=click.Path(path_type=Path, dir_okay=False), help="The run's file.")
@click.option("--compare", "runs", nargs=2, type=_FILE, help="Compare two saved runs instead.")
@click.option("-v", "--verbose", is_flag=True, help="Print every case with its replies.")
@json_option
def command(
    shop: Shop,
    files: tuple[Path, ...],
    only: str | None,
    repeat: int,
    save: Path | None,
    runs: tuple[Path, Path] | None,
    verbose: bool,
    as_json: bool,
) -> None:
    """Run the cases in FILES, or else the shop's own. Exits with 1 on a regression."""
    if runs:
        _compare(*runs, as_json)
        return
    cases = _choose(shop, files, only)
    path = save or shop.state_dir / "evaluations" / f"{datetime.now():%Y%m%d-%H%M%S-%f}.jsonl"
    if path.suffix != ".jsonl" and path.exists():
        raise click.UsageError(f"{path} exists, and --save replaces only a .jsonl file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    labels: Counter[Label] = Counter()
    unstable = 0
    with path.open("w", encoding="utf-8") as saved:
        for result in run_cases(shop, cases, repeat):
            line = result.model_dump_json()
            saved.write(line + "\n")
            labels[result.label] += 1
            unstable += result.unstable
            if as_json:
                click.echo(line)
            elif verbose or result.unstable or result.label is not Label.PASS:
                show(*_lines(result, verbose))
    counts = [f"{labels[label]} {label}" for label in Label]
    counts += [f"{unstable} unstable over {repeat} repeats"] if repeat > 1 else []
    click.echo(f"{len(cases)} cases: {', '.join(counts)}.\nTraces: {path}", err=as_json)
    if labels[Label.REGRESSION]:
        raise SystemExit(1)


def _choose(shop: Shop, files: tuple[Path, ...], only: str | None) -> list[Case]:
    paths = files or own_files(shop)
    if not paths:
        click.echo("The shop has no cases.toml, so cases are made from its catalogue.", err=True)
    cases = gather_cases(shop, paths)
    if only is not None:
        cases = [
            case for case in cases if fnmatchcase(case.id, only) or fnmatchcase(case.kind, only)
        ]
    if not cases:
        raise click.ClickException("There is no case to run.")
    return cases


def _lines(result: CaseResult, verbose: bool) -> Iterator[str]:
    repeats = len(result.attempts)
    notes = [
        f"passed {result.passes} of {repeats}" if repeats > 1 else "",
        "UNSTABLE" if result.unstable else "",
        "remove its known-gap mark" if result.label is Label.EARLY_PASS else result.known_gap,
    ]
    yield "  ".join(filter(None, [f"{result.label:<10}", result.id, *notes]))
    if verbose or result.unstable or result.label is Label.REGRESSION:
        for attempt in result.distinct_attempts:
            for turn in attempt:
                yield labelled("customer", turn.ask)
                yield labelled("assistant", turn.answer.get("reply", ""))
                yield from (labelled("FAULT", breach) for breach in turn.breaches)
            yield ""


def _compare(before: Path, after: Path, as_json: bool) -> None:
    found = compare(read_run(before), read_run(after))
    if as_json:
        print_json(found)
    else:
        for title, names in ("fixed", found.fixed), ("broken", found.broken):
            show(*(f"{title:<9}{name}" for name in names))
        chance = "is unlikely to be" if found.p_value < _SIGNIFICANT else "could be"
        show(
            f"{found.both_pass} pass in both, {found.both_fail} fail in both, "
            f"{len(found.fixed)} fixed, {len(found.broken)} broken, "
            f"{len(found.unpaired)} not in both runs.",
            f"Exact McNemar p = {found.p_value:.3g}: the difference {chance} chance.",
        )
