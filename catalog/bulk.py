"""Makes building many long-lived objects cheaper."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collections() -> Iterator[None]:
    """Pause the cycle collector, which would spend a quarter of a load finding nothing."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        # Thawed objects join the oldest generation, and so skip two passes of the collector.
        # What the program froze on purpose must stay frozen.
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()
        gc.enable()
