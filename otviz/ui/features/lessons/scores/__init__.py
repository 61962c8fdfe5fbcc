"""Figures that the lessons on divergences and on CRPS share."""
