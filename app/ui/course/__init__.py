"""Doing, writing and grading lessons."""
