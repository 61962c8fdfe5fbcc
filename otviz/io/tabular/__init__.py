"""From bytes to cells, from cells to a table, and from a table to a distribution."""
