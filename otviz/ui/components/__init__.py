"""Page elements that every feature uses."""
