import subprocess
import sys


def test_coarse_geodesic_moves_a_shape_without_numba():
    code = """import sys, numpy as np, otviz
from otviz.core.preview_geodesics import compute_coarse_geodesic, compute_unsmoothed_geodesic
from otviz.presets.images import create_preset_image
from otviz.render.animation.grid_animation import create_grid_animation
disc = create_preset_image("Disc", 96)
path = compute_coarse_geodesic(disc, otviz.from_grid(np.roll(disc.grid, 24, axis=1)))
assert abs(path.transport.distance / max(path.source.shape) - 0.25) < 1e-9
create_grid_animation(compute_coarse_geodesic(disc, create_preset_image("Planet", 96)))
path = compute_unsmoothed_geodesic(*(otviz.from_grid(np.pad(disc.grid, (0, 40))[::k]) for k in (1, -1)))
shift = (path.source.weights - path.target.weights) @ path.source.points[:, 1]
assert abs(path.transport.distance / shift + 1) < 1e-3 and path.transport.gap < 1e-9
square = np.pad(np.ones((50, 50)), 9)
path = compute_unsmoothed_geodesic(otviz.from_grid(square), otviz.from_grid(np.roll(square, 7)))
assert abs(path.transport.distance - 7) < 1e-9
create_grid_animation(path)
assert "numba" not in sys.modules"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
