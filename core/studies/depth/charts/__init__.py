"""The Depth study's figures."""
