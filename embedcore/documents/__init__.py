"""A corpus as a collection of documents: their vectors, map, copies and distinctive words."""
