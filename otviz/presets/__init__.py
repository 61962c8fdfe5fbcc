"""Generated example distributions. Saved scenes refer to them by name, so the names are fixed."""
