"""The record of a run: its metadata, scores, methods paragraph, and the script that repeats it."""
