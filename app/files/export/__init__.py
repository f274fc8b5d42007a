"""A run as something to take away: Python code for PyTorch or nnlib, and CSV."""
