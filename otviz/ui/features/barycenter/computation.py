"""The tasks of the barycenter figure: the barycenter, the objectives and the preview's references."""

import threading
from functools import partial

import numpy as np

import otviz
from otviz.core.arrays import Floats
from otviz.core.barycenter.previews import compute_reference
from otviz.core.distributions import Distribution
from otviz.core.masses import normalize_masses
from otviz.core.progress import Progress, ProgressCallback
from otviz.jobs.budgets import CacheBudget
from otviz.jobs.cache import create_cache
from otviz.jobs.client import Task
from otviz.ui.features.barycenter.kinds.base import EncodedData, ReferenceSet
from otviz.ui.features.barycenter.problem import Problem

_BARYCENTER_TIMEOUT_SECONDS, _OBJECTIVES_TIMEOUT_SECONDS = 0.15, 0.05

# A preview task that was cancelled resumes from the references in this cache.
_REFERENCE_CACHE = create_cache(CacheBudget.BARYCENTER_REFERENCES)
_LOCK = threading.Lock()


def compute_fractions(problem: Problem) -> Floats:
    """Return the weights of `problem`, scaled to sum to 1."""
    return normalize_masses(np.array(problem.weights, float), "weights")


def create_barycenter_task(problem: Problem) -> Task[Distribution]:
    return Task(
        f"barycenter {problem.key} {problem.weights}",
        lambda progress: otviz.barycenter(problem.inputs, problem.weights, progress=progress),
        _BARYCENTER_TIMEOUT_SECONDS,
        problem.kind.is_heavy(problem.inputs),
    )


def create_objectives_task(problem: Problem, barycenter: Distribution) -> Task[list[float]]:
    """The result is the objective of `barycenter`, then that of the mean."""

    def compute_objectives(progress: ProgressCallback) -> list[float]:
        return [
            otviz.objective(candidate, problem.inputs, problem.weights, progress=progress)
            for candidate in (barycenter, otviz.mixture(problem.inputs, problem.weights))
        ]

    key = f"objectives {problem.key} {problem.weights}"
    return Task(key, compute_objectives, _OBJECTIVES_TIMEOUT_SECONDS, problem.kind.is_heavy(problem.inputs))


def create_preview_tasks(problem: Problem, *, is_lattice_view: bool) -> list[Task[list[EncodedData]]]:
    """Return a task for each set of references, fastest first."""
    reference_sets = problem.kind.list_reference_sets(
        problem.inputs, compute_fractions(problem), is_lattice_view
    )
    return [
        Task(
            f"preview {problem.key} {reference_set.fractions.tolist()} {reference_set.size}",
            partial(_compute_references, problem, reference_set),
        )
        for reference_set in reference_sets
    ]


def _compute_references(
    problem: Problem, reference_set: ReferenceSet, report_progress: ProgressCallback
) -> list[EncodedData]:
    kind = problem.kind
    inputs = kind.fit_inputs(problem.inputs, reference_set.size)
    references: list[EncodedData] = []

    def report_finished_fraction(_solver_progress: Progress | None = None) -> None:
        report_progress(Progress(len(references) / len(reference_set.fractions)))

    for fractions in reference_set.fractions:
        report_finished_fraction()
        cache_key = (problem.key, reference_set.size, *fractions)
        with _LOCK:
            encoded = _REFERENCE_CACHE.get(cache_key)
        if encoded is None:
            reference = compute_reference(inputs, fractions, report_finished_fraction)
            encoded = {
                "fractions": fractions.tolist(),
                **kind.encode_reference(reference.barycenter, reference.displacements),
            }
            with _LOCK:
                _REFERENCE_CACHE[cache_key] = encoded
        references.append(encoded)
    return references
