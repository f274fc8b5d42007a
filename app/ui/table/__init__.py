"""The dialog that previews a table."""
