"""The lesson on approximations of W2."""
