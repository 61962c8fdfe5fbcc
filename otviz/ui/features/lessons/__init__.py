"""The layout and the figures of the four lessons."""
