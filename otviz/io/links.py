"""Page state as a URL: the query `?size=64&source.preset=Star&v=1`, and drawings in the fragment.

The format is released: docs/workshop.md describes it, and every later version must read it.
"""

import base64
import io
import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

import numpy as np
from PIL import Image

from otviz.core.errors import InputError
from otviz.io.decks import Deck, Scene, deck_bytes, read_deck, resolve_file_references, serialize_deck

VERSION = 1
MAX_FRAGMENT_LENGTH = 1_000_000  # Firefox refuses a URL of more than 2**20 characters.
_MAX_LINK_MB = 2
_MAX_VALUE_LENGTH = 600
_MAX_PARAMETER_COUNT = 500
_MAX_DRAWING_SIDE = 512
_USER_CONTENT_KEYS = ("drawing", "upload")
RESERVED_PARAMETERS = ("v", "mine", "drawn", "scene", "code", "embed", "embed_options")

Values = dict[str, Any]


def select_query_values(values: Values) -> Values:
    """Return `values` without drawings, uploads and entries longer than `_MAX_VALUE_LENGTH`."""
    selected = {}
    for name, value in values.items():
        part = _remove_user_content(value)
        if name in _USER_CONTENT_KEYS or (part == {} and value != {}):
            continue
        try:
            if len(json.dumps(part)) <= _MAX_VALUE_LENGTH:
                selected[name] = part
        except TypeError:  # bytes
            continue
    return selected


def format_query(values: Values, **extra_parameters: object) -> str:
    """Encode `select_query_values(values)`. The version is last, so no chat program trims a bracket."""
    pairs = [
        pair for name, value in select_query_values(values).items() for pair in _flatten_value(name, value)
    ]
    return urlencode([*pairs, *extra_parameters.items(), ("v", VERSION)], safe="[],", quote_via=quote)


def create_share_link(page: str, values: Values) -> str:
    """Return the query and, if needed, the fragment that together encode all of `values`."""
    query_values = select_query_values(values)
    fragment_values = {
        name: value
        for name, value in values.items()
        if name not in query_values or query_values[name] != value
    }
    if not fragment_values:
        return f"?{format_query(values)}"
    deck = Deck((Scene(page, _downsample_drawings(fragment_values, values.get("size"))),))
    text, files = serialize_deck(deck)
    if len(text) + sum(map(len, files.values())) <= _MAX_LINK_MB * 2**20:
        fragment = base64.urlsafe_b64encode(deck_bytes(deck)).decode().rstrip("=")
        if len(fragment) <= MAX_FRAGMENT_LENGTH:
            return f"?{format_query(values, drawn=1)}#{fragment}"
    raise InputError(
        "The uploads or drawings here are too large for a link. "
        "Add this view to a deck, save the deck, and send that file."
    )


def read_link(search: str, fragment: str = "") -> Values | None:
    """Decode the query `search` and the `fragment`. Return None if the query has no version."""
    try:
        parameters = dict(parse_qsl(search, keep_blank_values=True, max_num_fields=_MAX_PARAMETER_COUNT))
        version = int(parameters.get("v", VERSION))
    except ValueError as error:
        raise _create_damage_error() from error
    if version > VERSION:
        raise InputError("This link was made by a newer otviz. Update otviz to open it.")
    if "v" not in parameters:
        return None
    try:
        values = _unflatten_parameters(
            {name: text for name, text in parameters.items() if name not in RESERVED_PARAMETERS}
        )
        if "drawn" in parameters:
            (scene,) = read_deck(base64.urlsafe_b64decode(fragment + "=="), _MAX_LINK_MB).scenes
            values |= scene.values
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise _create_damage_error() from error
    return values


def _downsample_drawings(value: Any, size: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _downsample_drawings(part, size, key) for key, part in value.items()}
    if isinstance(value, list):
        return [_downsample_drawings(part, size) for part in value]
    return _downsample_drawing(value, size) if name == "drawing" and isinstance(value, bytes) else value


def _downsample_drawing(png: bytes, size: Any) -> bytes:
    """Reduce `png` to `size` pixels a side, the resolution at which the solver reads it."""
    try:
        with Image.open(io.BytesIO(png), formats=["PNG"]) as drawing:
            if max(drawing.size) > _MAX_DRAWING_SIDE:
                return png
            side = size if isinstance(size, int) and 0 < size < drawing.width else drawing.width
            downsampled = drawing.convert("LA").convert("La").resize((side, side), Image.Resampling.BOX)
    except (OSError, Image.DecompressionBombError):
        return png
    premultiplied, alpha = (np.asarray(band, float) for band in downsampled.split())
    level = np.round(255 * premultiplied / np.maximum(alpha, 1))  # Pillow rounds down, which loses mass
    file = io.BytesIO()
    Image.fromarray(np.dstack([level, alpha]).astype(np.uint8)).save(file, "PNG", optimize=True)
    return file.getvalue()


def _remove_user_content(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            name: _remove_user_content(part) for name, part in value.items() if name not in _USER_CONTENT_KEYS
        }
    return [_remove_user_content(part) for part in value] if isinstance(value, list) else value


def _flatten_value(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and value and all(key.isidentifier() for key in value):
        for key, part in value.items():
            yield from _flatten_value(f"{name}.{key}", part)
    elif isinstance(value, list) and value and all(isinstance(part, dict) for part in value):
        for index, part in enumerate(value):
            yield from _flatten_value(f"{name}.{index}", part)
    elif isinstance(value, str) and _parse_value(value) == value:
        yield name, value
    else:
        yield name, json.dumps(value, separators=(",", ":"))


def _unflatten_parameters(parameters: dict[str, str]) -> Values:
    tree: Values = {}
    for path, text in parameters.items():
        *parents, last = path.split(".")
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, _Branch())
        branch[last] = _parse_value(text)
    values: Values = resolve_file_references(
        {name: _convert_branches(part) for name, part in tree.items()}, {}
    )
    return values


class _Branch(dict[str, Any]):
    """A node built from dotted parameter names. One whose keys are all decimal becomes a list."""


def _convert_branches(value: Any) -> Any:
    if not isinstance(value, _Branch):
        return value
    if all(name.isdecimal() for name in value):
        return [_convert_branches(value[name]) for name in sorted(value, key=int)]
    return {name: _convert_branches(part) for name, part in value.items()}


def _parse_value(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _create_damage_error() -> InputError:
    return InputError("This link is damaged or was cut short. Ask for it again, or for a deck file.")
