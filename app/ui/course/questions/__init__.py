"""A step's questions, and the student's ID."""
