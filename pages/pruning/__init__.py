"""The screens of a search for layers to drop."""
