"""The service's log, which holds no secret, phone number or message text."""

import logging
import traceback

from channels.serving.tenancy import current_shop

_OWN = ("agent", "balcao", "catalog", "channels", "guardrails", "index", "records")


class DiscreetFormatter(logging.Formatter):
    """Leaves out what we did not word: an exception's message, and a library's arguments."""

    def format(self, record: logging.LogRecord) -> str:
        own = record.name.partition(".")[0] in _OWN
        message = record.getMessage() if own else str(record.msg).partition("\n")[0]
        source = f"[{shop}] {record.name}" if (shop := current_shop.get()) else record.name
        line = f"{self.formatTime(record)} {record.levelname} {source}: {message}"
        if record.exc_info and record.exc_info[0]:
            frames = "".join(traceback.format_tb(record.exc_info[2]))
            line += f"\n{frames}{record.exc_info[0].__qualname__}"
        return line


def start_logging() -> None:
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False  # never shown
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in _OWN:
        logging.getLogger(name).setLevel(logging.INFO)
