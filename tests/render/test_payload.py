import json

import numpy as np

from otviz.render.payload import pack_payload
from otviz.render.primitives import Points


def test_pack_payload_tags_dataclasses_and_stores_shared_arrays_once():
    positions = np.array([[0.25, 0.5]], np.float32)
    payload = pack_payload({"primitives": [Points(positions, positions, 0.1)], "image": b"abc"})
    body_start = 4 + int.from_bytes(payload[:4], "little")
    (points,) = json.loads(payload[4:body_start])["primitives"]
    assert (points["$type"], points["radii"]) == ("Points", 0.1)
    assert points["start"] == points["end"] == {"$array": "float32", "start": 0, "stop": 8}
    assert payload[body_start:] == positions.tobytes() + b"abc"
