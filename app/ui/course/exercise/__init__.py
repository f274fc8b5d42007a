"""The screen of an exercise."""
