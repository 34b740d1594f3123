"""Exercises that mark themselves: their kinds, an instructor's sets, handed-in answers and the gradebook."""
