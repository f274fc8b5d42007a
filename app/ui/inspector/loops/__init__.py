"""The Loops tab."""
