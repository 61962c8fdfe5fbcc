"""Displacement interpolation on a grid without aliasing.

An exact plan connects pixel centers, so splatting it at intermediate times produces moiré. Here a slightly
regularized plan gives the local mass and a displacement field, and detail is sampled from the inputs along
that field. No distance is computed from these frames.
"""
