"""Observations from an editor's payload."""

import re


def describe_editor(payload):
    description = {"preset": payload["preset"], "is empty": payload["isEmpty"]}
    content = payload["content"]
    axes = content.get("axes") or ([content["axis"]] if "axis" in content else [])
    if axes and not payload["title"]:  # An upload stores no range.
        axes = list(axes.values()) if isinstance(axes, dict) else axes
        description["ranges"] = [[axis["low"], axis["high"]] for axis in axes]
        description["has dates"] = [bool(re.search(r"Jan|Feb|Mar|2024", str(axis))) for axis in axes]
    return description


def is_editor_key(key):
    return key.endswith("-pad")
