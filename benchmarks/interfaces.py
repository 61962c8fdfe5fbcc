"""End-to-end latency of the Images page in Chromium and of the command line."""

import io
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.images import create_photograph
from benchmarks.measure import DENSE_BASELINE, measure_seconds, print_row
from benchmarks.server import start_server
from benchmarks.shapes import rasterize_shape
from otviz.presets import photographs

_PAGE_NAMES = (
    "colors",
    "sequence",
    "1d",
    "points",
    "barycenter",
    "earth-mover",
    "divergences",
    "crps",
    "duality",
    "sinkhorn",
    "approximations",
)
_STROKE_COUNT = 12
_QUERIES = {"letters": "", "paintings": "source.preset=Sunset&target.preset=Planet"}
_EXACT_RESULT_SELECTOR = ".player[data-clip]:not([data-clip*=preview], [data-detail=pending])"
# Seconds from the next release of the pointer to the frame after the player has a new clip.
_LATENCY_SCRIPT = """player => {
  let released;
  addEventListener("pointerup", () => { released = performance.now(); }, { capture: true, once: true });
  window.latency = new Promise((resolve) => new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => resolve((performance.now() - released) / 1000));
  }).observe(player, { attributeFilter: ["data-clip"] }));
}"""


def benchmark_page(baseline_seconds: float) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 1366, "height": 768})
        page.set_default_timeout(120_000)
        start_time = time.perf_counter()
        with start_server() as (port, _):
            page.goto(f"http://127.0.0.1:{port}")
            page.wait_for_selector(".player[data-clip]")
            print_row(
                "page: starting otviz to first motion",
                time.perf_counter() - start_time,
                DENSE_BASELINE,
                baseline_seconds,
            )
            for name, query in _QUERIES.items():
                page.goto(f"http://127.0.0.1:{port}/?v=1&{query}")
                latencies = [_measure_stroke(page, seed) for seed in range(_STROKE_COUNT)]
                label = f"page: end of a stroke to new motion, {name} at 128x128"
                print_row(
                    label,
                    median(latencies),
                    DENSE_BASELINE,
                    baseline_seconds,
                    f"slowest {max(latencies):.2f} s",
                )
            page.goto(f"http://127.0.0.1:{port}/?v=1&source.preset=Sunflower")
            for label, seconds in zip(
                ("first motion", "the exact result"), _measure_upload(page), strict=True
            ):
                print_row(
                    f"page: uploading a second photograph to {label}",
                    seconds,
                    DENSE_BASELINE,
                    baseline_seconds,
                )
            for name in _PAGE_NAMES:
                print_row(
                    f"page: first visit to /{name}",
                    _measure_visit(page, port, name),
                    DENSE_BASELINE,
                    baseline_seconds,
                )


def _measure_visit(page: Page, port: int, name: str) -> float:
    """Seconds until the page has drawn a figure and its script has no result left to wait for."""
    start_time = time.perf_counter()
    page.goto(f"http://127.0.0.1:{port}/{name}")
    page.wait_for_selector(".stMain canvas", state="attached")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    return time.perf_counter() - start_time


def _measure_upload(page: Page) -> tuple[float, float]:
    page.wait_for_selector(_EXACT_RESULT_SELECTOR)
    file = io.BytesIO()
    Image.fromarray(photographs.create_photograph("Mountain lake")).save(file, "JPEG")
    uploader = page.get_by_label("Upload a file as the target").locator("input[type=file]")
    start_time = time.perf_counter()
    uploader.set_input_files({"name": "lake.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()})
    page.wait_for_selector(".player[data-clip*=pixels]")
    motion_seconds = time.perf_counter() - start_time
    page.wait_for_selector(f"{_EXACT_RESULT_SELECTOR}[data-clip*=pixels]")
    return motion_seconds, time.perf_counter() - start_time


def _measure_stroke(page: Page, seed: int) -> float:
    page.wait_for_selector(_EXACT_RESULT_SELECTOR)
    page.wait_for_timeout(1000)
    box = page.get_by_role("group", name="Source", exact=True).locator("canvas").first.bounding_box()
    assert box
    start, end = np.random.default_rng(seed).uniform(0.1, 0.9, (2, 2)) * box["width"] + (box["x"], box["y"])
    page.locator(".player").evaluate(_LATENCY_SCRIPT)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)
    page.mouse.up()
    return float(page.evaluate("latency"))


def benchmark_commands(baseline_seconds: float) -> None:
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        _write_inputs(directory)
        environment = os.environ | {"NUMBA_CACHE_DIR": str(directory / "kernels")}

        def run_command(arguments: str) -> None:
            command = [sys.executable, "-m", "otviz", *arguments.split()]
            subprocess.run(command, cwd=directory, env=environment, check=True, capture_output=True)

        for arguments in ("distance a.png b.png", "morph a.png b.png --mode mass -o first.gif"):
            print_row(
                f"otviz {arguments}, compiling",
                measure_seconds(partial(run_command, arguments)),
                DENSE_BASELINE,
                baseline_seconds,
            )
        run_command("barycenter ring.png letter.png disc.png -o first.png")
        run_command("morph a.png b.png --mode pixels -o first.png")
        run_command("recolor a.png b.png -o first.jpg")
        run_command("export course -o first.html")
        for arguments in (
            "distance a.csv b.csv",
            "distance ring.png letter.png",
            "distance a.png b.png",
            "morph a.png b.png --mode mass -o morph.gif",
            "morph a.png b.png --mode pixels -o morph.gif",
            "morph a.png b.png --mode pixels -o morph.webp",
            "morph a.png b.png --mode pixels -o morph.mp4",
            "morph ring.png letter.png disc.png --loop -o loop.gif",
            "recolor a.png b.png -o recolored.jpg",
            "barycenter ring.png letter.png disc.png -o mean.png",
            "export course -o course.html",
        ):
            print_row(
                f"otviz {arguments}",
                measure_seconds(partial(run_command, arguments)),
                DENSE_BASELINE,
                baseline_seconds,
            )


def _write_inputs(directory: Path) -> None:
    for seed, name in enumerate("ab"):
        picture = create_photograph(600, seed).picture
        assert picture
        Image.fromarray(np.uint8(255 * picture.colors[: 400 + 200 * seed])).save(directory / f"{name}.png")
        np.savetxt(directory / f"{name}.csv", np.random.default_rng(seed).normal(size=1000))
    for shape in ("ring", "letter", "disc"):
        coverage = rasterize_shape(shape, (0.5, 0.5, 0.4), 128)
        Image.fromarray(np.uint8(255 * coverage / coverage.max())).save(directory / f"{shape}.png")
