"""The Layers study: which layers behave alike, and which to use."""
