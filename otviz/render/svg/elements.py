"""Builds SVG documents. ElementTree escapes users' text."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from numpy.typing import ArrayLike

_FONT_FAMILY = "Helvetica, Arial, sans-serif"


def create_document(width: float, height: float) -> Element:
    attributes = _format_attributes({"width": width, "height": height, "font_family": _FONT_FAMILY})
    return Element("svg", attributes, xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width:g} {height:g}")


def serialize_document(document: Element) -> str:
    return tostring(document, "unicode")


def add_element(parent: Element, tag: str, **attributes: Any) -> Element:
    """An underscore in an attribute's name stands for a hyphen. Attributes that are None are omitted."""
    return SubElement(parent, tag, _format_attributes(attributes))


def add_text(parent: Element, text: str, position: ArrayLike, font_size: float, **attributes: Any) -> None:
    """`position` is on the baseline."""
    x, y = np.asarray(position, float)
    element = add_element(parent, "text", x=x, y=y, font_size=font_size, **attributes)
    element.text = "".join(character if character.isprintable() else " " for character in text)


def add_polyline(parent: Element, points: ArrayLike, **attributes: Any) -> None:
    """`points` has shape (n, 2)."""
    coordinates = " ".join(f"{x:.6g},{y:.6g}" for x, y in np.round(np.asarray(points, float), 2).tolist())
    add_element(parent, "polyline", points=coordinates, **{"fill": "none"} | attributes)


def add_rectangle(parent: Element, xs: ArrayLike, ys: ArrayLike, **attributes: Any) -> None:
    """`xs` and `ys` hold the two edges on each axis, in either order."""
    (left, right), (top, bottom) = np.sort(np.asarray([xs, ys], float))
    add_element(parent, "rect", x=left, y=top, width=right - left, height=bottom - top, **attributes)


def format_paint(role: str, color: ArrayLike, opacity: float = 1) -> dict[str, Any]:
    """The attributes for a `role` of "fill" or "stroke". Office programs do not read `rgba()`."""
    red, green, blue = np.rint(color).astype(int)
    return {role: f"#{red:02x}{green:02x}{blue:02x}", f"{role}_opacity": None if opacity == 1 else opacity}


def _format_attributes(attributes: dict[str, Any]) -> dict[str, str]:
    return {
        name.replace("_", "-"): value if isinstance(value, str) else f"{round(float(value), 3):.6g}"
        for name, value in attributes.items()
        if value is not None
    }
