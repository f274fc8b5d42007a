"""What can be set, and how a link spells it."""
