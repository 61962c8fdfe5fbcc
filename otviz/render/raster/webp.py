"""WebP frames, encoded one at a time and joined as in RFC 9649.

Pillow's own animation writer holds every frame uncompressed, uses one core, and encodes a frame again each
time that it is shown.
"""

import io
from collections.abc import Sequence

from PIL import Image

from otviz.render.frame_layout import Size
from otviz.render.raster.colors import Scheme

_FILE_HEADER_LENGTH = 12
_ANIMATION_FLAG, _NO_BLENDING_FLAG = b"\x02", b"\x02"


def encode_frame(frame: Image.Image, duration_ms: int, _scheme: Scheme) -> bytes:
    file = io.BytesIO()
    frame.save(file, "WEBP", quality=70, method=2)
    header = bytes(6) + _pack_size(frame.size) + duration_ms.to_bytes(3, "little") + _NO_BLENDING_FLAG
    return _pack_chunk(b"ANMF", header + file.getvalue()[_FILE_HEADER_LENGTH:])


def join_frames(frames: Sequence[bytes], size: Size) -> bytes:
    canvas = _pack_chunk(b"VP8X", _ANIMATION_FLAG + bytes(3) + _pack_size(size))
    endless_loop = _pack_chunk(b"ANIM", bytes(6))
    return _pack_chunk(b"RIFF", b"".join([b"WEBP", canvas, endless_loop, *frames]))


def _pack_size(size: Size) -> bytes:
    return b"".join((side - 1).to_bytes(3, "little") for side in size)


def _pack_chunk(name: bytes, payload: bytes) -> bytes:
    """`payload` has an even length, so it needs no padding."""
    return name + len(payload).to_bytes(4, "little") + payload
