"""Links and embed snippets."""
