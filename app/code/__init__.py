"""The student’s own code: the program that it is part of, and the checks of it."""
