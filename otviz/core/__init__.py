"""The mathematics: distributions, exact plans, geodesics and barycenters."""


def warm_up_pot() -> None:
    """Load POT, which alone can give a preview."""
    from otviz.core.distributions import from_samples
    from otviz.core.transport import transport

    transport(from_samples([[0, 0], [1, 1]]), from_samples([[0, 1], [2, 0], [1, 2]]))


def warm_up_grids() -> None:
    """The part of `warm_up` that the first page needs."""
    import numpy as np

    from otviz.core.distributions import from_grid
    from otviz.core.geodesic import geodesic

    ramp = np.add.outer(np.arange(24.0), np.arange(24.0) ** 2) + 1
    geodesic(from_grid(ramp), from_grid(ramp.T))(0.5)


def warm_up() -> None:
    """Load or compile the Numba kernels, so that the first real problem does not wait for them."""
    import numpy as np

    from otviz.core.approximations.entropic import solve_sinkhorn
    from otviz.core.barycenter import barycenter
    from otviz.core.distributions import from_grid, from_histogram, from_samples
    from otviz.core.geodesic import geodesic
    from otviz.core.pixels.morph import solve_pixel_morph
    from otviz.core.recoloring.transfer import sample_palette, solve_color_transfer
    from otviz.core.sinkhorn import iterate_sinkhorn

    warm_up_grids()
    padded_ramp = np.pad(np.add.outer(np.arange(24.0), np.arange(24.0) ** 2) + 1, 8)
    barycenter([from_grid(masses) for masses in (padded_ramp, padded_ramp.T, padded_ramp[::-1])])
    list(iterate_sinkhorn(from_histogram([1, 2]), from_histogram([2, 1]), 1.0))
    solve_sinkhorn(from_histogram([1, 2]), from_histogram([2, 1]), 1.0)
    points = np.random.default_rng(0).random((2, 450, 2))
    geodesic(from_samples(points[0]), from_samples(points[1]))
    geodesic(from_samples(points[0].ravel()), from_samples(points[1].ravel()), max_distance=0.1)
    images = list(np.random.default_rng(0).integers(256, size=(2, 32, 32, 3), dtype=np.uint8))
    solve_pixel_morph(images, images, 1).render_frames([0.5])
    palettes = [sample_palette(image[:4, :4]) for image in images]
    solve_color_transfer(palettes[0], palettes[1]).recolor_image(images[0], 1)
