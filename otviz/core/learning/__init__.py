"""Fitting and training on equal bins, to compare scores as loss functions."""
