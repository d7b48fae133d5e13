"""Which layers of a language model can be dropped, and what that costs on a corpus."""
