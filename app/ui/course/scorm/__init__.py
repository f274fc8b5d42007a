"""Making a package for a course system."""
