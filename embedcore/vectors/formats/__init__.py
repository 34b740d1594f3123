"""Vectors to and from files."""

from embedcore.vectors.formats.loading import load_vectors
from embedcore.vectors.formats.saving import SUFFIXES, check_suffix, export, save_vectors

__all__ = ["SUFFIXES", "check_suffix", "export", "load_vectors", "save_vectors"]
