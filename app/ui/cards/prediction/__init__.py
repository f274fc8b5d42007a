"""What the network answers: as a map, for a table, or for a digit."""
