"""Parses and checks the weights of entries."""

import math
import re
from collections.abc import Sequence

from otviz import InputError
from otviz.ui.features.barycenter.entries import MAX_WEIGHT, Entry
from otviz.ui.features.barycenter.labels import format_name


def parse_weights(text: str, entries: Sequence[Entry]) -> list[float]:
    """Parse `text` as one weight for each of `entries`. Raises InputError if they are not usable."""
    tokens = re.split(r"[\s;:]+|,\s+" if re.search(r"[\s;:]", text.strip()) else ",", text.strip(" ,"))
    tokens = [token for token in tokens if token]
    if len(tokens) != len(entries):
        raise InputError(
            f"There are {len(entries)} inputs, and you gave {len(tokens)}. Give one weight for each."
        )
    weights = [_parse_weight(token, entry) for token, entry in zip(tokens, entries, strict=True)]
    require_weights(replace_weights(entries, weights))
    return weights


def replace_weights(entries: Sequence[Entry], weights: Sequence[float]) -> list[Entry]:
    return [entry | {"weight": weight} for entry, weight in zip(entries, weights, strict=True)]


def require_weights(entries: Sequence[Entry]) -> None:
    for entry in entries:
        if entry["weight"] < 0:
            raise InputError(
                f"{format_name(entry)} has a negative weight ({entry['weight']:g}). Use 0 or more."
            )
    if not any(entry["weight"] for entry in entries):
        raise InputError("Every weight is 0. Give at least one input some weight.")


def _parse_weight(token: str, entry: Entry) -> float:
    try:
        weight = float(token.removesuffix("%").replace(",", "."))
    except ValueError:
        weight = math.nan
    if not abs(weight) < MAX_WEIGHT:
        raise InputError(
            f"The weight of {format_name(entry)} is {token[:20]!r}. Use a number, such as 2 or 0.25."
        )
    return weight
