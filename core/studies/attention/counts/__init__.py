"""A corpus as word ids, its parts, and its co-occurrence counts."""
