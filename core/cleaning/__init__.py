"""Deleting results, and showing and freeing the space that Layerscope takes."""
