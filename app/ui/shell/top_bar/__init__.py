"""Play, the timeline, Undo and the tools."""
