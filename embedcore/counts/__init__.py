"""Representations that are counted, not trained."""
