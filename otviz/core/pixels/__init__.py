"""Photographs as clouds of pixels in position and color."""
