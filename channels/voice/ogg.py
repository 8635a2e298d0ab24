"""Measures a voice note from its Ogg Opus framing, with no decoder."""

import struct
from dataclasses import dataclass

_PAGE = struct.Struct("<4sBBqIIIB")  # magic, version, flags, granule, serial, number, CRC, segments
_SAMPLES_A_SECOND = 48_000
# An encoder spends fewer bytes a second than this only on digital silence.
_SILENT_BYTES_A_SECOND = 450


@dataclass(frozen=True, slots=True)
class Recording:
    seconds: float
    sound_bytes: int

    @property
    def silent(self) -> bool:
        return self.sound_bytes <= self.seconds * _SILENT_BYTES_A_SECOND


def measure(data: bytes) -> Recording | None:
    """Return None for anything but Ogg Opus."""
    if b"OpusHead" not in data[:64]:
        return None
    position = samples = sound_bytes = 0
    while data.startswith(b"OggS", position) and position + _PAGE.size <= len(data):
        _, _, _, granule, _, _, _, segments = _PAGE.unpack_from(data, position)
        position += _PAGE.size + segments
        size = sum(data[position - segments : position])
        position += size
        if granule > 0:  # the header pages have none
            samples, sound_bytes = max(samples, granule), sound_bytes + size
    return Recording(samples / _SAMPLES_A_SECOND, sound_bytes) if samples else None
