"""Exact solvers for each kind of input, and their optimality certificate."""
