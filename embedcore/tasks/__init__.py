"""Vectors learned from a task: ranking windows, classifying texts, matching translations."""
