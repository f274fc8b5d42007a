"""The Histogram tab."""
