"""Color transfer between files or arrays, and its lookup table as a .cube file."""

import os
from typing import Any

from numpy.typing import ArrayLike

from otviz.core.arrays import Floats
from otviz.core.progress import ProgressCallback
from otviz.core.recoloring.transfer import (
    ColorImage,
    Palette,
    coerce_strength,
    sample_palette,
    solve_color_transfer,
)
from otviz.io.color_images import coerce_color_image, read_color_image
from otviz.io.files import Source, load
from otviz.io.reading import prefix_errors

COLOR_DISTANCE_UNIT = "in Oklab"


def transfer_colors(
    image: Source | ArrayLike,
    reference_image: Source | ArrayLike,
    strength: float = 1.0,
    *,
    progress: ProgressCallback | None = None,
) -> ColorImage:
    """Give an image the palette of another.

    Samples of the two palettes are matched by exact optimal transport in Oklab, and the plan is smoothed
    into a lookup table. An image that already has the reference's palette is unchanged.

    Parameters
    ----------
    image, reference_image : path, binary file, or ndarray of shape (h, w, 3), (h, w, 4) or (h, w)
        sRGB as uint8 or uint16, of any two sizes. Each pixel counts in proportion to its alpha.
    strength : float
        The fraction of its way that each color moves, from 0 to 1.
    progress : callable, optional
        Called with a `Progress` during the solve; it may raise to cancel.

    Returns
    -------
    ndarray, shape (h, w, 3) or (h, w, 4)
        With the size, dtype and alpha of `image`. A gray image becomes RGB.

    Examples
    --------
    >>> import numpy as np
    >>> gray, red = np.full((2, 2, 3), 128, np.uint8), np.uint8([[[200, 30, 30]]])
    >>> transfer_colors(gray, red)[0, 0].tolist()
    [200, 30, 30]
    """
    strength = coerce_strength(strength)
    reference_palette = load_colors(reference_image, "reference_image")[1]
    pixels, palette = load_colors(image, "image")
    return solve_color_transfer(palette, reference_palette, progress).recolor_image(pixels, strength)


def load_colors(source: Any, parameter_name: str) -> tuple[ColorImage, Palette]:
    """The full-size image of a path, a file or an array, and its palette."""
    if isinstance(source, str | os.PathLike) or hasattr(source, "read"):
        file = load(source)
        name, image = file.name, read_color_image(file)
    else:
        name, image = f"`{parameter_name}`", coerce_color_image(source, parameter_name)
    with prefix_errors(name):
        return image, sample_palette(image)


def encode_cube(table: Floats) -> bytes:
    """`table`, indexed by (r, g, b), in the Cube format, where red varies fastest."""
    rows = (f"{r:.6f} {g:.6f} {b:.6f}" for r, g, b in table.transpose(2, 1, 0, 3).reshape(-1, 3).tolist())
    return "\n".join(['TITLE "otviz color transfer"', f"LUT_3D_SIZE {len(table)}", *rows, ""]).encode()
