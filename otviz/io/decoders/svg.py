"""SVG through resvg. References to anything outside the file are removed before it renders."""

import base64
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree import ElementTree as ET

from PIL import ImageFont

from otviz.core.errors import InputError
from otviz.io import formats, limits
from otviz.io.decoders import bitmap
from otviz.io.pixels import Pixels, Region, check_page
from otviz.io.reading import format_count

_NAMESPACE = "http://www.w3.org/2000/svg"
_FRAGMENT = re.compile(r"#[^/\\]*")
_EMBEDDED_IMAGE = re.compile(r"data:image/[a-z]+;base64,([A-Za-z0-9+/=\s]*)")
_LENGTH = re.compile(r"(\d+(?:\.\d*)?(?:e[+-]?\d+)?|\.\d+)(px|pt|pc|mm|cm|in|em|)")
_DPI = 96  # As CSS defines it.
_UNIT_PIXELS = {
    "": 1,
    "px": 1,
    "pt": 4 / 3,
    "pc": 16,
    "mm": _DPI / 25.4,
    "cm": _DPI / 2.54,
    "in": _DPI,
    "em": 16,
}
_MAX_RENDER_SIDE = 4096  # Bounds the memory that a narrow crop takes.
_RENDER_SCRIPT = """
import json, sys, resvg_py
sys.stdout.buffer.write(bytes(resvg_py.svg_to_bytes(**json.load(sys.stdin))))
"""


def decode_svg(data: bytes, region: Region) -> Pixels:
    """Render at the working size, however small the nominal size is."""
    check_page(region.page_index, 1)
    root = _parse_document(data)
    removed_count = _remove_references(root)
    left, top, right, bottom = region.crop
    side = min(_MAX_RENDER_SIDE, round(region.max_side / max(right - left, bottom - top)))
    with _provide_fonts(root) as font_options:
        document = ET.tostring(root, encoding="unicode")
        rendered = _render_png(svg_string=document, width=side, height=side, dpi=_DPI, **font_options)
    with bitmap.open_bitmap(rendered, "PNG") as image:
        pixels = bitmap.reduce_image(image, region)
    remark = f"{format_count(removed_count, 'linked resource')} left out: only embedded bitmaps are loaded."
    return replace(
        pixels,
        original_shape=_get_nominal_shape(root, pixels.original_shape),
        remarks=(remark,) if removed_count else (),
    )


def _render_png(**arguments: Any) -> bytes:
    """Call `resvg_py.svg_to_bytes` in a child process, which unlike a thread can be stopped."""
    try:
        process = subprocess.run(
            [sys.executable, "-P", "-c", _RENDER_SCRIPT],
            input=json.dumps(arguments).encode(),
            capture_output=True,
            timeout=limits.MAX_SVG_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(
            f"The SVG takes more than {limits.MAX_SVG_SECONDS} seconds to render. Export it as PNG."
        ) from error
    if process.returncode:
        last_line = process.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        reason = last_line.removeprefix("ValueError: ") or f"exit status {process.returncode}"
        raise InputError(f"The SVG cannot be rendered: {reason}. Export it again, or as PNG.")
    return process.stdout


@contextmanager
def _provide_fonts(root: ET.Element) -> Iterator[dict[str, Any]]:
    """Yield resvg's font options. It drops text unless its serif family exists, so Pillow's font is that."""
    font = ImageFont.load_default(10) if root.find(".//{*}text") is not None else None
    if not isinstance(font, ImageFont.FreeTypeFont):
        yield {"skip_system_fonts": True}
        return
    with TemporaryDirectory() as directory:
        path = Path(directory, "fallback.ttf")
        path.write_bytes(font.font_bytes)
        yield {"font_files": [str(path)], "serif_family": font.getname()[0]}


def _parse_document(data: bytes) -> ET.Element:
    """ElementTree resolves no external entity, and drops style sheet links with the rest of the prolog."""
    limits.check_svg_size(len(data))
    try:
        root = ET.fromstring(data.lstrip())
    except ET.ParseError as error:
        raise InputError(f"The SVG is damaged or cut short: {error}. Export it again.") from error
    level = [root]
    for _ in range(limits.MAX_SVG_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise InputError(f"The SVG nests more than {limits.MAX_SVG_DEPTH} elements. Export it as PNG.")
    if root.tag == "svg":  # Markup copied from a web page has no namespace.
        for element in root.iter():
            element.tag = element.tag if element.tag.startswith("{") else f"{{{_NAMESPACE}}}{element.tag}"
    return root


def _remove_references(root: ET.Element) -> int:
    """Keep only references to elements and to embedded bitmaps. Return the number of resources removed."""
    removed_count = 0
    for element in root.iter():
        for name, target in list(element.items()):
            if name.rpartition("}")[2] == "href" and not _is_internal(target):
                del element.attrib[name]
                removed_count += element.tag.rpartition("}")[2] != "a"
    return removed_count


def _is_internal(target: str) -> bool:
    if embedded := _EMBEDDED_IMAGE.fullmatch(target):
        content = base64.b64decode(embedded[1] + "==")
        format_name = formats.detect_image_format(content)
        if format_name not in ("PNG", "JPEG", "GIF", "WEBP"):
            return False
        bitmap.open_bitmap(content, format_name).close()  # Checks its size.
        return True
    return _FRAGMENT.fullmatch(target) is not None


def _get_nominal_shape(root: ET.Element, rendered_shape: tuple[int, int]) -> tuple[int, int]:
    """Return the height and width in CSS pixels. A side that is not given follows the aspect ratio."""
    view_width, view_height = [*root.get("viewBox", "").replace(",", " ").split(), *[""] * 4][2:4]
    for texts in ((root.get("height", ""), root.get("width", "")), (view_height, view_width)):
        matches = [_LENGTH.fullmatch(text.strip()) for text in texts]
        lengths = [float(match[1]) * _UNIT_PIXELS[match[2]] if match else 0.0 for match in matches]
        if zoom := max(length / side for length, side in zip(lengths, rendered_shape, strict=True)):
            height, width = (
                length or side * zoom for length, side in zip(lengths, rendered_shape, strict=True)
            )
            return max(1, round(height)), max(1, round(width))
    return rendered_shape
