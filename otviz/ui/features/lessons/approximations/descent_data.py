"""The particles' paths under each loss, for every selectable blur."""

from collections.abc import Callable
from functools import partial
from typing import Any

from otviz.core.approximations.descent import Loss, descend_particles
from otviz.core.approximations.entropic import compute_sinkhorn_divergence, solve_sinkhorn
from otviz.core.approximations.gaussian import solve_gaussian
from otviz.core.approximations.sliced import compute_sliced_distance
from otviz.core.distributions import Distribution, from_samples
from otviz.core.progress import Progress, ProgressCallback
from otviz.core.transport import transport
from otviz.ui.features.lessons.approximations.clouds import CloudPair
from otviz.ui.features.lessons.approximations.estimates import drop_round_off, measure_call
from otviz.ui.features.lessons.approximations.figure_data import convert_to_length

DESCENT_BLURS = (0.05, 0.1, 0.2)
STEP_COUNT = 30
STEP_SIZE = 0.3

_LOSS_FUNCTIONS: dict[Loss, Callable[[Distribution, Distribution, float], float]] = {
    "wasserstein": lambda a, b, _: transport(a, b).cost,
    "sinkhorn": lambda a, b, blur: solve_sinkhorn(a, b, blur).regularized_cost,
    "debiased": compute_sinkhorn_divergence,
    "sliced": lambda a, b, _: compute_sliced_distance(a, b) ** 2,
    "gaussian": lambda a, b, _: solve_gaussian(a, b).distance ** 2,
}


def create_descent_data(pair: CloudPair, progress: ProgressCallback) -> dict[str, Any]:
    """Each of `runs` has the five losses' `paths`. Those that do not depend on the blur are shared."""
    runs: list[dict[str, Any]] = []
    for index, relative_blur in enumerate(DESCENT_BLURS):
        blur, update = convert_to_length(relative_blur, pair), Progress(index / len(DESCENT_BLURS))
        paths = {
            loss: _create_path(pair, loss, blur, partial(progress, update))
            if index == 0 or loss in ("sinkhorn", "debiased")
            else runs[0]["paths"][loss]
            for loss in _LOSS_FUNCTIONS
        }
        runs.append({"relativeBlur": relative_blur, "blur": blur, "paths": paths})
    return pair.create_view_data() | {"runs": runs, "stepCount": STEP_COUNT}


def _create_path(
    pair: CloudPair, loss: Loss, blur: float, report_progress: Callable[[], object]
) -> dict[str, Any]:
    positions, seconds = measure_call(
        lambda: descend_particles(
            pair.source,
            pair.target,
            loss,
            blur=blur,
            step_count=STEP_COUNT,
            step_size=STEP_SIZE,
            progress=lambda _: report_progress(),
        )
    )
    clouds = [from_samples(points, pair.source.weights) for points in positions]
    return {
        "positions": pair.convert_to_view(positions),
        "exactCosts": [drop_round_off(transport(cloud, pair.target).cost, pair) for cloud in clouds],
        "finalLoss": drop_round_off(_LOSS_FUNCTIONS[loss](clouds[-1], pair.target, blur), pair),
        "seconds": seconds,
    }
