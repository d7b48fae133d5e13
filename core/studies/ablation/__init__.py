"""The Layers study's measures, on the encoder and decoder of a cell of the Depth study."""
