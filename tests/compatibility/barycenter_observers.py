"""Observations from the payloads of the barycenter page and the room, by component key."""

import re


def _describe_barycenter(payload):
    description = {"objectives": [float(text.replace(",", "")) for text in payload["solution"]["objectives"]]}
    description["input count"] = len(payload["inputData"]["inputs"])
    if "entries" in payload:
        description["weights"] = [entry["weight"] for entry in payload["entries"]]
        description["ids"] = [int(re.search(r"\d+", entry["name"])[0]) for entry in payload["entries"]]
        description |= {name: payload[name] for name in ("selected", "view")} | {"tour": payload["autoplay"]}
    return description


OBSERVERS = {
    "averages": _describe_barycenter,
    "still": _describe_barycenter,
    "gallery": lambda payload: {"drawing count": len(payload["cards"])},
}
