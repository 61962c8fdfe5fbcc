"""Generate a Python script, with its input files, that reproduces a result.

The inputs are the distributions themselves, so drawings and edited uploads are reproduced too.
No user-supplied text enters the script.
"""

import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from otviz.core.distributions import Distribution
from otviz.io.kinds import get_format
from otviz.io.writers import distribution_npy

SCRIPT_NAME = "reproduce.py"

_PREAMBLE = """from pathlib import Path

import numpy as np

import otviz

here = Path(__file__).parent
"""


@dataclass(frozen=True)
class Script:
    code: str
    inputs: Mapping[str, Distribution]

    def archive(self) -> bytes:
        """Return a ZIP file of the script and one .npy file for each input."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(SCRIPT_NAME, self.code)
            for variable, distribution in self.inputs.items():
                archive.writestr(f"{variable}.npy", distribution_npy(distribution))
        return file.getvalue()


def transport_script(
    source: Distribution,
    target: Distribution,
    p: float = 2,
    max_distance: float | None = None,
    normalize: bool = True,
) -> Script:
    """Create a script that computes the transport between two distributions.

    Parameters
    ----------
    source, target : Distribution
    p : float
        The order of the Wasserstein distance.
    max_distance, normalize
        As for `otviz.transport`.

    Returns
    -------
    Script
        `code` is its text, and `archive()` a ZIP file that includes the inputs.
    """
    inputs = {"source": source, "target": target}
    totals = [
        f"{name} = dataclasses.replace({name}, total_mass={float(side.total_mass)!r})"
        for name, side in inputs.items()
    ]
    options = "" if max_distance is None else f", max_distance={float(max_distance)!r}"
    options += "" if normalize else ", normalize=False"
    return _create_script(
        inputs,
        *([] if normalize else ["import dataclasses", *totals]),
        f"result = otviz.transport(source, target, p={float(p)!r}{options})",
        'print("distance:", result.distance)',
        'print("cost:", result.cost)',
        'print("gap:", result.gap)',
    )


def create_barycenter_script(
    inputs: Sequence[Distribution], weights: Sequence[float] | None = None
) -> Script:
    variables = {f"input_{number}": distribution for number, distribution in enumerate(inputs, 1)}
    weight_list = None if weights is None else [float(weight) for weight in weights]
    return _create_script(
        variables,
        f"inputs = [{', '.join(variables)}]",
        f"center = otviz.barycenter(inputs, weights={weight_list!r})",
        'np.savez(here / "barycenter.npz", points=center.points, weights=center.weights)',
        'print("W2 to each input:", [otviz.transport(center, each).distance for each in inputs])',
    )


def _create_script(inputs: Mapping[str, Distribution], *lines: str) -> Script:
    assignments = [
        f"{variable} = "
        + get_format(distribution).format_load_expression(distribution, f'here / "{variable}.npy"')
        for variable, distribution in inputs.items()
    ]
    return Script(_PREAMBLE + "\n".join([*assignments, "", *lines, ""]), inputs)
