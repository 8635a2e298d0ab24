"""Where the shipped data lives, and how its tables are read."""

from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent
_INSTALLED = _ROOT / "balcao_data"

# A wheel carries data/ under a name that cannot clash with other packages.
DATA = _INSTALLED if _INSTALLED.is_dir() else _ROOT / "data"
SHIPPED_SYNONYMS = (_INSTALLED if _INSTALLED.is_dir() else _ROOT) / "synonyms.tsv"


def read_table(name: str, width: int = 1) -> list[list[str]]:
    """Return the rows of a shipped tab-separated table, padded to `width` cells."""
    rows = []
    for line in (DATA / name).read_text(encoding="utf-8-sig").splitlines():
        if line.strip() and not line.startswith("#"):
            cells = [cell.strip() for cell in line.split("\t")]
            rows.append(cells + [""] * (width - len(cells)))
    return rows


def split_list(cell: str) -> list[str]:
    """Return the items of a comma-separated cell. A decimal comma does not separate."""
    return [item.strip() for item in cell.split(", ") if item.strip()]
