"""The Attention study: a miniature GPT's attention over a corpus, against co-occurrence."""
