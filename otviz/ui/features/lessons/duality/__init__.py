"""The lesson on maps, plans and dual potentials."""
