"""A word's uses: clusters of its occurrences in each layer of a pretrained model."""
