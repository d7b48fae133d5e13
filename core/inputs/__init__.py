"""Readers of word tables, corpora and parallel text, and the catalogue of public data."""
