"""Corpora: reading them, searching them, and choosing their words."""
