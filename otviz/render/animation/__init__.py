"""Builds the primitives of an animation, with one module for each kind of distribution."""
