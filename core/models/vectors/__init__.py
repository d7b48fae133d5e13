"""Words' and texts' vectors in every layer."""
