"""What a live source is. Another ERP is another class of this shape."""

from collections.abc import Callable
from typing import Protocol

from catalog.reading.faults import CatalogError
from catalog.reading.load import Export

Progress = Callable[[int, int], None]  # products read, and their total, which is 0 until known


class SyncError(CatalogError):
    """A live source gave no whole catalogue. The message holds no secret."""


class LiveSource(Protocol):
    @property
    def name(self) -> str:
        """For messages, so without any key that its address holds."""

    async def fetch(self, progress: Progress) -> Export:
        """Return the whole catalogue, or raise `CatalogError`."""
