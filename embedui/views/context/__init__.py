"""The Context page."""
