"""The one forward path of a pretrained model."""
