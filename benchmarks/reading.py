"""Reading and exporting against the plain library call."""

import base64
import io
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

import otviz
from benchmarks.measure import measure_seconds, print_row
from otviz.io import writers
from otviz.presets.images import IMAGES, create_preset_image
from otviz.render.clip import Clip
from otviz.render.exports import create_animation, export, get_unavailable_reason
from otviz.render.look import Look
from otviz.render.payload import pack_payload
from otviz.render.raster.encoders import STEP_COUNT

Case = tuple[str, Callable[[], object], Callable[[], object]]


def read_with_pillow(path: Path) -> np.ndarray:
    with Image.open(path) as image:
        return np.asarray(image.convert("L").resize((128, 96), Image.Resampling.BOX))


def iterate_image_cases(directory: Path, megapixels: float) -> Iterator[Case]:
    width = round((megapixels * 1e6 * 4 / 3) ** 0.5)
    noise = np.random.default_rng(0).integers(0, 256, (60, 80, 3), dtype=np.uint8)
    image = Image.fromarray(noise).resize((width, width * 3 // 4), Image.Resampling.BICUBIC)
    for suffix in ("jpg", "png"):
        path = directory / f"photograph.{suffix}"
        image.save(path, compress_level=1)
        yield (
            f"{megapixels:g} MP {suffix}, Pillow",
            partial(otviz.read, path),
            partial(read_with_pillow, path),
        )


def iterate_table_cases(directory: Path, row_count: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(row_count, 4)).round(5), columns=list("xyzw"))
    frame["group"] = rng.choice(["north", "south"], row_count)
    path = directory / "table.csv"
    run_otviz = partial(otviz.read, path, columns=["x", "y"])
    for label, csv_options in (("CSV", {}), ("CSV with decimal commas", {"sep": ";", "decimal": ","})):
        frame.to_csv(path, index=False, **csv_options)
        yield f"{row_count:,} rows of {label}, pandas", run_otviz, partial(pd.read_csv, path, **csv_options)
    path.write_text("A title\n\n" + frame.to_csv(index=False))
    yield f"{row_count:,} rows under a title, pandas", run_otviz, partial(pd.read_csv, path, skiprows=2)

    result = otviz.transport(otviz.from_samples(frame["x"]), otviz.from_samples(frame["y"]))
    sources, targets, masses = result.pieces
    plan = pd.DataFrame({"i": result.plan.row, "j": result.plan.col, "x": sources, "y": targets, "m": masses})
    yield f"plan of {row_count:,} samples to CSV, pandas", partial(writers.plan_csv, result), plan.to_csv


def encode_with_pillow(frames: list[Image.Image], name: str) -> None:
    frames[0].save(io.BytesIO(), name, save_all=True, append_images=frames[1:])


def iterate_export_cases(size: int) -> Iterator[Case]:
    """The time of otviz includes rendering. The peer receives the rendered frames, and only encodes them."""
    for kind, names in (("shapes", ("J", "V")), ("pictures", tuple(IMAGES)[-2:])):
        animation = create_animation(
            otviz.geodesic(create_preset_image(names[0], size), create_preset_image(names[1], size))
        )
        clip = Clip(animation, Look())
        frames = [clip.render_frame(t) for t in np.linspace(0, 1, STEP_COUNT + 1)]
        frames += frames[-2:0:-1]
        peers = {
            ".gif": ("Pillow", partial(encode_with_pillow, frames, "GIF")),
            ".webp": ("Pillow", partial(encode_with_pillow, frames, "WEBP")),
            ".mp4": ("Pillow's GIF", partial(encode_with_pillow, frames, "GIF")),
            ".png": (
                "Pillow",
                partial(encode_with_pillow, [clip.render_layout(clip.compute_strip_layout())], "PNG"),
            ),
            ".html": ("base64", partial(base64.b64encode, pack_payload(animation))),
        }
        for suffix, (name, run_peer) in peers.items():
            if not get_unavailable_reason(suffix):
                yield f"{size} px {kind} to {suffix}, {name}", partial(export, animation, suffix), run_peer


def iterate_cases(directory: Path) -> Iterator[Case]:
    for megapixels in (0.3, 50):
        yield from iterate_image_cases(directory, megapixels)
    for row_count in (1_000, 1_000_000):
        yield from iterate_table_cases(directory, row_count)
    for size in (128, 512):
        yield from iterate_export_cases(size)


def benchmark_files() -> None:
    with tempfile.TemporaryDirectory() as directory:
        for label, run_otviz, run_peer in iterate_cases(Path(directory)):
            description, peer_name = label.rsplit(", ", 1)
            print_row(description, measure_seconds(run_otviz), peer_name, measure_seconds(run_peer))
