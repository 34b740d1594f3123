"""Prepared studies that the lessons show."""
