"""Lessons as the page plays them. `reader` makes them from Markdown."""
