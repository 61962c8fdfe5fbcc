"""The page on which one picture takes the palette of another."""
