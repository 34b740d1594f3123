"""Exercises: practice, homework, an instructor's sets, and their marks."""
