"""Tasks: some rows, and how to score what a model makes of them."""
