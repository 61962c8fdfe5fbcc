"""The lesson on Sinkhorn's algorithm."""
