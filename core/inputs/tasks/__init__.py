"""A user's task for embeddings: labelled rows, queries and their documents, or pairs."""
