"""The Many seeds tab, which links call `seeds`."""
