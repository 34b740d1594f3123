"""Evaluation, comparison and projection of any vectors."""
