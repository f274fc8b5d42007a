"""The three plots that are always on the first screen."""
