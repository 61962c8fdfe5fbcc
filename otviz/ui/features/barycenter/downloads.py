"""The barycenter page's download menu."""

from functools import partial

import numpy as np

from otviz.io import script, writers
from otviz.ui.components import download_menu, layout
from otviz.ui.features.barycenter.barycenter_figure import Solution
from otviz.ui.features.barycenter.computation import compute_fractions

_MAX_LISTED_WEIGHTS = 8


def show_menu(solution: Solution | None) -> None:
    """Show the menu. Files appear in the run that stops the autoplay, when the figure shows `solution`."""
    with download_menu.show_menu(is_ready=solution is not None, track_open=True):
        if solution is None or not download_menu.is_menu_open():
            return
        problem = solution.problem
        fractions = compute_fractions(problem)
        if len(fractions) <= _MAX_LISTED_WEIGHTS:
            layout.show_note(
                f"For the weights {', '.join(f'{int(100 * value + 0.5)}%' for value in fractions)}."
            )
        files = [
            download_menu.Download(
                suffix[1:].upper(), f"barycenter{suffix}", partial(write, solution.barycenter)
            )
            for suffix, write in writers.DISTRIBUTION_WRITERS.items()
            if suffix in problem.kind.file_suffixes
        ]
        download_menu.show_row("Barycenter", *files)
        document = partial(_encode_numbers, solution)
        download_menu.show_row("Numbers", download_menu.Download("JSON", "barycenter.json", document))
        download_menu.show_code(script.create_barycenter_script(problem.inputs, problem.weights))


def _encode_numbers(solution: Solution) -> bytes:
    problem, barycenter, objectives = solution
    weights = np.divide(problem.weights, sum(problem.weights)).tolist()
    return writers.encode_json(
        {
            "objective": dict(zip(("barycenter", "mean"), objectives, strict=True)),
            "unit": f"{problem.unit} squared",
            "converged": bool(barycenter.converged),
            "kind": barycenter.kind,
            **problem.kind.get_metadata(barycenter),
            "inputs": [
                {"name": name, "weight": weight} for name, weight in zip(problem.names, weights, strict=True)
            ],
        }
    )
