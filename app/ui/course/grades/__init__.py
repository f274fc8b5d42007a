"""The instructor's table of grades."""
