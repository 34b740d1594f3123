"""Word vectors, queries on them and their file formats."""
