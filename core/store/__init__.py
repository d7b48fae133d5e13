"""Results, checkpoints and the hidden-state cache, on disk."""
