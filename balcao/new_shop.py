"""Makes a folder a shop, for `balcao init` and for the page's first run."""

import re
from collections.abc import Mapping
from pathlib import Path

from balcao.settings import SETTINGS_FILE
from balcao.settings_template import render_settings
from catalog.reading.load import Export
from catalog.tables import DATA

STARTER = DATA / "starter"
_ESTIMATES = "estimates.toml"
_UNVOUCHED = """\
# How much material a job takes. These EXAMPLES are all off: no builder has validated them.
# Check a rule's rates, then switch it on in Ajustes or give it a `validated` date.
# See docs/shop-rules.md.

"""


def pinned_columns(export: Export) -> dict[str, str]:
    """Return the mapping to write down, so that a column added later cannot change it."""
    return export.columns if export.is_uniform else {}


def _example_estimates() -> str:
    """Return the demo's rules, without its header and the lines that put them in force."""
    rules = (DATA / "demo" / _ESTIMATES).read_text(encoding="utf-8").partition("\n\n")[2]
    return _UNVOUCHED + re.sub(r"(?m)^(validated|note) = .*\n", "", rules)


def create_shop(folder: Path, settings: Mapping[str, object]) -> dict[str, bool]:
    """Overwrite nothing. Return each file's name, and whether it was created."""
    contents = {file.name: file.read_bytes() for file in sorted(STARTER.iterdir())}
    contents[_ESTIMATES] = _example_estimates().encode()
    # The settings go last, because they are what marks the folder as a shop.
    contents[SETTINGS_FILE] = render_settings(settings).encode()
    created = dict.fromkeys(contents, False)
    for name, content in contents.items():
        try:
            # The settings may come to hold keys.
            (folder / name).touch(0o600 if name == SETTINGS_FILE else 0o666, exist_ok=False)
        except FileExistsError:
            continue
        (folder / name).write_bytes(content)
        created[name] = True
    return created
