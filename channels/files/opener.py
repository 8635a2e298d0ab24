"""Opens a customer's file within the shop's limits of size and time. It blocks."""

import logging
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from threading import BoundedSemaphore
from time import monotonic
from typing import TYPE_CHECKING

from pydantic import TypeAdapter

from agent.turns.interpreter import ModelError
from channels.files.pages import FileError, FileFault, Opened, Page
from channels.files.settings import FileSettings

if TYPE_CHECKING:
    from channels.files.vision import Vision

log = logging.getLogger(__name__)

FILES_AT_ONCE = 2  # the OCR takes a core and half a gigabyte
_PACKAGES = Path(__file__).parents[2]
_OPENED: TypeAdapter[Opened] = TypeAdapter(Opened)


class Opener:
    def __init__(self, settings: FileSettings, vision: "Vision | None" = None) -> None:
        self.max_bytes = int(settings.max_megabytes * 2**20)
        self._settings = settings
        self._vision = vision
        self._has_ocr = settings.ocr and find_spec("rapidocr") is not None
        self._slots = BoundedSemaphore(FILES_AT_ONCE)

    def open(self, data: bytes) -> Opened:
        if len(data) > self.max_bytes:
            return FileFault.TOO_LARGE
        if not data:
            return FileFault.DAMAGED
        deadline = monotonic() + self._settings.timeout_seconds
        if not self._slots.acquire(timeout=self._settings.timeout_seconds):
            return FileFault.SLOW
        try:
            return self._pages(data, deadline)
        except FileError as error:
            return error.fault
        finally:
            self._slots.release()

    def _pages(self, data: bytes, deadline: float) -> list[Page]:
        pages = self._in_a_process(data, deadline, ocr=self._has_ocr and not self._vision)
        if not any(page.jpeg for page in pages):
            return pages
        if vision := self._vision:
            # A model that stalls leaves the OCR some of the time.
            until = deadline - self._has_ocr * self._settings.timeout_seconds / 3
            try:
                return [vision.read(page.jpeg, until) if page.jpeg else page for page in pages]
            except ModelError as error:
                log.warning("The vision model did not read a picture: %s", error)
            if self._has_ocr:
                return self._in_a_process(data, deadline, ocr=True)
        raise FileError(FileFault.UNSEEN)

    def _in_a_process(self, data: bytes, deadline: float, *, ocr: bool) -> list[Page]:
        """Native decoders cannot be interrupted, and a damaged file may crash one."""
        limits = (str(self._settings.max_pages), str(int(ocr)))
        try:
            done = subprocess.run(
                (sys.executable, "-m", "channels.files.worker", *limits),
                input=data,
                capture_output=True,
                cwd=_PACKAGES,
                timeout=max(deadline - monotonic(), 0),
            )
        except subprocess.TimeoutExpired:
            raise FileError(FileFault.SLOW) from None
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            log.info("A file could not be opened: %s", cause.partition(":")[0] or done.returncode)
            raise FileError(FileFault.DAMAGED)
        opened = _OPENED.validate_json(done.stdout)
        if isinstance(opened, FileFault):
            raise FileError(opened)
        return opened
