"""Finding, starting and ending a browser of our own."""
