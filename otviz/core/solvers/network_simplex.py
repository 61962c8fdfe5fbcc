"""The only module that calls POT's exact solver, a network simplex.

References
----------
Bonneel, van de Panne, Paris and Heidrich, "Displacement interpolation using Lagrangian mass transport",
ACM Transactions on Graphics, 2011.
"""

from typing import Any

import numpy as np

from otviz.core.arrays import Floats, Ints
from otviz.core.masses import INTEGER_MASS_TOTAL
from otviz.core.solvers.sparse_plan import SparsePlan

_MAX_ITERATIONS = 2**62


def solve_dense(a: Ints, b: Ints, costs: Floats) -> tuple[SparsePlan, Floats]:
    """The optimal plan and target potential for positive integer masses `a` (n,), `b` (m,) and `costs`."""
    plan, potential = _run_emd(a, b, costs)
    rows, columns = np.nonzero(plan)
    return SparsePlan(rows, columns, plan[rows, columns] / INTEGER_MASS_TOTAL), potential


def solve_sparse(a: Ints, b: Ints, rows: Ints, columns: Ints, costs: Floats) -> tuple[SparsePlan, Floats]:
    """`solve_dense` restricted to the arcs (`rows`, `columns`), which must admit a feasible plan."""
    from scipy.sparse import coo_array

    plan, potential = _run_emd(a, b, coo_array((costs, (rows, columns)), shape=(len(a), len(b))))
    return SparsePlan(
        plan.row.astype(np.intp), plan.col.astype(np.intp), plan.data / INTEGER_MASS_TOTAL
    ), potential


def _run_emd(a: Ints, b: Ints, costs: Any) -> tuple[Any, Floats]:
    import ot  # Takes most of a second, which 1D work never needs.

    # POT's tolerances are absolute, so costs are brought to a largest value of 1.
    cost_unit = float(costs.max()) or 1.0
    plan, log = ot.emd(
        a.astype(np.float64),
        b.astype(np.float64),
        costs / cost_unit,
        numItermax=_MAX_ITERATIONS,
        log=True,
        check_marginals=False,
    )
    if log["result_code"] != 1:
        raise RuntimeError(f"POT found no optimal plan: {log['warning']}")
    return plan, log["v"] * cost_unit
