"""Data that is known by name: the catalogue of corpora, the downloads, and WordNet."""
