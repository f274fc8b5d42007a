"""Lessons as the page plays them. The builder, in `site/lessons`, makes them from Markdown."""
