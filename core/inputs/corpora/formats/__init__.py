"""The file formats that a corpus may be in."""
