"""The screens of a ranking of embeddings."""
