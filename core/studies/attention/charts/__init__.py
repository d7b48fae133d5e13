"""The Attention study's figures."""
