"""Color transfer: an exact plan between two palettes, smoothed into a lookup table."""
