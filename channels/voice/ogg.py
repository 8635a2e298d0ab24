"""Ogg Opus: measuring a voice note from its framing, with no decoder, and making one."""

import io
import struct
from dataclasses import dataclass

_PAGE = struct.Struct("<4sBBqIIIB")  # magic, version, flags, granule, serial, number, CRC, segments
_SAMPLES_A_SECOND = 48_000
_BITS_A_SECOND = 24_000
_CHANNELS_AT = 9  # in the OpusHead packet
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


def is_voice_note(data: bytes) -> bool:
    """Whether it is Ogg Opus with one channel, the only audio that WhatsApp plays as a note."""
    head = data.find(b"OpusHead", 0, 64)
    return measure(data) is not None and data[head + _CHANNELS_AT] == 1


def encode(audio: bytes) -> bytes:
    """Return any audio as a voice note. It needs PyAV."""
    import av

    note = io.BytesIO()
    with av.open(io.BytesIO(audio), mode="r") as source, av.open(note, "w", "ogg") as target:
        stream = target.add_stream("libopus", rate=_SAMPLES_A_SECOND, layout="mono")
        stream.bit_rate = _BITS_A_SECOND
        for frame in source.decode(audio=0):
            target.mux(stream.encode(frame))
        target.mux(stream.encode(None))
    return note.getvalue()
