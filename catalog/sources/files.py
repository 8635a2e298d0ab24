"""The files of a feed's folder, which the service and commands share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

Stamp = tuple[int, int, int] | None


def stamp(path: Path | None) -> Stamp:
    """Return something that changes whenever the file does."""
    try:
        status = path.stat() if path else None
    except OSError:
        return None
    return status and (status.st_mtime_ns, status.st_size, status.st_ino)


def write_whole(path: Path, data: bytes) -> None:
    """Replace a file in one step, and on the disk. Only its owner can read it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as file:
        try:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            file.close()
            Path(file.name).replace(path)
        finally:
            Path(file.name).unlink(missing_ok=True)


@contextmanager
def locked(path: Path, wait_seconds: float) -> Iterator[None]:
    """Keep other processes out during the block, or raise `TimeoutError`."""
    from filelock import FileLock  # the usual start writes nothing, and need not import it

    with FileLock(path, timeout=wait_seconds):
        yield
