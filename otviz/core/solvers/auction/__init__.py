"""An auction that finds the prices of a large assignment problem, from which POT starts."""
