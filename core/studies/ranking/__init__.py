"""Which model, layer and pooling should embed some labelled words or texts."""
