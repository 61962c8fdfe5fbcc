"""The lesson on CRPS."""
