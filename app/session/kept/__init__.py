"""All that this browser keeps for its visitor: runs, and progress in the lessons."""
