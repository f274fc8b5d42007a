"""What a student can save, open and take away."""
