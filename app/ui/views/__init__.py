"""One part of the page a file. Views read the session and draw on the frame, never on each other."""
