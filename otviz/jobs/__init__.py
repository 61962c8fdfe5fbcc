"""Job queues and caches that all sessions share. Nothing here imports Streamlit."""
