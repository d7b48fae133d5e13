"""The Depth study: encoder against decoder layers in translation."""
