"""Words in context, whole texts and sampled tokens."""
