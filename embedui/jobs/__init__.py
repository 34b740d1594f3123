"""The job queue, requests, their costs and the disk cache. Nothing here imports Streamlit."""
