"""What the views draw with: figures, colours for maps and points, and the network diagram."""
