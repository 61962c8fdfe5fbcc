"""Animations, exported files, Plotly charts and thumbnails. This package does not import Streamlit."""
