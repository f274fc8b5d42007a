"""The Hidden space tab."""
