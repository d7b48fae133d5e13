"""The translation model: its subwords, its decoding and its scores."""
