"""The map viewer, and the parts of the Map page."""
