"""SVG files, in which text stays text."""
