"""The Unit tab."""
