"""Images in memory, for the tests of the image reader."""

import io

import numpy as np
import tifffile
from PIL import Image


def create_file(data, name="image"):
    file = io.BytesIO(data)
    file.name = name
    return file


def save_image(values, name="image.png", **options):
    """`values` from 0 to 1, in 8 bits."""
    file = create_file(b"", name)
    Image.fromarray(np.rint(np.clip(values, 0, 1) * 255).astype(np.uint8)).save(file, **options)
    return file


def save_array(array):
    file = create_file(b"", "array.npy")
    np.save(file, array)
    return file


def save_archive(**arrays):
    file = create_file(b"", "arrays.npz")
    np.savez_compressed(file, **arrays)
    return file


def save_tiff(array, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, array, **options)
    return create_file(file.getvalue(), "image.tif")


def draw_disc(x=0.35, y=0.4, radius=0.18, side=96):
    rows, columns = np.mgrid[:side, :side] + 0.5
    return np.clip(radius * side + 0.5 - np.hypot(columns - x * side, rows - y * side), 0, 1)


def draw_scene(side=96):
    """Return an image with no plain background, like a photograph."""
    y, x = np.mgrid[:side, :side] * (96 / side)
    return 0.45 + 0.2 * np.sin(x / 5) * np.cos(y / 7) + 0.2 * np.sin((x + y) / 17)


def measure_variation(grid, masses):
    """Return the total variation distance between `grid` and the normalized `masses`."""
    return np.abs(grid.grid - masses / masses.sum()).sum() / 2
