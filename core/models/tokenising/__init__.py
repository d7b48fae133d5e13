"""From words, passages and conversations to the tokens that a model reads."""
