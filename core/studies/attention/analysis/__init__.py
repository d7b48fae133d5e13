"""What is worked out from a stored result: maps, pairs and correlations."""
