"""The Sequence page: the piecewise geodesic through many inputs."""
