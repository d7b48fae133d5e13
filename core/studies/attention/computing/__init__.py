"""A result's tables, from a trained model, a pretrained one, or counts alone."""
