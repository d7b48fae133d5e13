"""The miniature GPT: its plan, its training and its attention."""
