"""The page of scenes that are text alone. It is not in the navigation bar."""
