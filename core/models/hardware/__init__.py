"""Devices: choosing one, making it quick, and what to do when it fails."""
