"""Pure maths on arrays. Nothing here reads a file or runs a model."""
