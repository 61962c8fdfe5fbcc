"""The binary format in which data goes to the browser. `web/payload.js` decodes it."""

import io
import json
import struct
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

HIGH_QUALITY = 92


def pack_payload(data: Any) -> bytes:
    """Serialize `data` as a JSON header, followed by the raw contents of its arrays and bytes.

    Arrays must be uint8, float32 or float64, and are flattened. An array or bytes object that occurs
    several times is stored once. A dataclass becomes an object with its class name under `$type`.
    """
    body = bytearray()
    references: dict[int, dict[str, Any]] = {}  # by `id`, which is stable because `data` holds each object

    def encode_value(value: Any) -> dict[str, Any]:
        if is_dataclass(value):
            members = {
                field.name: getattr(value, field.name)
                for field in fields(value)
                if not field.metadata.get("is_omitted_from_payload")
            }
            return {"$type": type(value).__name__, **members}
        if id(value) not in references:
            array = np.frombuffer(value, np.uint8) if isinstance(value, bytes) else value
            start = len(body)
            body.extend(array.tobytes())
            references[id(value)] = {"$array": array.dtype.name, "start": start, "stop": len(body)}
        return references[id(value)]

    header = json.dumps(data, default=encode_value, allow_nan=False, separators=(",", ":")).encode()
    return struct.pack("<I", len(header)) + header + body


def encode_image(values: NDArray[Any], *, lossless: bool = True, quality: int = HIGH_QUALITY) -> bytes:
    """Encode `values` of shape (h, w) or (h, w, channels), in 0..1 or uint8, as PNG or as JPEG."""
    levels = values if values.dtype == np.uint8 else (np.clip(values, 0, 1) * 255 + 0.5).astype(np.uint8)
    image = Image.fromarray(levels)
    file = io.BytesIO()
    if lossless:
        image.save(file, "PNG", compress_level=1)
    else:
        image.save(file, "JPEG", quality=quality, subsampling="4:4:4" if quality >= HIGH_QUALITY else "4:2:0")
    return file.getvalue()
