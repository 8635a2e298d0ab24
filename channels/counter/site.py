"""What the page must know about the shop that it serves."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Site:
    name: str
    host: str  # the address that the page's port binds to
    state_dir: Path
    synonyms_file: Path  # where a taught synonym is written
    whatsapp: bool = False  # WhatsApp is configured, so real customers are within reach
    demo: bool = False  # the page says that its data is synthetic
    adjustable: bool = False  # the page has Ajustes
