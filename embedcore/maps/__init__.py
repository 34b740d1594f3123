"""Maps of vectors: projections, their quality, animations and the viewer."""
