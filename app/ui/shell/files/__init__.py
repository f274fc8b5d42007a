"""Files in and out, and all that the browser keeps."""
