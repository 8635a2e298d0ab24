"""How often a message after a quote leaves the right quote: `python -m bench.edits [--misses]`.

The right quote is the one that the changed list gets in a new conversation. A case counts only if
the demo shop prices every line of both lists.
"""

import argparse
from collections import Counter
from decimal import Decimal
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from balcao import Balcao

CASES = Path(__file__).with_suffix(".tsv")
RIGHT, ASKED, WRONG = "right", "unchanged or waiting", "wrong"

Priced = dict[str, Decimal]


class Buyer:
    def __init__(self, shop: Balcao) -> None:
        self._shop, self._conversations = shop, map(str, count())

    def quote_of(self, lines: list[str], *messages: str) -> Priced:
        conversation, order = next(self._conversations), "\n".join(lines)
        for text in filter(None, (order, *messages, "total")):
            answer = self._shop.ask(text, conversation=conversation)
        return dict(answer.quote)

    def verdict(self, listed: str, message: str, changed: str) -> str | None:
        lists = [each.split(" | ") if each else [] for each in (listed, changed)]
        before, wanted = quotes = [self.quote_of(lines) for lines in lists]
        if list(map(len, quotes)) != list(map(len, lists)):
            return None
        got = self.quote_of(lists[0], message.replace("\\n", "\n"))
        if got == wanted:
            return RIGHT
        is_new = not got.items() <= before.items() | wanted.items()
        is_lost = not before.items() & wanted.items() <= got.items()
        return WRONG if is_new or is_lost else ASKED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="print each case that is not right")
    shows_misses, verdicts = parser.parse_args().misses, Counter[str]()
    rows = [row.split("\t") for row in CASES.read_text("utf-8").splitlines() if row[0] != "#"]
    with TemporaryDirectory() as state, Balcao(state=state) as shop:
        buyer = Buyer(shop)
        for listed, message, changed in rows:
            if verdict := buyer.verdict(listed, message, listed if changed == "=" else changed):
                verdicts[verdict] += 1
            if shows_misses and verdict in (ASKED, WRONG):
                print(f"{verdict}: {message}  ({listed})")
    shares = (
        f"{100 * verdicts[each] / verdicts.total():.1f}% {each}" for each in (RIGHT, ASKED, WRONG)
    )
    print(f"{verdicts.total()} of {len(rows)} cases: {', '.join(shares)}")


if __name__ == "__main__":
    main()
