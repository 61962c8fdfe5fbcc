"""Maps, plans and dual potentials: the mathematics of the lesson on duality."""
