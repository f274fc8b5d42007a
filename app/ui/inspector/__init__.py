"""The inspector, with a folder for each of its tabs."""
