"""Vectors as a picture: projections, their quality, the film and the viewer."""
