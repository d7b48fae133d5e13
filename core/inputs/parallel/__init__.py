"""Parallel text, for translation."""
