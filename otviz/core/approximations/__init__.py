"""Approximations of W2: entropic, sliced and Gaussian, and gradient descent on each."""
