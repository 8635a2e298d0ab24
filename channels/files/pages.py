"""What comes out of a file: pages of lines, or the reason why there are none."""

from dataclasses import dataclass
from enum import StrEnum

MAX_LINES = 2000  # far past the longest quote, and little to lay out
MAX_LINE_CHARS = 1000
MAX_PIXELS = 50_000_000  # a phone's camera at full size
LONGEST_SIDE = 1600  # pixels that a picture is read at


class FileFault(StrEnum):
    """Each but the last two names a sentence of the wording's [file] section."""

    TOO_LARGE = "too_large"
    TOO_LONG = "too_long"
    DAMAGED = "damaged"
    LOCKED = "locked"
    SLOW = "slow"
    UNFETCHED = "unfetched"
    UNKNOWN = "unknown"  # a kind of file that is not read
    UNSEEN = "unseen"  # a picture, and nothing here to read it

    @property
    def needs_a_person(self) -> bool:
        """Whether nothing is wrong with the file, so that sending it again would not help."""
        return self in (FileFault.UNKNOWN, FileFault.UNSEEN)


class FileError(Exception):
    def __init__(self, fault: FileFault) -> None:
        super().__init__(fault.value)
        self.fault = fault


@dataclass(frozen=True, slots=True)
class PageLine:
    text: str  # with a tab between a table's cells
    doubtful: bool = False  # one of its figures may have been misread


@dataclass(frozen=True, slots=True)
class Page:
    """A sheet, a page or a photo. `jpeg`, in base64, is a picture that is still to be read."""

    rows: tuple[PageLine, ...] = ()
    is_picture: bool = False
    jpeg: str = ""


Opened = list[Page] | FileFault
