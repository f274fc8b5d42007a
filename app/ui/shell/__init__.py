"""All that lies around the cards."""
