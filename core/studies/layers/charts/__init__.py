"""The Layers study's figures."""
