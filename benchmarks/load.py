"""A workshop's load on one server: python -m benchmarks.load [--minutes N] [--visitors N]

It starts its own server on loopback. One session draws alone; then many draw about every ten seconds
while one more solves 256 x 256 without a pause, and new sessions open photographs and the other pages.
A stroke is timed until its exact result has arrived, and a visit until the page is complete, each against
its own time on the idle server. The exit status says whether every target was met.
"""

import argparse
import asyncio
import itertools
import random
import signal
import statistics
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from urllib.parse import urlencode

import numpy as np
import psutil
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from benchmarks.server import start_server
from benchmarks.session import PageError, SimulatedSession
from otviz.presets.clouds import CLOUDS
from otviz.presets.photographs import PHOTOGRAPHS

PAUSE_SECONDS = 10
BASELINE_STROKE_COUNT = 15
RESPONSE_TIMEOUT_SECONDS = 120
MAX_LATENCY_RATIO = 5
MAX_MEGABYTES = 2000
MEMORY_ROW_COUNT = 10
VISITED_PAGES = ("images", "colors", "sequence", "duality", "approximations")
BASELINE_VISIT_COUNT = 4


@dataclass
class Measurements:
    baseline: list[float] = field(default_factory=list)
    light: list[float] = field(default_factory=list)
    heavy: list[float] = field(default_factory=list)
    baseline_visits: list[tuple[str, float]] = field(default_factory=list)
    visits: list[tuple[str, float]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    """One sample a second."""


@asynccontextmanager
async def open_session(port: int, seed: int, size: int | None) -> AsyncIterator[SimulatedSession]:
    url = f"ws://127.0.0.1:{port}/_stcore/stream"
    options = {"max_size": None, "proxy": None, "open_timeout": 60, "ping_interval": None}
    async with connect(url, subprotocols=["streamlit"], **options) as connection:
        session = SimulatedSession(connection, seed)
        if size:  # The first run may compile kernels.
            await asyncio.wait_for(session.open_page(size), 5 * RESPONSE_TIMEOUT_SECONDS)
        yield session


def create_query(page: str, rng: random.Random) -> str:
    """Random settings, so that the server has not cached the result."""
    source, target = rng.sample(PHOTOGRAPHS, 2)
    photographs = {"source.preset": source, "target.preset": target}
    clouds = dict(zip(("source.preset", "target.preset"), rng.sample(list(CLOUDS), 2), strict=True))
    settings = {
        "images": photographs | {"color_weight": round(rng.uniform(0.8, 1.2), 3)},
        "colors": photographs | {"strength": round(rng.random(), 3)},
        "sequence": {"size": rng.choice([64, 128])},
        "duality": {"p": rng.choice([1, 2])},
        "approximations": clouds,
    }
    return urlencode(settings[page])


async def visit_page(port: int, page: str, seed: int) -> tuple[str, float]:
    async with open_session(port, seed, None) as session:
        visit = session.measure_page_visit(page, create_query(page, session.random))
        return page, await asyncio.wait_for(visit, RESPONSE_TIMEOUT_SECONDS)


async def visit_until(port: int, end_time: float, measurements: Measurements) -> None:
    """A new session opens the next of `VISITED_PAGES` every `PAUSE_SECONDS`."""
    for seed, page in enumerate(itertools.cycle(VISITED_PAGES), start=1000):
        await asyncio.sleep(PAUSE_SECONDS)
        if time.monotonic() > end_time:
            return
        try:
            measurements.visits.append(await visit_page(port, page, seed))
        except (PageError, WebSocketException, OSError) as error:
            measurements.errors.append(f"visit to {page}: {error!r}")


async def draw_until(
    port: int, seed: int, end_time: float, measurements: Measurements, *, heavy: bool
) -> None:
    """A request in flight at `end_time` is awaited. An error is recorded and ends the session."""
    try:
        async with open_session(port, seed, 256 if heavy else 128) as session:
            pause = 0 if heavy else session.random.uniform(0, PAUSE_SECONDS)
            while time.monotonic() + pause < end_time:
                await asyncio.sleep(pause)
                seconds = await asyncio.wait_for(session.measure_stroke(), RESPONSE_TIMEOUT_SECONDS)
                (measurements.heavy if heavy else measurements.light).append(seconds)
                pause = 0 if heavy else max(0, session.random.uniform(0.5, 1.5) * PAUSE_SECONDS - seconds)
    except (PageError, WebSocketException, OSError) as error:
        measurements.errors.append(f"session {seed}: {error!r}")


async def run_load_test(port: int, server: psutil.Process, session_count: int, seconds: int) -> Measurements:
    measurements = Measurements()
    for seed, page in itertools.product(range(1 + BASELINE_VISIT_COUNT), VISITED_PAGES):
        measurements.baseline_visits.append(await visit_page(port, page, seed))
    del measurements.baseline_visits[: len(VISITED_PAGES)]  # These loaded the kernels.
    async with open_session(port, 0, 128) as session:
        for _ in range(3 + BASELINE_STROKE_COUNT):
            measurements.baseline.append(
                await asyncio.wait_for(session.measure_stroke(), RESPONSE_TIMEOUT_SECONDS)
            )
            await asyncio.sleep(0.3)
    del measurements.baseline[:3]  # the server was still warming up

    end_time = time.monotonic() + seconds
    sessions = asyncio.gather(
        visit_until(port, end_time, measurements),
        *(
            draw_until(port, seed, end_time, measurements, heavy=seed > session_count)
            for seed in range(1, session_count + 2)
        ),
    )
    while time.monotonic() < end_time:
        await asyncio.sleep(1)
        measurements.megabytes.append(server.memory_info().rss / 1e6)
    await sessions
    return measurements


def print_report(measurements: Measurements) -> bool:
    print(f"errors: {len(measurements.errors)}", *measurements.errors, sep="\n  ")
    if not measurements.light or not measurements.heavy:
        print("Too few responses. Run for longer.")
        return False
    baseline = statistics.median(measurements.baseline)
    median, percentile_95, slowest = np.percentile(measurements.light, [50, 95, 100])
    print(f"alone, median of {len(measurements.baseline)}: {baseline:.3f} s")
    print(f"under load, {len(measurements.light)} responses: median {median:.3f} s, slowest {slowest:.3f} s")
    print(f"95th percentile: {percentile_95:.3f} s = {percentile_95 / baseline:.1f} x alone")
    ratios = [seconds / baseline for seconds in measurements.light]
    for page in VISITED_PAGES:
        alone, loaded = (
            np.array([seconds for name, seconds in visits if name == page])
            for visits in (measurements.baseline_visits, measurements.visits)
        )
        if len(loaded):
            ratios += list(loaded / alone.mean())
            print(f"{page}, {len(loaded)} visits: mean {loaded.mean():.2f} s, alone {alone.mean():.2f} s")
    ratio = np.percentile(ratios, 95)
    print(f"95th percentile of strokes and visits: {ratio:.1f} x alone (target: {MAX_LATENCY_RATIO})")
    print(f"256 x 256, median of {len(measurements.heavy)}: {statistics.median(measurements.heavy):.2f} s")

    memory = np.array(measurements.megabytes)
    print(f"memory: peak {memory.max():.0f} MB (target: {MAX_MEGABYTES})")
    for part in np.array_split(np.arange(len(memory)), min(MEMORY_ROW_COUNT, len(memory))):
        print(f"  to minute {(part[-1] + 1) / 60:5.1f}: median {np.median(memory[part]):5.0f} MB")
    if len(memory) >= 240:  # the caches fill in the first minute or two
        half = memory[len(memory) // 2 :]
        print(f"  in the second half: {60 * np.polyfit(np.arange(len(half)), half, 1)[0]:+.1f} MB a minute")
    return not measurements.errors and ratio <= MAX_LATENCY_RATIO and memory.max() <= MAX_MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--minutes", type=float, default=2, help="duration under load (default: 2)")
    parser.add_argument("--visitors", type=int, default=30, help="sessions at 128x128 (default: 30)")
    arguments = parser.parse_args()
    if not (0 < arguments.minutes <= 120 and 0 < arguments.visitors <= 200):
        parser.error("Take up to 120 minutes, and 1 to 200 visitors.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the server is stopped too
    with start_server() as (port, server):
        measurements = asyncio.run(
            run_load_test(port, server, arguments.visitors, round(60 * arguments.minutes))
        )
    sys.exit(0 if print_report(measurements) else 1)


if __name__ == "__main__":
    main()
