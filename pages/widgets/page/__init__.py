"""What every screen is made of: its address, text, charts and downloads."""
