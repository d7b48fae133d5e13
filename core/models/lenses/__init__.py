"""Reading what each layer would predict, through the model's own head."""

SHARPNESS = 2
"""Multiplies an embedder's standardised cosines. At 1, even the nearest word gets a few percent."""
