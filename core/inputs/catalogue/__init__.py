"""Public data by name: its downloads, and the rules that build each set."""
