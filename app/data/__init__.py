"""What a network learns from: generated points, a drawing or a table."""
