"""Jobs that run inside Pyodide at build time. They may import only the standard library."""
