"""The instructor's work on the page. It is fetched only when it is needed."""
