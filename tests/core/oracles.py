"""Reference results that are independent of otviz's solvers."""

import itertools

import numpy as np
import ot
import scipy.sparse as sp
from scipy.optimize import linprog
from scipy.spatial.distance import cdist

# HiGHS's presolve can declare a problem infeasible if several masses are just below its tolerance of 1e-7.
_HIGHS_OPTIONS = {"presolve": False, "primal_feasibility_tolerance": 1e-10}


def compute_cost_matrix(a, b, p):
    return cdist(a.points.reshape(len(a.weights), -1), b.points.reshape(len(b.weights), -1)) ** p


def compute_lp_cost(a, b, p):
    n, m = len(a.weights), len(b.weights)
    sums = sp.vstack([sp.kron(sp.eye(n), np.ones((1, m))), sp.kron(np.ones((1, n)), sp.eye(m))])
    return linprog(
        compute_cost_matrix(a, b, p).ravel(),
        A_eq=sums,
        b_eq=np.r_[a.weights, b.weights],
        options=_HIGHS_OPTIONS,
    ).fun


def compute_dense_cost(a, b, p):
    return ot.emd2(a.weights.copy(), b.weights.copy(), compute_cost_matrix(a, b, p), numItermax=10**9)


def compute_lp_objective_on(support, inputs, weights):
    """The least barycenter objective among distributions on `support`."""
    size, blocks, costs, sums = len(support), [], [np.zeros(len(support))], []
    for k, (item, weight) in enumerate(zip(inputs, weights, strict=True)):
        points, masses = item.points[item.weights > 0], item.weights[item.weights > 0]
        rows, columns = [-sp.eye(size)] + [None] * len(inputs), [None] * (len(inputs) + 1)
        rows[k + 1] = sp.kron(sp.eye(size), np.ones((1, len(masses))))
        columns[k + 1] = sp.kron(np.ones((1, size)), sp.eye(len(masses)))
        blocks += [rows, columns]
        sums += [np.zeros(size), masses]
        costs.append(weight * cdist(support, points, "sqeuclidean").ravel())
    return linprog(
        np.concatenate(costs), A_eq=sp.bmat(blocks), b_eq=np.concatenate(sums), options=_HIGHS_OPTIONS
    ).fun


def compute_lp_objective(clouds, weights):
    """The least objective of all: a barycenter lies on weighted means of one point from each cloud."""
    means = [np.dot(weights, choice) for choice in itertools.product(*(cloud.points for cloud in clouds))]
    return compute_lp_objective_on(np.array(means), clouds, weights)
