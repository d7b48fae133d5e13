"""What the studies of words, texts and tokens share."""
