"""The site builder, the local server and the command line. Never loaded in the browser."""
