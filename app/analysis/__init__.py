"""What the views work out about a network."""
