"""The lesson on the earth mover's distance."""
