"""What the page needs beyond the network: faster steps, steps in chunks, and changes by hand."""
