"""Running a stranger's code in another Python, which can reach nothing."""
