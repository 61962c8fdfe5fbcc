"""The barycenter page, and the barycenter figure that the room also shows."""
