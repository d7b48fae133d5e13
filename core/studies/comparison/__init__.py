"""Several models on the same words: which layer of one corresponds to which of another."""
