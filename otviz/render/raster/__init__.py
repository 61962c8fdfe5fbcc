"""The Pillow back end, for exports to pixel formats."""
