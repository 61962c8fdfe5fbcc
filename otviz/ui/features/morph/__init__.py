"""The geodesic beside the mixture, for images, 1D distributions and point clouds."""
