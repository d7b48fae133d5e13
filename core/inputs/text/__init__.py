"""What every kind of input needs of text: tokens, spans, documents and copies."""
