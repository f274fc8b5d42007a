"""A lesson or a course as a SCORM 1.2 package, and what it tells the course system."""
