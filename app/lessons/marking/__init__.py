"""From a course system's download to its gradebook. The page fetches all this only when it grades."""
