"""Writes a file that appears whole or not at all."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from records.database import RecordsError


@contextmanager
def new_file(target: Path) -> Iterator[Path]:
    """Yield a private file to fill, which takes the name `target` only if the block succeeds."""
    if target.exists():
        raise RecordsError(f"{target} already exists, and is never overwritten.")
    partial = target.with_name(f"{target.name}.{secrets.token_hex(4)}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(mode=0o600)
        try:
            yield partial
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise RecordsError(f"Cannot write {target}: {error.strerror}.") from error
