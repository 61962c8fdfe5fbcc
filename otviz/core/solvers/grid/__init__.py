"""Exact W2 between large grids: POT solves a coarse level, and Numba kernels refine it to full size.

All arithmetic is in integers. Minimizing |x - y|**2 is maximizing x.y, so the potentials are phi on the
source and psi on the target, and an arc's slack phi(x) + psi(y) - x.y is non-negative. A plan is optimal if
it uses only tight arcs, those of zero slack. Translation keeps the plan, so each grid is cropped.

References
----------
Mérigot, "A multiscale approach to optimal transport", Computer Graphics Forum, 2011, describes the
coarse-to-fine initialization of potentials.
"""
