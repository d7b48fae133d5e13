"""Finding, loading and running pretrained models, and choosing the device to run on."""
