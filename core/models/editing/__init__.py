"""Saving a model as a plan has it."""
