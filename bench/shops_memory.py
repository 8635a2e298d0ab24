"""Measures the memory that each further shop costs `balcao serve`.

    python -m bench.shops_memory [--shops 5] [--catalog FILE]

It serves two shops, and then more, and divides the difference. Each shop has WhatsApp on and has
answered questions. No two exports are the same: each shop has its own codes and row order.
The exit status is 1 if the target is missed.
"""

import argparse
import asyncio
import random
import shutil
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from unittest.mock import patch

import psutil

from balcao.shop import DEMO
from bench.whatsapp_load import questions
from tests.channels.whatsapp import standin
from tests.channels.whatsapp.rig import serving, until

TARGET_MB = 60
QUESTIONS = 100


def make_shop(folder: Path, export: Path, phone_id: str, api_url: str) -> None:
    shutil.copytree(DEMO, folder)
    header, *rows = export.read_bytes().splitlines()
    random.Random(phone_id).shuffle(rows)
    recoded = [row if row.startswith(b'"') else phone_id.encode() + row for row in rows]
    (folder / "catalog.csv").write_bytes(b"\n".join([header, *recoded]))
    with (folder / "balcao.toml").open("a", encoding="utf-8") as settings:
        settings.write(f'\n[whatsapp]\nphone_id = "{phone_id}"\napi_url = "{api_url}/v26.0"\n')


async def megabytes(count: int, export: Path, asked: list[str]) -> float:
    async with AsyncExitStack() as stack:
        root, metas = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
        for phone_id in map(str, range(1, count + 1)):
            with patch.object(standin, "PHONE_ID", phone_id):
                metas[phone_id] = meta = await stack.enter_async_context(standin.Meta())
            make_shop(root / f"shop{phone_id}", export, phone_id, meta.url)
        server = await stack.enter_async_context(serving(meta, root, "--shop", "."))
        for phone_id, own in metas.items():
            own.webhook_url = meta.webhook_url
            for number, words in enumerate(random.Random(phone_id).sample(asked, QUESTIONS)):
                message = standin.text(f"55119{70_000_000 + number}", words)
                while await own.deliver(message, phone_id=phone_id) != 200:  # still loading
                    await asyncio.sleep(1)
            await until(lambda own=own: len({sent.to for sent in own.sent}) == QUESTIONS)
        return float(psutil.Process(server.pid).memory_info().rss / 2**20)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--shops", type=int, default=5, choices=range(3, 101), metavar="3..100")
    parser.add_argument("--catalog", type=Path, help="a CSV export whose first column is the code")
    options = parser.parse_args()
    export, asked = options.catalog or DEMO / "catalog.csv", questions(options.catalog)
    two, many = (asyncio.run(megabytes(count, export, asked)) for count in (2, options.shops))
    each = (many - two) / (options.shops - 2)
    print(f"products     {len(asked):,} a shop")
    print(f"resident     {two:.0f} MB with 2 shops, {many:.0f} MB with {options.shops}")
    print(f"{'met' if each < TARGET_MB else 'MISSED':13}{each:.0f} MB a shop, of {TARGET_MB}")
    return 0 if each < TARGET_MB else 1


if __name__ == "__main__":
    sys.exit(main())
